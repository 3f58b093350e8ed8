import { collectTemplates } from "../../graph/checks/sources.ts";
import { isJsonObject, type Json, type JsonObject } from "../../graph/json.ts";
import { renderText } from "../../graph/template/render.ts";
import { toText } from "../../graph/value.ts";
import type { AgentNodeOf } from "../document.ts";
import type { NodeRun } from "../run/state.ts";
import { getReferencedRootNames } from "../sources.ts";
import type { Message } from "./message.ts";

/** Renders the system prompt and the predefined messages, which start every conversation and are never trimmed. */
export function renderInstructions(
  node: AgentNodeOf<"agent">,
  scope: JsonObject,
): { system: string; predefined: Message[] } {
  const system = [renderText(node.system ?? "", scope)];
  const predefined: Message[] = [];
  for (const { role, content, text } of node.memory?.messages ?? []) {
    const rendered = renderText(content ?? text ?? "", scope);
    if (role === "system") system.push(rendered);
    else predefined.push({ role, text: rendered });
  }
  return { system: system.filter(Boolean).join("\n\n"), predefined };
}

/**
 * Renders the user message. For a child agent, appends the parent's `args.message` to the node's `message`, unless that
 * template references `args`.
 */
export function renderUserPrompt(
  { message }: AgentNodeOf<"agent">,
  { origin, input }: NodeRun,
  scope: JsonObject,
): string {
  if (!origin) return message ? renderText(message, scope) : formatInput(input.value);
  const referencesArgs = collectTemplates("message", message).flatMap(getReferencedRootNames).includes("args");
  const parts = [renderText(message ?? "", scope), referencesArgs ? "" : toText(origin.args.message)];
  return parts.filter(Boolean).join("\n\n");
}

function formatInput(input: Json): string {
  const texts = [input].flat().flatMap((item) => (isJsonObject(item) ? [item.text].flat() : [undefined]));
  if (texts.length > 0 && texts.every((text) => typeof text === "string")) return texts.join("\n\n");
  return typeof input === "string" ? input : JSON.stringify(input);
}
