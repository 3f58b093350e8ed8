import type { FilePart, ModelMessage, TextPart, ToolResultPart } from "ai";
import { isJsonObject, type Json, type JsonObject } from "../../graph/json.ts";
import { toText } from "../../graph/value.ts";
import type { Message } from "../loop/message.ts";

type AttachmentLoader = (file: Json) => Promise<TextPart | FilePart>;

/**
 * Converts `messages` to the AI SDK format. Tool calls remain structured parts: if the history contains them as text,
 * the model emits text instead of tool calls.
 */
export async function toModelMessages(messages: Message[], loadFile: AttachmentLoader): Promise<ModelMessage[]> {
  const converted = await Promise.all(messages.map((message) => toModelMessage(message, loadFile)));
  return converted.filter(({ content }) => content.length > 0);
}

async function toModelMessage(message: Message, loadFile: AttachmentLoader): Promise<ModelMessage> {
  if (message.role === "tool") return { role: "tool", content: [toToolResultPart(message)] };
  const textParts: TextPart[] = message.text.trim() ? [{ type: "text", text: message.text }] : [];
  if (message.role === "user") {
    const content = [...textParts, ...(await Promise.all((message.files ?? []).map(loadFile)))];
    // Providers reject an empty message.
    return { role: "user", content: content.length > 0 ? content : "(no text)" };
  }
  const reasoningParts = (message.reasoning ?? []).map(({ text, signature }) => {
    return { type: "reasoning" as const, text, providerOptions: toProviderOptions(signature) };
  });
  const calls = (message.toolCalls ?? []).map(({ id, name, args, signature }) => {
    const input = isJsonObject(args) ? args : {};
    return {
      type: "tool-call" as const,
      toolCallId: id,
      toolName: name,
      input,
      providerOptions: toProviderOptions(signature),
    };
  });
  return { role: "assistant", content: [...reasoningParts, ...textParts, ...calls] };
}

function toProviderOptions(signature: JsonObject | undefined): Record<string, JsonObject> | undefined {
  return signature as Record<string, JsonObject> | undefined;
}

/**
 * Converts a tool message to a `ToolResultPart`. Chat Completions has no error flag on tool results, so the text of a
 * failure is prefixed with "Error:".
 */
function toToolResultPart({ id, name, ok, result }: Extract<Message, { role: "tool" }>): ToolResultPart {
  const text = toText(result) || "(no content)";
  const output = ok ? { type: "text" as const, value: text } : { type: "error-text" as const, value: `Error: ${text}` };
  return { type: "tool-result", toolCallId: id, toolName: name, output };
}
