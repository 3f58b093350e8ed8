import type { ObjectStub } from "../../durable/stub.ts";
import type { Env } from "../../env.ts";
import type { JsonObject } from "../../graph/json.ts";
import type { Chat } from "./chat-object.ts";
import type { ChatEventData, ChatMessage } from "./record.ts";

/**
 * Identifies a chat or a memory id. They share a namespace, so memory stored under a chat's id is cleared with the
 * chat.
 */
export interface ChatAddress {
  workflowId: string;
  draft: boolean;
  id: string;
}

/** The reader of a chat. `visitor` (an anonymous user) receives only user messages and user-facing replies. */
export type Audience = "team" | "visitor";

export interface TranscriptMessage {
  role: "user" | "assistant";
  text: string;
}

/** A run event, or an event derived from one, with the run's `sequence`. */
export type ForwardedEvent = ChatEventData & { sequence: number; at: number };

export type ChatStub = ObjectStub<Chat>;

export interface MessagePage {
  items: ChatMessage[];
  cursor: string | null;
  sequence: number;
}

export function buildChatAddress(
  { workflowId, version }: { workflowId: string; version: number | null },
  id: string,
): ChatAddress {
  return { workflowId, draft: version === null, id };
}

export function buildChatObjectName({ workflowId, draft, id }: ChatAddress): string {
  return `${workflowId}:${draft ? "draft" : "live"}:${id}`;
}

export function getChatStub(env: Env, address: ChatAddress): ChatStub {
  return env.CHAT.getByName(buildChatObjectName(address));
}

/** Returns the `chat_id` of a run's input, or null if it has none. */
export function getChatId({ chat_id: id }: JsonObject): string | null {
  return (typeof id === "string" && id.trim()) || typeof id === "number" ? String(id) : null;
}
