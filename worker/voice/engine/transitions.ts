import { LIMITS } from "../../graph/limits.ts";
import { SourceError } from "../../graph/source-error.ts";
import type { ToolFailure } from "../../graph/tool.ts";
import type { VoiceNode } from "../document.ts";
import { RETURN } from "../return-target.ts";
import { type Flow, getExtractedVariables, getModelTools, getOutgoingEdges, isInputNode } from "./flow.ts";
import { saveReturnPoint, startCooldowns } from "./globals.ts";
import { enterNode } from "./node-execution.ts";
import { emitReturnPrompt } from "./node-lines.ts";
import { describeNode } from "./nodes/registry.ts";
import { getOwnProperty } from "./state.ts";
import { createFailureTransition, emitNotice, emitTrace, type StepContext, type Transition } from "./step-context.ts";
import { endCallWithError, updateLastError } from "./termination.ts";
import type { Trace } from "./trace.ts";

type EntryCause = Pick<Extract<Trace, { type: "entered" }>, "via" | "edgeId">;

/** Applies transitions until the engine waits or ends. `LIMITS.nodesWithoutTurn` guarantees termination. */
export function runTransitions(context: StepContext, getFirstTransition: () => Transition | undefined): void {
  let transition = catchSourceError(getFirstTransition);
  while (transition) {
    const next = transition;
    transition = catchSourceError(() => applyTransition(context, next));
  }
}

/** Converts a template or equation error into a failure of the current node. */
function catchSourceError(getTransition: () => Transition | undefined): Transition | undefined {
  try {
    return getTransition();
  } catch (error) {
    if (error instanceof SourceError) return createFailureTransition("bad-template", error.message);
    throw error;
  }
}

function applyTransition(context: StepContext, transition: Transition): Transition | undefined {
  const { state } = context;
  switch (transition.type) {
    case "start":
      return startVisit(context, state.node, { via: "start" });
    case "edge":
      if (state.returnPoint?.globals.includes(state.node)) startCooldowns(context, [state.node]);
      if (transition.edge.to === RETURN)
        return returnFromGlobal(context, { via: "return", edgeId: transition.edge.id });
      return startVisit(context, transition.edge.to, { via: "edge", edgeId: transition.edge.id });
    case "global":
      saveReturnPoint(context, transition.node, transition.isPromptPending);
      return startVisit(context, transition.node.id, { via: "global" });
    case "return":
      return returnFromGlobal(context, { via: "return" });
    case "failure":
      return handleFailure(context, transition.failure);
  }
}

function startVisit(context: StepContext, nodeId: string, cause: EntryCause): Transition | undefined {
  const { flow, state } = context;
  const node = flow.nodes.get(nodeId);
  if (!node) return endCallWithError(context, "missing-node", `Node "${nodeId}" does not exist`);
  if (!setCurrentNode(context, node, cause)) return undefined;
  const staleVariables = getCapturedVariables(flow, node).filter(
    (name) => getOwnProperty(state.variableSources, name) === nodeId,
  );
  state.visit = { staleVariables, failedAttemptCount: 0 };
  return enterNode(context, node);
}

/** Returns the variables that `node` extracts from user input or maps from its tools. */
function getCapturedVariables(flow: Flow, node: VoiceNode): string[] {
  return [...getExtractedVariables(node), ...getModelTools(flow, node).flatMap(({ map = {} }) => Object.keys(map))];
}

function returnFromGlobal(context: StepContext, cause: EntryCause): Transition | undefined {
  const { flow, state } = context;
  const { returnPoint } = state;
  const node = returnPoint && flow.nodes.get(returnPoint.node);
  if (!node || !isInputNode(node)) {
    return endCallWithError(
      context,
      "no-return",
      `Node "${state.node}" has an edge to ${RETURN}, but no global has interrupted a node`,
    );
  }
  if (!setCurrentNode(context, node, cause)) return undefined;
  startCooldowns(context, returnPoint.globals);
  state.returnPoint = undefined;
  state.visit = returnPoint.visit;
  emitReturnPrompt(context, node, returnPoint.isPromptPending);
  return undefined;
}

/** Returns false if the node limit ended the call. A waiting or terminal node does not count toward the limit. */
function setCurrentNode(context: StepContext, node: VoiceNode, cause: EntryCause): boolean {
  const { state } = context;
  const { mode } = describeNode(node);
  const traversedCount = state.enteredNodeCount + (mode === "waiting" || mode === "terminal" ? 0 : 1);
  if (traversedCount > LIMITS.nodesWithoutTurn) {
    endCallWithError(
      context,
      "node-limit",
      `The call exceeded the limit of ${LIMITS.nodesWithoutTurn} nodes without a caller turn`,
    );
    return false;
  }
  state.enteredNodeCount++;
  state.node = node.id;
  emitTrace(context, { type: "entered", nodeId: node.id, ...cause });
  return true;
}

/** Follows the error edge, or ends the call: the other edges assume that the node succeeded. */
function handleFailure(context: StepContext, nodeFailure: ToolFailure): Transition | undefined {
  const nodeId = context.state.node;
  updateLastError(context, nodeId, nodeFailure);
  const [edge] = getOutgoingEdges(context.flow, nodeId).error;
  if (!edge) return endCallWithError(context, nodeFailure.reason, nodeFailure.message);
  emitNotice(context, nodeFailure.reason, nodeFailure.message);
  const checks = [{ kind: "error", edgeId: edge.id, result: "taken" } as const];
  emitTrace(context, { type: "routed", nodeId, checks, missing: [], stayed: false });
  return { type: "edge", edge };
}
