import type { JsonObject } from "../../graph/json.ts";
import { getErrorMessage } from "../../primitives/errors.ts";
import type { Decision } from "../director/types.ts";
import { DEFAULT_SETTINGS, type VoiceNode } from "../document.ts";
import { describeNodeRequest, type Flow, getExtractedVariables, isInputNode } from "./flow.ts";
import { getRemainingCooldowns, updateEquationGlobals } from "./globals.ts";
import { applyDefaults } from "./inputs.ts";
import { executeNode, exitNode } from "./node-execution.ts";
import { buildReminderLine, buildRepromptLine, emitLine } from "./node-lines.ts";
import { handleToolResults, routeAfterTools } from "./node-tools.ts";
import { redactSensitiveVariables } from "./sensitive-variables.ts";
import { type CallState, createInitialState, type StepResult } from "./state.ts";
import { createStepContext, emitTrace, type StepContext, type Transition } from "./step-context.ts";
import { endCall, endCallWithError, updateLastError } from "./termination.ts";
import { runTransitions } from "./transitions.ts";
import { advanceTurn, handleEarlyTurn, handleUserTurn } from "./turn.ts";
import type { EngineEnvironment, EngineEvent, PublicCallState } from "./types.ts";
import { mapResponse, storeExtractedValues } from "./variables.ts";

/** The phase in which each event is accepted. In any other phase the event is ignored. */
const EXPECTED_PHASE_BY_EVENT: Partial<Record<EngineEvent["type"], PublicCallState["phase"]>> = {
  turn: "caller",
  repeat: "caller",
  silence: "caller",
  decided: "decide",
  responded: "request",
  transferred: "transfer",
};

/** Runs the first engine step of a call. `variables` must already be validated by `validateInputs`. */
export function startCall(flow: Flow, variables: JsonObject, environment: EngineEnvironment): StepResult {
  return runStep(flow, createInitialState(flow.document.start ?? "", variables), environment, (context) => {
    const inputs = Object.keys(variables).length > 0 && { inputs: redactSensitiveVariables(flow, variables) };
    emitTrace(context, { type: "started", ...inputs, model: !environment.missingSetting });
    applyDefaults(context);
    const values = redactSensitiveVariables(flow, context.state.variables);
    if (Object.keys(values).length > 0) emitTrace(context, { type: "variables", values });
    updateEquationGlobals(context);
    return { type: "start" };
  });
}

export function stepEngine(
  flow: Flow,
  state: CallState,
  event: EngineEvent,
  environment: EngineEnvironment,
): StepResult {
  const unchangedResult = { state, effects: [] };
  const hasEnded = state.phase === "ended" && event.type !== "tools-returned";
  if (hasEnded || (EXPECTED_PHASE_BY_EVENT[event.type] ?? state.phase) !== state.phase) return unchangedResult;
  let isIgnored = false;
  const next = runStep(flow, state, environment, (context) => {
    const transition = handleEvent(context, event);
    isIgnored = event.type === "turn" && event.early === true && !transition;
    return transition;
  });
  return isIgnored ? unchangedResult : next;
}

function runStep(
  flow: Flow,
  state: CallState,
  environment: EngineEnvironment,
  getFirstTransition: (context: StepContext) => Transition | undefined,
): StepResult {
  let context = createStepContext(flow, state, environment);
  try {
    runTransitions(context, () => getFirstTransition(context));
  } catch (error) {
    // On an error such as an invalid time zone in a draft, discard the step's state changes and effects.
    context = { ...createStepContext(flow, state, environment), scope: {} };
    endCallWithError(context, "engine-error", getErrorMessage(error));
  }
  const turns = getRemainingCooldowns(context.state);
  if (JSON.stringify(turns) !== JSON.stringify(getRemainingCooldowns(state)))
    emitTrace(context, { type: "cooldowns", turns });
  return { state: context.state, effects: context.effects };
}

function handleEvent(context: StepContext, event: EngineEvent): Transition | undefined {
  const { flow, state } = context;
  if (event.type === "silence" || event.type === "repeat" || event.type === "failed") {
    emitTrace(context, { type: "nudged", cause: event.type });
  }
  if (event.type === "failed") return endCallWithError(context, "failed", event.message);
  if (event.type === "tools-returned") return handleToolResults(context, event);
  const node = flow.nodes.get(state.node);
  if (!node) return endCallWithError(context, "missing-node", `Node "${state.node}" does not exist`);
  state.phase = "caller";
  switch (event.type) {
    case "decided":
      return handleDecision(context, node, event.decision);
    case "responded":
    case "transferred":
      if (!event.result.ok) return { type: "failure", failure: event.result };
      updateLastError(context, node.id, event.result);
      if ("value" in event.result) {
        mapResponse(context, node.id, describeNodeRequest(flow, node.id)?.responseMap ?? {}, event.result.value);
      }
      return exitNode(context, node);
    default:
      return isInputNode(node) ? handleWaitingEvent(context, node, event) : undefined;
  }
}

function handleDecision(context: StepContext, node: VoiceNode, decision: Decision): Transition | undefined {
  const { pendingDecision } = context.state;
  context.state.pendingDecision = undefined;
  if (pendingDecision?.about === "tools") return routeAfterTools(context, node, pendingDecision.line, decision);
  if (pendingDecision?.about === "edges") return exitNode(context, node, decision);
  storeExtractedValues(context, getExtractedVariables(node), decision.values);
  return executeNode(context, node, decision);
}

/** Handles an event at a node that is waiting for user input. */
function handleWaitingEvent(
  context: StepContext,
  node: VoiceNode,
  event: EngineEvent & { type: "turn" | "repeat" | "silence" },
): Transition | undefined {
  const { flow, state } = context;
  if (event.type === "turn") {
    advanceTurn(context);
    return (event.early ? handleEarlyTurn : handleUserTurn)(context, node, event.input, event.decision);
  }
  if (event.type === "silence") {
    if (state.reminderCount >= (flow.settings.silence?.reminders ?? DEFAULT_SETTINGS.silence.reminders)) {
      return endCall(context, "silence");
    }
    state.reminderCount++;
    emitLine(context, buildReminderLine(context));
  }
  // After a reminder the question is marked as new, so a "yes" to "Are you still there?" is not a confirmation.
  emitLine(context, buildRepromptLine(context, node), event.type === "silence");
  return undefined;
}
