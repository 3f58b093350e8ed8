import type { ModelMessage } from "ai";
import type { Json, JsonObject } from "../../graph/json.ts";
import type { ToolDefinition } from "../../graph/tool.ts";

export interface LlmRequest {
  /** The model id, in the format `provider/name`. */
  model: string;
  instructions: string;
  messages: ModelMessage[];
  tools: Pick<ToolDefinition, "name" | "description" | "parameters">[];
  toolChoice?: "auto" | "required" | "none" | { name: string };
  /** The JSON Schema of the reply's text. */
  outputSchema?: JsonObject;
  temperature?: number;
  /** Disables reasoning, and takes precedence over `thinkingTokens` and `cacheKey`. */
  isLowLatency?: boolean;
  thinkingTokens?: number;
  /** Identifies the prompt prefix that requests share. Undefined disables prompt caching. */
  cacheKey?: string;
  /** False sends a non-streaming request. */
  stream?: boolean;
  /** The nominal delay before each retry of a transient error. */
  retryDelaysMs: readonly number[];
  /** Adds the provider's message to errors. It may quote the prompt, so a voice call must not set this. */
  includeProviderMessage?: boolean;
  signal: AbortSignal;
  onDelta?(text: string): void;
  /**
   * Called before a retry, which invalidates all previous deltas. Without this handler, a request is not retried after
   * its first delta.
   */
  onRetry?(error: Error): void;
}

export interface LlmUsage {
  inputTokens: number;
  outputTokens: number;
  cachedTokens: number;
}

/** A complete LLM reply. A `signature` is provider metadata that must be sent back with its part of the reply. */
export interface LlmReply {
  text: string;
  toolCalls: { id: string; name: string; args: Json; signature?: JsonObject }[];
  reasoning?: { text: string; signature?: JsonObject }[];
  usage: LlmUsage;
  wasFiltered: boolean;
}
