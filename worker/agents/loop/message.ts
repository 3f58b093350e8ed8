import type { Json, JsonObject } from "../../graph/json.ts";

/**
 * A tool call in a model reply. `signature` is provider metadata that must be sent back with this part of the reply.
 */
export interface ModelToolCall {
  id: string;
  name: string;
  args: Json;
  signature?: JsonObject;
}

export interface ReasoningBlock {
  text: string;
  signature?: JsonObject;
}

/** A provider-independent message. Every assistant tool call is followed by a matching `tool` message. */
export type Message =
  | { role: "user"; text: string; files?: Json[] }
  | { role: "assistant"; text: string; toolCalls?: ModelToolCall[]; reasoning?: ReasoningBlock[] }
  | { role: "tool"; id: string; name: string; ok: boolean; result: Json };

/** Removes provider signatures, which are valid only for the model and the history that produced them. */
export function stripSignatures(messages: Message[]): Message[] {
  return messages.map((message) => {
    if (message.role !== "assistant") return message;
    const toolCalls = message.toolCalls?.map(({ id, name, args }) => ({ id, name, args }));
    return { role: "assistant", text: message.text, toolCalls };
  });
}
