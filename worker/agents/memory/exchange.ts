import { estimateTokens } from "../../primitives/estimate-tokens.ts";
import type { TranscriptMessage } from "../chat/stub.ts";
import type { MemorySettings } from "../document.ts";
import type { Message } from "../loop/message.ts";

/**
 * A user message and all responses to it. It is the unit of storage and trimming, so a tool call is never separated
 * from its result.
 */
export interface Exchange {
  id: string;
  messages: Message[];
}

export type MemoryLimit = NonNullable<MemorySettings["limit"]>;
export type MemoryQuery = Pick<MemorySettings, "limit" | "trim" | "summarize">;

/** A summary of trimmed exchanges. `through` is the position of the last summarized exchange. */
export interface Summary {
  text: string;
  through: number;
}

export interface MemoryWindow {
  exchanges: Exchange[];
  summary?: string;
  /** Trimmed messages that the summary does not cover yet. */
  unsummarized?: { messages: Message[]; through: number };
}

const TOKENS_PER_FILE = 1_000;

/**
 * Returns the size of `messages` in `unit`. Token counts are estimates, because each provider has its own tokenizer and
 * reports usage only after the request.
 */
export function measureSize(messages: Message[], unit: MemoryLimit["type"]): number {
  if (unit === "messages") return messages.length;
  return messages.reduce((sum, message) => {
    const fileCount = message.role === "user" ? (message.files?.length ?? 0) : 0;
    return sum + estimateTokens(getMessageText(message).length) + fileCount * TOKENS_PER_FILE;
  }, 0);
}

export function getMessageText(message: Message): string {
  if (message.role === "tool") return JSON.stringify(message.result);
  const calls = message.role === "assistant" ? (message.toolCalls ?? []) : [];
  return message.text + calls.map(({ name, args }) => ` ${name}(${JSON.stringify(args)})`).join("");
}

/** Returns only the user message and the final reply, without tool calls and files. */
export function stripToolCalls({ id, messages }: Exchange): Exchange {
  const userMessage = messages.find((message) => message.role === "user");
  const finalReply = messages.findLast((message) => message.role === "assistant" && message.text !== "");
  const retained = [userMessage, finalReply].flatMap((message) => (message && message.role !== "tool" ? message : []));
  return { id, messages: retained.map(({ role, text }) => ({ role, text })) };
}

/**
 * Wraps `summary` in a message with the `user` role instead of `system`, because it contains untrusted user content.
 */
export function createSummaryMessage(summary: string): Message {
  return { role: "user", text: `A summary of our earlier conversation:\n${summary}` };
}

export function toTranscript({ summary, exchanges }: MemoryWindow): TranscriptMessage[] {
  const messages = [
    ...(summary ? [createSummaryMessage(summary)] : []),
    ...exchanges.flatMap(({ messages }) => messages),
  ];
  return messages.flatMap((message) =>
    message.role === "tool" || !message.text ? [] : { role: message.role, text: message.text },
  );
}

/** Splits a transcript at each user message. A greeting before the first user message is dropped. */
export function splitIntoExchanges(callId: string, turns: TranscriptMessage[]): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const { role, text } of turns) {
    if (role === "user") exchanges.push({ id: `${callId}:${exchanges.length}`, messages: [] });
    exchanges.at(-1)?.messages.push({ role, text });
  }
  return exchanges;
}
