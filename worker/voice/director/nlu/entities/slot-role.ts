import { createPhraseSet, toSingular } from "../lexicon.ts";
import { isDefaultSlot, type ParseContext, type TargetSlot } from "../parse-context.ts";
import { isSelfCorrection, type Mention } from "../resolve-mentions.ts";
import type { Span, TokenizedTurn } from "../tokenized-turn.ts";

/** Whether a date or time is the start or the end of an interval, such as a stay, a trip or a rental. */
type Role = "start" | "end";

const STARTS = createPhraseSet(`check/checking in, checkin, pick/picking up, pick/picking it up, pickup, outbound,
  start/starts/starting/begin/begins/beginning`);
const ENDS =
  createPhraseSet(`check/checking out, checkout, drop/dropping/dropoff, return/returns/returning, back, inbound,
  end/ends/ending/finish, until/till/til/through`);
const START_NAMES = createPhraseSet("from, arrival, arrive, departure, depart, leaving");

/** Filters `mentions` to those that may belong to `target`, for a turn or a node with several dates or times. */
export function filterByRole(
  { turn, targets, question }: ParseContext,
  target: TargetSlot,
  mentions: Mention[],
): Mention[] {
  const sameTypeTargets = targets.filter(({ type }) => type === target.type);
  const role = getSlotRole(target, sameTypeTargets);
  const questionRole = findLastRole(question, { start: 0, end: question.length });
  const acceptsUnmarked =
    isDefaultSlot(target, sameTypeTargets) ||
    (role === (questionRole ?? "start") && sameTypeTargets.every((other) => other.relevance <= target.relevance));
  let statedRole: Role | undefined;
  return mentions.flatMap((mention, index) => {
    const prefix = { start: mentions[index - 1]?.end ?? 0, end: mention.start };
    if (index === 0 || !isSelfCorrection(turn, prefix))
      statedRole = findStatedRole(turn, prefix, mention, mentions[index + 1]);
    const start = /^(?:until|till)$/.test(turn.getWord(mention.start - 1)) ? mention.start - 1 : mention.start;
    if (role && statedRole) return role === statedRole ? [{ ...mention, start, rank: 1, isLabeled: true }] : [];
    const labeledTargets =
      sameTypeTargets.length > 1 ? sameTypeTargets.filter((other) => hasSlotLabel(turn, prefix, other)) : [];
    if (labeledTargets.length === 1)
      return labeledTargets[0] === target ? [{ ...mention, rank: 1, isLabeled: true }] : [];
    return acceptsUnmarked ? [mention] : [];
  });
}

function getSlotRole({ topic: { name } }: TargetSlot, sameTypeTargets: TargetSlot[]): Role | undefined {
  const hasPhrase = (phrases: typeof STARTS): boolean => name.some((_, tokenIndex) => phrases(name, tokenIndex) > 0);
  // "Departure" has the role `start` for a trip and `end` for a hotel stay.
  const endsStay =
    /^depart|^leav/.test(name[0] ?? "") && sameTypeTargets.some(({ topic }) => topic.name[0]?.startsWith("arriv"));
  if (hasPhrase(ENDS) || endsStay || name.includes("to")) return "end";
  return hasPhrase(STARTS) || hasPhrase(START_NAMES) ? "start" : undefined;
}

function findStatedRole(turn: TokenizedTurn, prefix: Span, mention: Span, next: Span | undefined): Role | undefined {
  const isRangeWord = (tokenIndex: number): boolean => /^(?:to|until|till|through)$/.test(turn.getWord(tokenIndex));
  if (prefix.start > 0 && prefix.end === prefix.start + 1 && isRangeWord(prefix.start)) return "end";
  if (turn.getWord(mention.start - 1) === "from" || (next?.start === mention.end + 1 && isRangeWord(mention.end)))
    return "start";
  return findLastRole(turn, prefix);
}

function findLastRole(turn: TokenizedTurn, { start, end }: Span): Role | undefined {
  for (let tokenIndex = end - 1; tokenIndex >= start; tokenIndex--) {
    if (ENDS(turn.words, tokenIndex) > 0) return "end";
    if (STARTS(turn.words, tokenIndex) > 0) return "start";
  }
  return undefined;
}

function hasSlotLabel(turn: TokenizedTurn, { start, end }: Span, { topic }: TargetSlot): boolean {
  return turn.words.slice(start, end).some((word) => topic.keywords.has(toSingular(word)));
}
