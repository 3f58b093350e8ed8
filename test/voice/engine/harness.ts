import type { JsonObject } from "../../../worker/graph/json.ts";
import type { ToolFailure, ToolInvocation, ToolResult } from "../../../worker/graph/tool.ts";
import { decideByRules } from "../../../worker/voice/director/nlu/decide.ts";
import type { Decision, DecisionRequest } from "../../../worker/voice/director/types.ts";
import type { VoiceDocument } from "../../../worker/voice/document.ts";
import { buildTurnDecisionRequest } from "../../../worker/voice/engine/decision-request.ts";
import { compileFlow } from "../../../worker/voice/engine/flow.ts";
import type { CallState, StepResult } from "../../../worker/voice/engine/state.ts";
import { startCall, stepEngine } from "../../../worker/voice/engine/step.ts";
import type { Effect, EngineEnvironment, EngineEvent } from "../../../worker/voice/engine/types.ts";
import type { CallerInput, HistoryEntry } from "../../../worker/voice/history.ts";

/** Fixed test clock: Monday, 10:00 in America/New_York. */
export const NOW = Date.parse("2027-03-08T15:00:00Z");

export interface TestCallOptions {
  variables?: JsonObject;
  hasModel?: boolean;
  environment?: Partial<EngineEnvironment>;
  respond?(invocation: ToolInvocation): ToolResult;
  transfer?(): { ok: true } | ToolFailure;
  /** Mocks the Director's decision at an internal node. */
  decide?(decisionRequest: DecisionRequest): Partial<Decision>;
  /** Receives each state, and returns the state to continue with. */
  interceptState?(state: CallState): CallState;
}

export const createSuccessResult = (value: any): ToolResult => ({ ok: true, value, status: 200 });
export const createFailureResult = (reason: string, status?: number): ToolFailure => ({
  ok: false,
  reason,
  message: reason,
  status,
});

/** Drives the engine as a text call does, with no clock or network. */
export function startTestCall(document: VoiceDocument, options: TestCallOptions = {}) {
  const flow = compileFlow(document);
  const missingSetting = options.hasModel ? undefined : "OPENAI_API_KEY";
  const environment: EngineEnvironment = {
    now: NOW,
    call: { id: "call1", channel: "text" },
    missingSetting,
    ...options.environment,
  };
  const history: HistoryEntry[] = [];
  let state: CallState;

  const getRuleDecision = (decisionRequest: DecisionRequest, input?: CallerInput) =>
    decideByRules(decisionRequest, input, history, { hasModel: false }).decision;

  function resolveEffect(effect: Effect): EngineEvent | undefined {
    if (effect.type === "transfer") return { type: "transferred", result: options.transfer?.() ?? { ok: true } };
    if (effect.type === "decide") {
      return {
        type: "decided",
        decision: { values: {}, ...(options.decide ?? getRuleDecision)(effect.decisionRequest) },
      };
    }
    if (effect.type === "say" && effect.line.kind === "fixed") history.push({ role: "agent", text: effect.line.text });
    if (effect.type !== "request") return undefined;
    const result = options.respond?.(effect.invocation) ?? createSuccessResult({});
    return effect.wait ? { type: "responded", result } : undefined;
  }

  function runUntilIdle(firstResult: StepResult) {
    const effects: Effect[] = [];
    for (let next: StepResult | undefined = firstResult; next;) {
      state = options.interceptState?.(next.state) ?? next.state;
      effects.push(...next.effects);
      const event: EngineEvent | undefined = next.effects.map(resolveEffect).find(Boolean);
      next = event && stepEngine(flow, state, event, environment);
    }
    const lines = effects.flatMap((effect) => (effect.type === "say" ? [effect.line] : []));
    const traces = effects.flatMap((effect) => (effect.type === "trace" ? [effect.trace] : []));
    return {
      state,
      node: state.node,
      outcome: state.outcome,
      variables: state.variables,
      effects,
      traces,
      lines: lines as any[],
      path: traces.flatMap((trace) => (trace.type === "entered" ? [trace.nodeId] : [])),
      /** A generated line is represented by its instructions in brackets. */
      spokenTexts: lines.map((line) => (line.kind === "fixed" ? line.text : `[${line.instructions}]`)),
      notices: traces.flatMap((trace) => (trace.type === "notice" ? [trace.code] : [])),
      requests: effects.filter((effect) => effect.type === "request"),
      decisionRequests: effects.flatMap((effect) => (effect.type === "decide" ? [effect.decisionRequest] : [])),
    };
  }

  const sendEvent = (event: EngineEvent) => runUntilIdle(stepEngine(flow, state, event, environment));

  /** Sends a user turn. Uses `mockDecision` if provided, and the rule-based decision otherwise. */
  function sendTurn(userInput: string | CallerInput, mockDecision?: Partial<Decision>, early = false) {
    const input = typeof userInput === "string" ? { text: userInput } : userInput;
    const decision = mockDecision
      ? { values: {}, ...mockDecision }
      : getRuleDecision(buildTurnDecisionRequest(flow, state, environment), input);
    history.push({ role: "caller", text: "text" in input ? input.text : input.digits });
    return sendEvent({ type: "turn", input, decision, early });
  }

  return {
    flow,
    environment,
    opening: runUntilIdle(startCall(flow, options.variables ?? {}, environment)),
    getState: () => state,
    getDecisionRequest: () => buildTurnDecisionRequest(flow, state, environment),
    sendEvent,
    sendTurn,
    /** Sends a user turn with `values` as the Director's extraction. */
    sendValues: (values: JsonObject, userInput = "…") => sendTurn(userInput, { values }),
  };
}
