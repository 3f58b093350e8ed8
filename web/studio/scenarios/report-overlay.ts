import type { Difference, ScenarioReport } from "../../../worker/voice/scenarios/result.ts";
import type { Highlight, Overlay } from "../canvas/overlay.ts";

export type ResultRow = ScenarioReport["results"][number];

/** Returns the first difference whose kind is not `line` or `unsettled`, falling back to the first difference. */
export function findPrimaryDifference({ differences }: ResultRow): Difference | undefined {
  return differences.find(({ kind }) => kind !== "line" && kind !== "unsettled") ?? differences[0];
}

function buildFailureHighlights(rows: ResultRow[]): Required<Pick<Overlay, "nodes" | "edges">> {
  const differences = rows.flatMap((row) => findPrimaryDifference(row) ?? []);
  const nodes = [...Map.groupBy(differences, ({ nodeId }) => nodeId)].flatMap(
    ([id, nodeDifferences]): [string, Highlight][] => {
      const failedCount = nodeDifferences.filter(({ kind }) => kind !== "unsettled").length;
      const highlight: Highlight = failedCount
        ? { tone: "failed", badge: `${failedCount} failing` }
        : { tone: "warning", badge: `${nodeDifferences.length} unsettled` };
      return id ? [[id, highlight]] : [];
    },
  );
  const highlightEdges = (key: "edgeId" | "expectedEdgeId", highlight: Highlight): [string, Highlight][] =>
    differences.flatMap(({ [key]: id }) => (id ? [[id, highlight]] : []));
  const edges = [
    ...highlightEdges("expectedEdgeId", { tone: "warning", badge: "expected" }),
    ...highlightEdges("edgeId", { tone: "failed", badge: "taken" }),
  ];
  return { nodes: Object.fromEntries(nodes), edges: Object.fromEntries(edges) };
}

/** Highlights covered elements and failures, and dims uncovered elements. `selectedRow` limits it to one scenario. */
export function buildReportOverlay({ results, coverage }: ScenarioReport, selectedRow?: ResultRow): Overlay {
  const failureHighlights = buildFailureHighlights(selectedRow ? [selectedRow] : results);
  const turns = selectedRow?.turns;
  const coveredIds = turns
    ? {
        nodes: turns.flatMap(({ path }) => path),
        edges: turns.flatMap(({ edges }) => edges.filter((id) => id !== null)),
      }
    : { nodes: coverage.nodes.covered, edges: coverage.edges.covered };
  const getCoveredIds = (elementType: "nodes" | "edges"): string[] =>
    coveredIds[elementType].filter((id) => !Object.hasOwn(failureHighlights[elementType], id));
  const getHighlights = (elementType: "nodes" | "edges"): Record<string, Highlight> => {
    const uncoveredEntries = turns
      ? []
      : coverage[elementType].missed.map((id): [string, Highlight] => [id, { tone: "uncovered" }]);
    return { ...Object.fromEntries(uncoveredEntries), ...failureHighlights[elementType] };
  };
  return {
    highlightedNodes: getCoveredIds("nodes"),
    highlightedEdges: getCoveredIds("edges"),
    nodes: getHighlights("nodes"),
    edges: getHighlights("edges"),
  };
}
