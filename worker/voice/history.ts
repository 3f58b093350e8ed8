import type { JsonObject } from "../graph/json.ts";

/** Conversation history for the models. Contains only played text, and pairs each tool call with its result. */
export type HistoryEntry =
  | { role: "caller" | "agent"; text: string }
  | { role: "tool"; callId: string; name: string; args: JsonObject; result: string };

export type CallerInput = { text: string } | { digits: string };
