import type { Env } from "../../env.ts";
import { generateJson, type JsonRequest } from "../../outbound/models/client.ts";
import type { RateLimitError } from "../../outbound/provider-error.ts";
import { buildRateLimitPolicy } from "../../outbound/rate-limit-retry.ts";
import { runWithRetry } from "../../primitives/retry.ts";
import type { HistoryEntry } from "../history.ts";
import { toModelUsage } from "../speech/llm.ts";
import type { ModelUsage } from "../speech/types.ts";
import type { Classifier } from "./decide-turn.ts";

/** Maximum number of history entries sent to classify a turn, so the cost is independent of the call's length. */
const MAX_RECENT_ENTRIES = 8;
/**
 * Maximum Retry-After delay that is retried. A longer delay leaves no time for a response within the classifier
 * timeout, so the rule-based decision is used immediately.
 */
const MAX_RETRY_AFTER_MS = 1_000;
const RETRY_DELAYS_MS = [200];

/**
 * Creates a classifier on a Chat Completions model. The last of `messages` is the turn to classify. A rate limit is
 * reported to `onRateLimit` and retried once.
 */
export function createLlmClassifier(
  env: Env,
  { model, temperature }: { model: string; temperature?: number },
  messages: HistoryEntry[],
  onUsage?: (usage: ModelUsage) => void,
  onRateLimit?: (error: RateLimitError) => void,
): Classifier {
  return async ({ instructions, schema, wholeCall }, signal) => {
    const chatMessages = toChatMessages(wholeCall ? messages : messages.slice(-MAX_RECENT_ENTRIES));
    const request = {
      model,
      temperature,
      instructions,
      messages: chatMessages,
      schemaName: "decision",
      schema,
      signal,
    };
    const { value, usage } = await runWithRetry(() => generateJson(env, request), {
      ...buildRateLimitPolicy({ signal, onRateLimit }),
      delaysMs: RETRY_DELAYS_MS,
      maxRetryAfterMs: MAX_RETRY_AFTER_MS,
    });
    if (usage) onUsage?.(toModelUsage(model, usage));
    return value;
  };
}

/**
 * Converts `history` to chat messages. Maps tool results to user messages and ends with a user message, because some
 * providers reject calls to undeclared tools or a final assistant message.
 */
function toChatMessages(history: HistoryEntry[]): JsonRequest["messages"] {
  const messages = history.map((entry): JsonRequest["messages"][number] => {
    if (entry.role === "tool")
      return { role: "user", text: `(Not the caller. The tool ${entry.name} returned: ${entry.result})` };
    return { role: entry.role === "agent" ? "assistant" : "user", text: entry.text };
  });
  return messages.at(-1)?.role === "user"
    ? messages
    : [...messages, { role: "user", text: "(Judge the call so far.)" }];
}
