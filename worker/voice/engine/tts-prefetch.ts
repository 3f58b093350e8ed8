import type { VoiceNode } from "../document.ts";
import {
  describeNodeRequest,
  type Flow,
  getExtractedVariables,
  getOutgoingEdges,
  getRoutableEdges,
  isInputNode,
  isWaitingNode,
} from "./flow.ts";
import { getMessage, getPrompt, getReprompt, getStaticPrefix } from "./lines.ts";
import { buildErrorLine, buildNodeLine, buildReminderLine } from "./node-lines.ts";
import { describeNode, getBehavior } from "./nodes/registry.ts";
import { getReadBackPrefix } from "./read-back.ts";
import { getReferencedNames, ignoreSourceError } from "./scope.ts";
import type { CallState } from "./state.ts";
import { createStepContext } from "./step-context.ts";
import type { EngineEnvironment, FixedLine } from "./types.ts";

/** Maximum number of nodes visited in one prediction. */
const MAX_LOOKAHEAD = 24;
const MAX_PREDICTED_GLOBALS = 6;

/**
 * Returns the fixed lines that the next turn may need, nearest first. A line with unknown values yields its static
 * prefix.
 */
export function predictFixedLines(flow: Flow, state: CallState, environment: EngineEnvironment): FixedLine[] {
  const current = flow.nodes.get(state.node);
  if (!current || state.phase === "ended") return [];
  const context = createStepContext(flow, state, environment);
  const renderLine = (node: VoiceNode, source: string | undefined, unknownNames: string[]): FixedLine | undefined =>
    ignoreSourceError(() => {
      const isKnown = !getReferencedNames(source).some((name) => unknownNames.includes(name));
      return buildNodeLine(context, node, isKnown ? source : getStaticPrefix(source));
    });

  const initialUnknownNames = [...getWrittenVariables(flow, current), "error"];
  const firstIds = [
    ...getTargetIds(flow, current),
    ...flow.globals.slice(0, MAX_PREDICTED_GLOBALS).map(({ id }) => id),
  ];
  // A Map iterator also visits entries added during iteration. Each value lists the variables written before that node
  // speaks.
  const reached = new Map(firstIds.slice(0, MAX_LOOKAHEAD).map((id) => [id, initialUnknownNames]));
  const lines: (FixedLine | undefined)[] = [];
  for (const [id, writtenBefore] of reached) {
    const node = flow.nodes.get(id);
    if (!node) continue;
    const isNonWaiting = !isWaitingNode(node);
    lines.push(
      renderLine(
        node,
        getMessage(node),
        isNonWaiting ? [...writtenBefore, ...getExtractedVariables(node)] : writtenBefore,
      ),
    );
    if (!isNonWaiting) continue;
    const writtenAfter = [...writtenBefore, ...getWrittenVariables(flow, node)];
    for (const next of getTargetIds(flow, node))
      if (reached.size < MAX_LOOKAHEAD && !reached.has(next)) reached.set(next, writtenAfter);
  }
  const inputNodes = [current, flow.nodes.get(state.returnPoint?.node ?? "")]
    .filter((node) => node !== undefined)
    .filter(isInputNode);
  const repromptLines = inputNodes.map((node) =>
    getPrompt(node) && !environment.missingSetting
      ? undefined
      : renderLine(node, getReprompt(node) || getMessage(node), initialUnknownNames),
  );
  const readBackPrefix = getBehavior(current).collection && ignoreSourceError(() => getReadBackPrefix(context));
  const allLines = [
    readBackPrefix ? renderLine(current, readBackPrefix, []) : undefined,
    ...lines,
    ...repromptLines,
    ignoreSourceError(() => buildReminderLine(context)),
    buildErrorLine(context),
  ].filter((line) => line !== undefined);
  return [...new Map(allLines.map((line) => [line.ttsText, line])).values()];
}

function getTargetIds(flow: Flow, node: VoiceNode): string[] {
  return [...getRoutableEdges(flow, node.id), ...getOutgoingEdges(flow, node.id).error.slice(0, 1)].map(({ to }) => to);
}

function getWrittenVariables(flow: Flow, node: VoiceNode): string[] {
  const assigned = describeNode(node).assignments?.map(({ variable }) => variable) ?? [];
  const mapped = Object.keys(describeNodeRequest(flow, node.id)?.responseMap ?? {});
  return [...getExtractedVariables(node), ...assigned, ...mapped];
}
