import { DEFAULT_SETTINGS, type VoiceNode } from "../document.ts";
import { getExtractedVariables, isWaitingNode } from "./flow.ts";
import { allowsBargeIn, buildFixedLine, buildGeneratedLine, getMessage, getPrompt, getReprompt } from "./lines.ts";
import { buildReadBackLine } from "./read-back.ts";
import { ignoreSourceError } from "./scope.ts";
import { emitNotice, type StepContext } from "./step-context.ts";
import type { FixedLine, Line } from "./types.ts";

/** Emits `line`. `isPrompt` marks a question that must be played before the node's edges are evaluated. */
export function emitLine(context: StepContext, line: Line | undefined, isPrompt = false): void {
  if (line) context.effects.push({ type: "say", line: isPrompt ? { ...line, isPrompt } : line });
}

export function buildEntryLine(context: StepContext, node: VoiceNode): Line | undefined {
  return (
    buildNodeLine(context, node, getMessage(node)) ??
    buildPromptedLine(context, node) ??
    buildNodeLine(context, node, getReprompt(node)) ??
    buildFallbackLine(context, node)
  );
}

/** Builds the line for a turn that causes no transition. */
export function buildRepromptLine(context: StepContext, node: VoiceNode): Line | undefined {
  const { readBack } = context.state.visit;
  const variable = readBack && context.flow.variables.get(getExtractedVariables(node)[0] ?? "");
  if (variable) return buildReadBackLine(context, node, variable, readBack.value);
  return (
    buildPromptedLine(context, node) ??
    buildNodeLine(context, node, getReprompt(node)) ??
    buildNodeLine(context, node, getMessage(node)) ??
    buildFallbackLine(context, node)
  );
}

export function buildNodeLine(
  context: StepContext,
  node: VoiceNode,
  source: string | undefined,
): FixedLine | undefined {
  return source ? buildFixedLine(context, node.id, source, allowsBargeIn(node)) : undefined;
}

function buildPromptedLine(context: StepContext, node: VoiceNode): Line | undefined {
  return getPrompt(node) && !context.environment.missingSetting ? buildGeneratedLine(context, node) : undefined;
}

/**
 * Builds a generated line from the Global Prompt for a node that requires a line but defines none, or reports that no
 * model is configured.
 */
function buildFallbackLine(context: StepContext, node: VoiceNode): Line | undefined {
  const hasLine = Boolean(getMessage(node)?.trim() || getReprompt(node)?.trim());
  if (!getPrompt(node) && (hasLine || !isWaitingNode(node))) return undefined;
  const { missingSetting } = context.environment;
  if (!missingSetting) return buildGeneratedLine(context, node);
  const text = `This step needs a model to speak. Set ${missingSetting}, or give the step a fixed message.`;
  emitNotice(context, "needs-model", text);
  return { kind: "fixed", nodeId: node.id, bargeIn: true, text, ttsText: text, isCacheable: true };
}

/** Emits the question of the node that a global returned to. Merges the two lines if both are generated. */
export function emitReturnPrompt(context: StepContext, node: VoiceNode, isPromptPending: boolean): void {
  const line =
    isPromptPending && !context.state.visit.readBack ? buildEntryLine(context, node) : buildRepromptLine(context, node);
  const index = context.effects.findLastIndex((effect) => effect.type !== "trace");
  const last = context.effects[index];
  const globalNode = last?.type === "say" && last.line.kind === "generated" && context.flow.nodes.get(last.line.nodeId);
  const shouldMerge = line?.kind === "generated" && globalNode;
  const reply = shouldMerge ? buildGeneratedLine(context, node, globalNode) : line;
  if (shouldMerge) context.effects.splice(index, 1);
  emitLine(context, reply, true);
}

export function buildErrorLine(context: StepContext): FixedLine {
  const nodeId = context.state.node;
  const text = DEFAULT_SETTINGS.errorMessage;
  const { errorMessage } = context.flow.settings;
  const customLine = ignoreSourceError(() => buildFixedLine(context, nodeId, errorMessage, false));
  return customLine ?? { kind: "fixed", nodeId, bargeIn: false, text, ttsText: text, isCacheable: true };
}

export function buildReminderLine(context: StepContext): FixedLine | undefined {
  return buildFixedLine(
    context,
    context.state.node,
    context.flow.settings.silence?.message || DEFAULT_SETTINGS.silence.message,
    true,
  );
}
