import { evaluateEquation } from "../../graph/equation/evaluate.ts";
import { parseEquation } from "../../graph/equation/parse.ts";
import { ELSE } from "../else-case.ts";
import type { IndexedNode } from "../graph-index.ts";
import { getInputError } from "../run-input.ts";
import type { ScheduleDecision, SizedValue } from "../schedule.ts";
import { getNodeSources } from "../sources.ts";
import type { RunEventDataOf } from "./events.ts";
import { buildNodeScope } from "./scope.ts";
import type { RunState } from "./state.ts";

type InitialNodeState = Pick<RunEventDataOf<"node">, "state" | "error" | "case">;

/**
 * Returns the first event of a ready node. Start, Switch and Merge nodes have no effects, so it is also their last
 * event.
 */
export function createStartEvent(
  state: RunState,
  indexedNode: IndexedNode,
  decision: ScheduleDecision,
): RunEventDataOf<"node"> {
  const { id } = indexedNode.node;
  return { type: "node", nodeRunId: id, nodeId: id, ...computeInitialState(state, indexedNode, decision) };
}

function computeInitialState(state: RunState, indexedNode: IndexedNode, decision: ScheduleDecision): InitialNodeState {
  if (decision.action === "skip") return { state: "skipped" };
  if (decision.action === "fail") return { state: "failed", error: decision.error };
  try {
    return evaluateNode(state, indexedNode, decision.input);
  } catch (error) {
    return { state: "failed", error: (error as Error).message };
  }
}

function evaluateNode(state: RunState, indexedNode: IndexedNode, input: SizedValue): InitialNodeState {
  const { node } = indexedNode;
  if (node.type === "agent" || node.type === "tool") return { state: "in_progress" };
  if (node.type === "switch") {
    const scope = buildNodeScope(state, { indexedNode, input }, getNodeSources(node));
    const matchedCase = node.cases?.find(({ condition = "" }) => evaluateEquation(parseEquation(condition), { scope }));
    return { state: "completed", case: matchedCase?.id ?? ELSE };
  }
  const inputError = node.type === "start" && getInputError(node, input.value);
  if (inputError) return { state: "failed", error: inputError };
  return { state: "completed" };
}
