import type { JsonObject } from "../../graph/json.ts";
import type { Tool, ToolFailure, ToolInvocation, ToolResult } from "../../graph/tool.ts";
import type { Decision, DecisionRequest } from "../director/types.ts";
import type { CallerInput } from "../history.ts";
import type { Trace } from "./trace.ts";

/** The engine's external inputs: clock, call metadata and model availability. */
export interface EngineEnvironment {
  /** Unix time in milliseconds. */
  now: number;
  call: { id: string; channel: "text" | "web" | "phone"; from?: string; to?: string };
  /** The name of the missing environment variable, when no LLM is configured. */
  missingSetting?: string;
}

export type EngineEvent =
  /**
   * A user turn. `early` is true if it ended before the node's question began to play; it can then only fire a global.
   */
  | { type: "turn"; input: CallerInput; decision: Decision; early?: boolean }
  /** The result of a `decide` effect. */
  | { type: "decided"; decision: Decision }
  /** The result of a `request` effect with `wait: true`. */
  | { type: "responded"; result: ToolResult }
  /** The result of a `transfer` effect. */
  | { type: "transferred"; result: { ok: true } | ToolFailure }
  /** The results of the tool calls of `line`. A generated line follows unless an edge matches. */
  | { type: "tools-returned"; line: GeneratedLine; results: { tool: Tool; result: ToolResult }[] }
  /** Repeats the current question without incrementing `turn`. */
  | { type: "repeat" }
  /** The silence timeout expired: emits a reminder, or ends with the outcome `silence`. */
  | { type: "silence" }
  /** Emits the error message and ends with the outcome `error`. Accepted in every phase except `ended`. */
  | { type: "failed"; message: string };

interface LineFields {
  nodeId: string;
  bargeIn: boolean;
  /** True for a question not yet played: a node's entry line or a read-back. */
  isPrompt?: boolean;
  /** True if the line may contain a sensitive variable's value. */
  sensitive?: boolean;
  /** The `language` setting when the line was built, which may precede the call's switch to that language. */
  language?: string;
}

export interface FixedLine extends LineFields {
  kind: "fixed";
  /** The plain rendered text. */
  text: string;
  /** The TTS text, with dates, times and digits verbalized. */
  ttsText: string;
  /** True if the line has no call-specific data, so its audio can be cached across calls. */
  isCacheable: boolean;
  /** The static prefix of `ttsText`. It can play while the remainder is synthesized. */
  staticPrefix?: string;
}

export interface GeneratedLine extends LineFields {
  kind: "generated";
  /** The rendered Global Prompt and node prompt. */
  instructions: string;
  tools: Tool[];
  /** The id of the global whose response starts this merged reply. */
  afterGlobal?: string;
}

export type Line = FixedLine | GeneratedLine;

/**
 * An output of an engine step, emitted in execution order. A step has at most one effect that awaits a result, and only
 * traces follow it.
 */
export type Effect =
  | { type: "trace"; trace: Trace }
  | { type: "say"; line: Line }
  | { type: "decide"; decisionRequest: DecisionRequest }
  | { type: "request"; nodeId: string; invocation: ToolInvocation; wait: boolean; filler?: FixedLine }
  | { type: "transfer"; nodeId: string; to: string; mode: "cold" | "warm"; briefing?: string }
  | { type: "end"; outcome: string };

/** The engine state fields that other modules may read. The entire state is plain JSON. */
export interface PublicCallState {
  node: string;
  /** The kind of event that the engine awaits. */
  phase: "caller" | "decide" | "request" | "transfer" | "ended";
  /** The number of user turns so far. */
  turn: number;
  /** The declared variables that have a value. */
  variables: JsonObject;
  outcome?: string;
}
