import { toText } from "../../graph/value.ts";
import type { ChatEvent, ChatMessage } from "./record.ts";

const PUBLIC_ERROR_MESSAGE = "Something went wrong. Please try again.";

/** Copies an allow-list of fields, so that a field added later is not exposed to anonymous users. */
export function toPublicEvent(event: ChatEvent): ChatEvent | undefined {
  const baseFields = { sequence: event.sequence, at: event.at, runId: event.runId };
  if (event.type === "user" && !event.isData)
    return { ...baseFields, type: "user", text: event.text, files: event.files };
  if (event.type === "cleared") return { ...baseFields, type: "cleared" };
  if (event.type === "run")
    return { ...baseFields, type: "run", status: event.status, error: event.error && PUBLIC_ERROR_MESSAGE };
  if (!("isAnswer" in event) || !event.isAnswer) return undefined;
  const agentFields = { ...baseFields, nodeRunId: event.nodeRunId, nodeId: event.nodeId, isAnswer: true };
  if (event.type === "delta") return { ...agentFields, type: "delta", text: event.text };
  if (event.type === "retry") return { ...agentFields, type: "retry", error: "" };
  const usage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, totalTokens: 0 };
  return { ...agentFields, type: "reply", text: event.text, toolCalls: [], usage };
}

/** Converts an event to a chat history message. Returns undefined if the event has none. */
export function toChatMessage(event: ChatEvent): ChatMessage | undefined {
  const baseFields = { sequence: event.sequence, at: event.at, runId: event.runId };
  if (event.type === "user") return { ...baseFields, role: "user", text: event.text, files: event.files };
  if (event.type === "output") return { ...baseFields, role: "assistant", text: toText(event.output) };
  if (event.type !== "reply" || !event.text.trim()) return undefined;
  return { ...baseFields, role: "assistant", text: event.text, nodeId: event.nodeId, nodeRunId: event.nodeRunId };
}
