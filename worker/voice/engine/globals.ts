import { findPhrase } from "../director/nlu/phrases.ts";
import { tokenize } from "../director/nlu/tokens.ts";
import type { Decision } from "../director/types.ts";
import type { VoiceNode } from "../document.ts";
import type { CallerInput } from "../history.ts";
import { isConditionTrue } from "./equations.ts";
import { type Flow, type GlobalNode, memoizeByFlow } from "./flow.ts";
import { getScope, ignoreSourceError } from "./scope.ts";
import { type CallState, getOwnProperty } from "./state.ts";
import type { StepContext } from "./step-context.ts";

export const getPromptGlobals = memoizeByFlow((flow) => flow.globals.filter(({ global }) => global.type === "prompt"));

/** Indexes keywords by first word, so the cost of a turn is independent of the number of globals. */
const getKeywordIndex = memoizeByFlow((flow) => {
  const keywords = flow.globals.flatMap(({ id, global }) =>
    global.type === "keywords" ? (global.keywords ?? []).map((keyword) => ({ id, keyword })) : [],
  );
  return Map.groupBy(keywords, ({ keyword }) => tokenize(keyword)[0]?.word);
});

const getGlobalIndexes = memoizeByFlow((flow) => new Map(flow.globals.map(({ id }, index) => [id, index])));

/** Returns the ids of the globals triggered by the turn's text or DTMF digits. */
export function matchGlobals(flow: Flow, input: CallerInput, { globalIds = [] }: Decision): string[] {
  const classifiedIds = globalIds.filter((id) => flow.nodes.get(id)?.global?.type === "prompt");
  return [...classifiedIds, ...("text" in input ? matchKeywords(flow, input.text) : matchDtmf(flow, input.digits))];
}

function matchKeywords(flow: Flow, text: string): string[] {
  const index = getKeywordIndex(flow);
  if (index.size === 0) return [];
  const candidates = [...new Set(tokenize(text).map(({ word }) => word))].flatMap((word) => index.get(word) ?? []);
  return candidates.filter(({ keyword }) => findPhrase(text, [keyword]) !== undefined).map(({ id }) => id);
}

/** Returns the ids of the globals that match the DTMF `entry`, ignoring a terminating #. */
function matchDtmf(flow: Flow, entry: string): string[] {
  return flow.globals
    .filter(({ global: { digits } }) => digits && (entry === digits || entry === `${digits}#`))
    .map(({ id }) => id);
}

export function sortGlobals(flow: Flow, ids: string[]): GlobalNode[] {
  const indexes = [...new Set(ids)].flatMap((id) => getGlobalIndexes(flow).get(id) ?? []);
  return indexes.sort((left, right) => left - right).flatMap((index) => flow.globals[index] ?? []);
}

const getEquationGlobals = memoizeByFlow((flow) =>
  flow.globals.flatMap(({ id, global }) =>
    global.type === "equation" ? [{ id, condition: global.condition ?? "" }] : [],
  ),
);

/** Adds to `state.pendingGlobalIds` each equation global that became true since the last evaluation. */
export function updateEquationGlobals(context: StepContext): void {
  const equationGlobals = getEquationGlobals(context.flow);
  if (equationGlobals.length === 0) return;
  const { state } = context;
  const previousTrueIds = new Set(state.trueGlobalIds);
  state.trueGlobalIds = equationGlobals
    .filter(({ condition }) => ignoreSourceError(() => isConditionTrue(context, condition, getScope(context))))
    .map(({ id }) => id);
  state.pendingGlobalIds = [
    ...new Set([...state.pendingGlobalIds, ...state.trueGlobalIds.filter((id) => !previousTrueIds.has(id))]),
  ];
}

/** Returns the reason that the global is blocked at `node` in `turn`, or undefined if it can fire. */
export function getGlobalBlockReason(
  { id, global }: GlobalNode,
  node: VoiceNode,
  state: CallState,
  turn: number,
): "cooling" | "uninterruptible" | undefined {
  if ((getOwnProperty(state.cooldownUntilTurn, id) ?? 0) >= turn) return "cooling";
  const isUninterruptible = "interruptible" in node && node.interruptible === false && !global.urgent;
  return isUninterruptible || id === node.id ? "uninterruptible" : undefined;
}

/** Starts the cooldown of each global in `ids` from the current turn. */
export function startCooldowns({ flow, state }: StepContext, ids: string[]): void {
  for (const id of ids) {
    const turnCount = flow.nodes.get(id)?.global?.cooldown;
    if (turnCount) state.cooldownUntilTurn = { ...state.cooldownUntilTurn, [id]: state.turn + turnCount };
  }
}

/** Returns the remaining cooldown turns by global id. */
export function getRemainingCooldowns({ cooldownUntilTurn, turn }: CallState): Record<string, number> {
  const remaining = Object.entries(cooldownUntilTurn).map(
    ([id, lastBlockedTurn]) => [id, lastBlockedTurn - turn] as const,
  );
  return Object.fromEntries(remaining.filter(([, turnCount]) => turnCount > 0));
}

/**
 * Saves the return point for a firing global. A global that interrupts another global reuses the existing return point.
 */
export function saveReturnPoint(context: StepContext, { id }: GlobalNode, isPromptPending: boolean): void {
  const { flow, state } = context;
  const { returnPoint, node, visit } = state;
  state.pendingGlobalIds = state.pendingGlobalIds.filter((globalId) => globalId !== id);
  startCooldowns(context, [id]);
  if (!returnPoint || !flow.nodes.get(node)?.global)
    state.returnPoint = { node, visit, globals: [id], isPromptPending };
  else if (returnPoint.node === id) state.returnPoint = undefined;
  else state.returnPoint = { ...returnPoint, globals: [...new Set([...returnPoint.globals, id])] };
}
