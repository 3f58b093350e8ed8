import type { ModelMessage } from "ai";
import type { Env } from "../../env.ts";
import { generateLlmReply } from "../../outbound/models/client.ts";
import type { LlmUsage } from "../../outbound/models/types.ts";
import { estimateTokens } from "../../primitives/estimate-tokens.ts";
import type { HistoryEntry } from "../history.ts";
import type { ModelUsage, ReplyRequest, ToolCall } from "./types.ts";

const REPLY_TIMEOUT_MS = 20_000;
const DEFAULT_RETRY_DELAYS_MS = [2_000];

export interface LlmOptions {
  env: Env;
  /** Model ID in `provider/name` format. */
  model: string;
  onUsage(usage: ModelUsage): void;
  /** Delay before each retry. Empty for a call with audio, where `SpeechFallbackAdapter` handles retries. */
  retryDelaysMs?: readonly number[];
}

/** Streams a reply from an LLM. Throws `RateLimitError` for HTTP 429. */
export async function streamReply(
  { env, model, onUsage, retryDelaysMs = DEFAULT_RETRY_DELAYS_MS }: LlmOptions,
  { instructions, tools, history }: ReplyRequest,
  onDelta: (delta: string) => void,
  abortSignal: AbortSignal,
): Promise<ToolCall[]> {
  const signal = AbortSignal.any([abortSignal, AbortSignal.timeout(REPLY_TIMEOUT_MS)]);
  const request = { model, instructions, messages: toModelMessages(history), tools, isLowLatency: true };
  try {
    const { toolCalls, usage } = await generateLlmReply(env, { ...request, retryDelaysMs, signal, onDelta });
    onUsage(toModelUsage(model, usage));
    return toolCalls.map(({ id, name, args }) => ({ id, name, args: JSON.stringify(args) }));
  } catch (error) {
    if (!signal.aborted) throw error;
    // A canceled request is billed for its prompt but reports no usage, and most preemptive replies are canceled.
    const inputTokens = estimateTokens(JSON.stringify([instructions, history]).length);
    onUsage(toModelUsage(model, { inputTokens, outputTokens: 0, cachedTokens: 0 }));
    throw new Error(`Request to ${model} was aborted or exceeded its ${REPLY_TIMEOUT_MS} ms timeout`);
  }
}

export function toModelUsage(model: string, { inputTokens, outputTokens, cachedTokens }: LlmUsage): ModelUsage {
  return { model, textIn: inputTokens, audioIn: 0, cachedIn: cachedTokens, textOut: outputTokens, audioOut: 0 };
}

/**
 * Converts `history` to model messages. Adds placeholders, because some providers require the first and last messages
 * to have the user role.
 */
function toModelMessages(history: readonly HistoryEntry[]): ModelMessage[] {
  const messages = history.flatMap((entry, index): ModelMessage[] => {
    if (entry.role !== "tool") return [{ role: entry.role === "agent" ? "assistant" : "user", content: entry.text }];
    const call = { toolCallId: `call_${index}`, toolName: entry.name };
    return [
      { role: "assistant", content: [{ type: "tool-call", ...call, input: entry.args }] },
      { role: "tool", content: [{ type: "tool-result", ...call, output: { type: "text", value: entry.result } }] },
    ];
  });
  if (messages[0]?.role !== "user") messages.unshift({ role: "user", content: "(The call has begun.)" });
  if (messages.at(-1)?.role === "assistant") messages.push({ role: "user", content: "(Go on.)" });
  return messages;
}
