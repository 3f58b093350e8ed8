import type { Decision } from "../director/types.ts";
import type { VoiceNode } from "../document.ts";
import type { CallerInput } from "../history.ts";
import { type GlobalNode, getExtractedVariables } from "./flow.ts";
import { matchGlobals, sortGlobals, updateEquationGlobals } from "./globals.ts";
import { NodeRuntime } from "./node-execution.ts";
import { buildRepromptLine, emitLine } from "./node-lines.ts";
import { getBehavior } from "./nodes/registry.ts";
import type { CollectionResult } from "./nodes/types.ts";
import { Router } from "./routing.ts";
import { createStepContext, type StepContext, type Transition } from "./step-context.ts";
import { storeExtractedValues } from "./variables.ts";

export function advanceTurn(context: StepContext): void {
  const { state } = context;
  const turn = state.turn + 1;
  const cooldownUntilTurn = Object.fromEntries(
    Object.entries(state.cooldownUntilTurn).filter(([, lastBlockedTurn]) => lastBlockedTurn >= turn),
  );
  Object.assign(state, {
    turn,
    cooldownUntilTurn,
    previousValues: {},
    enteredNodeCount: 0,
    toolRoundCount: 0,
    reminderCount: 0,
  });
  updateEquationGlobals(context);
}

/** Handles speech that ended before the question played. It can only trigger a global. */
export function handleEarlyTurn(
  context: StepContext,
  node: VoiceNode,
  input: CallerInput,
  decision: Decision,
): Transition | undefined {
  const triggeredGlobals = sortGlobals(context.flow, matchGlobals(context.flow, input, decision));
  const router = new Router(context, node);
  return router.emitRoutingTrace(
    router.tryGlobals(triggeredGlobals.filter(isUrgent), true) ?? router.tryGlobals(triggeredGlobals, true),
  );
}

export function handleUserTurn(
  context: StepContext,
  node: VoiceNode,
  input: CallerInput,
  decision: Decision,
): Transition | undefined {
  const triggeredGlobals = matchGlobals(context.flow, input, decision);
  const { transition, collectionResult } = routeTurn(
    context,
    node,
    dropGlobalTriggerValues(context, node, input, decision, triggeredGlobals),
    triggeredGlobals,
  );
  const next =
    transition ?? getBehavior(node).collection?.recordAttempt(node, new NodeRuntime(context, node), collectionResult);
  if (!next) emitLine(context, buildRepromptLine(context, node));
  return next;
}

/** Stores the extracted values, then evaluates globals and edges in routing order. */
function routeTurn(
  context: StepContext,
  node: VoiceNode,
  decision: Decision,
  triggeredGlobals: string[],
): { transition: Transition | undefined; collectionResult: CollectionResult } {
  let collectionResult: CollectionResult = { result: "accepted", edgeId: decision.edgeId };
  const { collection } = getBehavior(node);
  if (collection) collectionResult = collection.collectValue(node, new NodeRuntime(context, node), decision);
  else storeExtractedValues(context, getExtractedVariables(node), decision.values);

  const matches = sortGlobals(context.flow, [...triggeredGlobals, ...context.state.pendingGlobalIds]);
  const router = new Router(context, node);
  const tryNonUrgentGlobals = (): Transition | undefined =>
    router.tryGlobals(matches.filter((global) => !isUrgent(global)));
  const transition =
    router.tryGlobals(matches.filter(isUrgent)) ??
    (collectionResult.result === "accepted"
      ? (router.tryEquationEdges() ??
        router.tryPromptEdges(collectionResult.edgeId) ??
        tryNonUrgentGlobals() ??
        router.tryElseEdge() ??
        router.tryImplicitReturn())
      : tryNonUrgentGlobals());
  return { transition: router.emitRoutingTrace(transition), collectionResult };
}

/**
 * Drops values extracted from a DTMF entry, or from the whole turn as free text, when that input fires a global. For
 * example, the 0 of "press 0 for a person" must not be stored as an age.
 */
function dropGlobalTriggerValues(
  context: StepContext,
  node: VoiceNode,
  input: CallerInput,
  decision: Decision,
  triggeredGlobals: string[],
): Decision {
  if (triggeredGlobals.length === 0) return decision;
  const entries = Object.entries(decision.values);
  const retainedEntries = entries.filter(([name, value]) => {
    if ("digits" in input) return false;
    const isFreeText = !context.flow.variables.get(name)?.options?.length && typeof value === "string";
    return !isFreeText || normalizeText(value) !== normalizeText(input.text);
  });
  if (retainedEntries.length === entries.length) return decision;
  const { transition } = routeTurn(
    createStepContext(context.flow, context.state, context.environment),
    node,
    decision,
    triggeredGlobals,
  );
  return transition?.type === "global" && triggeredGlobals.includes(transition.node.id)
    ? { ...decision, values: Object.fromEntries(retainedEntries) }
    : decision;
}

function normalizeText(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function isUrgent({ global }: GlobalNode): boolean {
  return global.urgent === true;
}
