import { isSameValue, type Value } from "../../graph/value.ts";
import { type Flow, getOutgoingEdges } from "../engine/flow.ts";
import { getOwnProperty } from "../engine/state.ts";
import type { Difference, TurnResult } from "./result.ts";
import type { Expectation } from "./scenario.ts";

/** Consecutive turns of a call, starting at turn index `first` and node `from`. */
export interface TurnRange {
  flow: Flow;
  turns: TurnResult[];
  first: number;
  from?: string;
}

const NO_OUTCOME_LABEL = "none (call in progress)";

const formatValue = (value: Value): string => JSON.stringify(value ?? null);

/** Returns the node's label as shown on the canvas, or its id. */
function formatNodeName(flow: Flow, nodeId: string): string {
  const label = flow.nodes.get(nodeId)?.label;
  return label ? `“${label}”` : nodeId;
}

/** Returns the differences between `range` and `expected`. A path difference suppresses all others. */
export function compareTurns(range: TurnRange, expected: Expectation): Difference[] {
  const pathDifference = expected.path && comparePath(range, expected.path);
  if (pathDifference) return [pathDifference];
  const last = range.turns.at(-1) as TurnResult;
  const location = { turn: range.first + range.turns.length - 1, nodeId: last.node };
  const differences: Difference[] = [];
  if (expected.node !== undefined && expected.node !== last.node) {
    const message = `Expected node ${formatNodeName(range.flow, expected.node)}, actual ${formatNodeName(range.flow, last.node)}.`;
    differences.push({ ...location, kind: "path", message, edgeId: last.edges.at(-1) ?? undefined });
  }
  for (const [name, value] of Object.entries(expected.variables ?? {})) {
    const actual = getOwnProperty(last.variables, name);
    if (isSameValue(actual, value ?? undefined)) continue;
    const [actualText, expectedValue] = [actual, value].map((rawValue) =>
      formatValue(rawValue) === "null" ? "unset" : formatValue(rawValue),
    );
    differences.push({
      ...location,
      kind: "variable",
      message: `Variable ${name}: expected ${expectedValue}, actual ${actualText}.`,
    });
  }
  if (expected.outcome !== undefined && expected.outcome !== last.outcome) {
    const actual = last.outcome ?? NO_OUTCOME_LABEL;
    const expectedValue = expected.outcome ?? NO_OUTCOME_LABEL;
    const message = [`Expected outcome ${expectedValue}, actual ${actual}.`, ...last.notices].join(" ");
    differences.push({ ...location, kind: "outcome", message });
  }
  return [...differences, ...compareLines(range, expected, location)];
}

/** Compares the path of `range` with `expected`. If `isTruncated` is true, a prefix of `expected` matches. */
export function comparePath(range: TurnRange, expected: string[], isTruncated = false): Difference | undefined {
  const { flow, turns, first } = range;
  const steps = turns.flatMap(({ path, edges }, index) =>
    path.map((nodeId, pathIndex) => ({ nodeId, edgeId: edges[pathIndex] ?? undefined, turn: first + index })),
  );
  const mismatchIndex = steps.findIndex(({ nodeId }, index) => nodeId !== expected[index]);
  if (mismatchIndex < 0 && (isTruncated || steps.length === expected.length)) return undefined;
  const index = mismatchIndex < 0 ? steps.length : mismatchIndex;
  const [actualStep, expectedValue, from = range.from] = [steps[index], expected[index], steps[index - 1]?.nodeId];
  const last = turns.at(-1) as TurnResult;
  const actual = actualStep
    ? `a transition to ${formatNodeName(flow, actualStep.nodeId)}`
    : last.outcome === null
      ? "no transition"
      : `call end with outcome ${last.outcome}`;
  const expectedText = expectedValue ? `a transition to ${formatNodeName(flow, expectedValue)}` : "no transition";
  const outgoingEdges = Object.values(getOutgoingEdges(flow, from ?? "")).flat();
  return {
    turn: actualStep?.turn ?? first + turns.length - 1,
    kind: "path",
    message: `${from ? `At ${formatNodeName(flow, from)}: expected` : "Expected"} ${expectedText}; actual: ${actual}.`,
    nodeId: from ?? actualStep?.nodeId,
    edgeId: actualStep?.edgeId,
    expectedEdgeId: outgoingEdges.find(({ to }) => to === expectedValue)?.id,
  };
}

/** Compares fixed lines only. Generated text depends on the model, not on the workflow. */
function compareLines(
  { turns, first }: TurnRange,
  { said, says = [], neverSays = [] }: Expectation,
  end: { turn: number; nodeId: string },
): Difference[] {
  const lines = turns.flatMap((turnResult, index) =>
    turnResult.lines.filter(({ generated }) => !generated).map((line) => ({ ...line, turn: first + index })),
  );
  const findLineContaining = (phrase: string): (typeof lines)[number] | undefined =>
    lines.find(({ text }) => text.toLowerCase().includes(phrase.toLowerCase()));
  const createLineDifference = (message: string, { turn, nodeId } = end): Difference => ({
    turn,
    kind: "line",
    message,
    nodeId,
  });
  const differences = [
    ...says
      .filter((phrase) => !findLineContaining(phrase))
      .map((phrase) => createLineDifference(`No fixed line contains ${formatValue(phrase)}.`)),
    ...neverSays.flatMap((phrase) => {
      const line = findLineContaining(phrase);
      return line
        ? [
            createLineDifference(
              `Agent line ${formatValue(line.text)} contains the neverSays phrase ${formatValue(phrase)}.`,
              line,
            ),
          ]
        : [];
    }),
  ];
  if (!said) return differences;
  const mismatchIndex = lines.findIndex(({ text }, index) => text !== said[index]);
  const [line, expectedValue] = [lines[mismatchIndex], said[mismatchIndex < 0 ? lines.length : mismatchIndex]];
  if (!line)
    return expectedValue === undefined
      ? differences
      : [createLineDifference(`Expected agent line ${formatValue(expectedValue)}, actual none.`), ...differences];
  const expectedText = expectedValue === undefined ? "no agent line" : `agent line ${formatValue(expectedValue)}`;
  return [createLineDifference(`Expected ${expectedText}, actual ${formatValue(line.text)}.`, line), ...differences];
}
