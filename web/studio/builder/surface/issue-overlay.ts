import type { Issue } from "../../../../worker/graph/issue.ts";
import type { Highlight, Overlay } from "../../canvas/overlay.ts";

/** Adds highlights for the nodes and edges that have `issues`. Highlights in `overlay` take precedence. */
export function addIssueHighlights(overlay: Overlay | undefined, issues: readonly Issue[]): Overlay {
  const nodeIssues = issues.filter((issue) => issue.edgeId === undefined);
  return {
    ...overlay,
    nodes: { ...buildHighlights(Map.groupBy(nodeIssues, (issue) => issue.nodeId)), ...overlay?.nodes },
    edges: {
      ...buildHighlights(
        Map.groupBy(issues, (issue) => issue.edgeId),
        "!",
      ),
      ...overlay?.edges,
    },
  };
}

function buildHighlights(groups: Map<string | undefined, Issue[]>, badge?: string): Record<string, Highlight> {
  const entries = [...groups].flatMap(([id, issues]): [string, Highlight][] => {
    const errorCount = issues.filter((issue) => issue.severity === "error").length;
    const highlight: Highlight = {
      tone: errorCount > 0 ? "failed" : "warning",
      badge: badge ?? String(errorCount || issues.length),
    };
    return id === undefined ? [] : [[id, highlight]];
  });
  return Object.fromEntries(entries);
}
