import type { JsonObject } from "../../graph/json.ts";
import type { ToolFailure } from "../../graph/tool.ts";
import type { Edge, Flow, GlobalNode } from "./flow.ts";
import type { CallState } from "./state.ts";
import type { Trace } from "./trace.ts";
import type { Effect, EngineEnvironment } from "./types.ts";

/**
 * The mutable context of one engine step. `state` is a shallow copy whose fields are replaced, never mutated, so the
 * input state is unchanged.
 */
export interface StepContext {
  readonly flow: Flow;
  readonly environment: EngineEnvironment;
  readonly state: CallState;
  readonly effects: Effect[];
  /** The cached template and equation scope, built lazily by `getScope`. */
  scope?: JsonObject;
}

/** The next transition. `undefined` means that the engine is waiting for an event. */
export type Transition =
  | { type: "start" }
  | { type: "edge"; edge: Edge }
  | { type: "global"; node: GlobalNode; isPromptPending: boolean }
  | { type: "return" }
  | { type: "failure"; failure: ToolFailure };

export function createStepContext(flow: Flow, state: CallState, environment: EngineEnvironment): StepContext {
  return { flow, environment, state: { ...state }, effects: [] };
}

export function emitTrace(context: StepContext, event: Trace): void {
  context.effects.push({ type: "trace", trace: event });
}

export function emitNotice(context: StepContext, code: string, message: string): void {
  emitTrace(context, { type: "notice", code, message, nodeId: context.state.node });
}

export function createFailureTransition(reason: string, message: string): Transition {
  return { type: "failure", failure: { ok: false, reason, message } };
}
