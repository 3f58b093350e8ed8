import type { Json } from "../../graph/json.ts";
import { renderText } from "../../graph/template/render.ts";
import type { VoiceNode } from "../document.ts";
import { verbalizeValue } from "../values/verbalize.ts";
import type { VariableType } from "../variable.ts";
import { type Flow, getExtractedVariables, getModelTools, getRequiredVariables } from "./flow.ts";
import { describeNode, getBehavior, isFinalMode } from "./nodes/registry.ts";
import { getLanguage, getLocale, getReferencedNames, getScope, getVariableType } from "./scope.ts";
import { isSensitive } from "./sensitive-variables.ts";
import type { StepContext } from "./step-context.ts";
import type { FixedLine, GeneratedLine } from "./types.ts";

const FALLBACK_INSTRUCTIONS = "Help the caller. Be brief.";

/** Whether `node` allows barge-in. Always false for a final message. */
export function allowsBargeIn(node: VoiceNode): boolean {
  if (isFinalMode(describeNode(node).mode)) return false;
  return !("bargeIn" in node) || node.bargeIn !== false;
}

/**
 * Builds a fixed line from `source`. Returns undefined if it renders as blank, so playback never waits on an empty
 * line.
 */
export function buildFixedLine(
  context: StepContext,
  nodeId: string,
  source: string | undefined,
  bargeIn: boolean,
): FixedLine | undefined {
  if (!source) return undefined;
  const names = getReferencedNames(source);
  const text = renderText(source, getScope(context)).trim();
  if (!text) return undefined;
  const isCacheable = names.length === 0;
  const ttsText = isCacheable
    ? text
    : renderText(source, getScope(context), (value, path) => verbalizeTemplateValue(context, value, path)).trim();
  const staticPrefix = isCacheable ? undefined : getStaticPrefix(source);
  const optionalFields = {
    ...(staticPrefix && staticPrefix !== ttsText && { staticPrefix }),
    ...getLanguageField(context),
    ...getSensitiveFlag(context.flow, names),
  };
  return { kind: "fixed", nodeId, bargeIn, text, ttsText, isCacheable, ...optionalFields };
}

/**
 * Returns the complete sentences before the first template tag. An abbreviation such as "Dr." does not end a sentence.
 */
export function getStaticPrefix(source = ""): string | undefined {
  const [literal = ""] = source.split("{", 1);
  const last = [...literal.matchAll(/(?:[!?]|\p{L}{5}\.|\s\p{Ll}{2,4}\.)(?=\s)/gu)].at(-1);
  return last && literal.slice(0, last.index + last[0].length).trim();
}

function verbalizeTemplateValue(context: StepContext, value: Json, path: string | undefined): string | undefined {
  const declared = path === undefined ? undefined : getVariableType(context.flow, path);
  const type = declared ?? inferValueType(value);
  return type && verbalizeValue(type, value, getLocale(context));
}

/** Infers a type from the string's format, since a field of a mapped object has no declared type. */
function inferValueType(value: Json): VariableType | undefined {
  if (typeof value !== "string") return undefined;
  if (/^\d{4}-\d\d-\d\d$/.test(value)) return "date";
  if (/^\d\d:\d\d$/.test(value)) return "time";
  return /^\+\d{8,15}$/.test(value) ? "phone" : undefined;
}

/**
 * Builds the instructions for an LLM reply. The Global Prompt comes first and the rest is identical on entry and on a
 * reprompt, which enables prompt caching and preemptive generation. `global` is a node whose response starts the same
 * reply.
 */
export function buildGeneratedLine(context: StepContext, node: VoiceNode, global?: VoiceNode): GeneratedLine {
  const { flow } = context;
  const renderPrompt = (source = ""): string => renderText(source, getScope(context)).trim();
  const renderTask = (taskNode: VoiceNode): string =>
    renderPrompt(getPrompt(taskNode)) || buildDefaultTask(flow, taskNode);
  const language = getLanguage(context);
  const parts = [
    renderPrompt(flow.settings.globalPrompt),
    language && `Speak only in this language: ${language}.`,
    ...(global
      ? [`First, briefly:\n${renderTask(global)}`, `Then, in the same reply:\n${renderTask(node)}`]
      : [renderTask(node)]),
  ];
  const promptNodes = global ? [global, node] : [node];
  return {
    kind: "generated",
    nodeId: node.id,
    bargeIn: promptNodes.every(allowsBargeIn),
    instructions: parts.filter(Boolean).join("\n\n") || FALLBACK_INSTRUCTIONS,
    tools: [...new Set(promptNodes.flatMap((promptNode) => getModelTools(flow, promptNode)))],
    ...(global && { afterGlobal: global.id }),
    ...getLanguageField(context),
    ...getSensitiveFlag(flow, [
      ...getPromptReferences(flow, promptNodes),
      ...promptNodes.flatMap(getExtractedVariables),
    ]),
  };
}

export function getPrompt(node: VoiceNode): string | undefined {
  return "prompt" in node && node.prompt?.trim() ? node.prompt : undefined;
}

export function getReprompt(node: VoiceNode): string | undefined {
  return "reprompt" in node ? node.reprompt : undefined;
}

/** Returns the template of the node's first fixed line. */
export function getMessage(node: VoiceNode): string | undefined {
  return getBehavior(node).getMessage?.(node);
}

/** Returns the names that the instructions of `nodes` reference. */
export function getPromptReferences({ settings }: Flow, nodes: VoiceNode[]): string[] {
  return getReferencedNames([settings.globalPrompt, settings.language, ...nodes.map(getPrompt)]);
}

/** Builds instructions that ask for the required variables, for a node without a prompt. */
function buildDefaultTask(flow: Flow, node: VoiceNode): string {
  const names = getBehavior(node).collection ? getExtractedVariables(node) : getRequiredVariables(node);
  const descriptions = names.map((name) => flow.variables.get(name)?.description || name.replaceAll("_", " "));
  return descriptions.length > 0 ? `Ask the caller for this: ${descriptions.join("; ")}.` : "";
}

export function getSensitiveFlag(flow: Flow, names: string[]): { sensitive?: true } {
  return names.some((name) => isSensitive(flow, name)) ? { sensitive: true } : {};
}

export function getLanguageField(context: StepContext): { language?: string } {
  const language = getLanguage(context);
  return language ? { language } : {};
}
