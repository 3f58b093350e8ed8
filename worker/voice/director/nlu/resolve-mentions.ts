import type { Json } from "../../../graph/json.ts";
import { isSameValue } from "../../../graph/value.ts";
import { createPhraseSet, createWordSet } from "./lexicon.ts";
import type { NegationScopes } from "./negation.ts";
import type { Span, TokenizedTurn } from "./tokenized-turn.ts";
import { CORRECTION_MARKERS, STOP_WORDS } from "./word-lists.ts";

/**
 * A span that may be a variable's value. A mention without a `value` cannot be selected, but still conflicts with
 * others.
 */
export interface Mention extends Span {
  value: Json | undefined;
  /** True if a model with more context might parse the value differently. */
  isLowConfidence?: boolean;
  /** True if the span identifies its variable, as in "four people". */
  isLabeled?: boolean;
  /** The selection priority. Only the mentions with the highest `rank` are candidates. */
  rank?: number;
  /** Other spans that contributed to the value, such as "morning" in "Tuesday morning, say nine". */
  supportingSpans?: Span[];
}

export interface ExtractedValue extends Pick<Mention, "isLowConfidence" | "isLabeled"> {
  value: Json;
  /** The token spans that the value covers. */
  spans: Span[];
}

const MAX_CORRECTION_WORDS = 8;
const RETRACTIONS = createPhraseSet("no, nope, wait, scratch/strike/forget that, i mean, never mind, actually no/not");
const BOUND_WORDS =
  createWordSet(`than over under above below before after between least most either or almost nearly every following
  few several`);
const APPROXIMATION_PREFIXES = createPhraseSet("up to, couple of");
const NON_ALTERNATIVE_WORDS = createWordSet("so thereabouts rather actually no");

/**
 * Resolves `mentions` to one value. Returns undefined if it is negated, hedged or retracted, or if two candidates
 * conflict.
 */
export function resolveMentions(
  turn: TokenizedTurn,
  negationScopes: NegationScopes,
  mentions: Mention[],
): ExtractedValue | undefined {
  const spans: Span[] = [];
  let candidates: Mention[] = [];
  for (const mention of mentions.filter((candidate) => !negationScopes.isNegated(candidate))) {
    const last = candidates.at(-1);
    if (last && isSelfCorrection(turn, { start: last.end, end: mention.start })) {
      spans.push({ start: last.start, end: mention.start });
      candidates.pop();
      candidates.push({ ...mention, rank: last.rank, isLabeled: last.isLabeled || mention.isLabeled });
    } else {
      candidates.push(mention);
    }
  }
  const maxRank = Math.max(...candidates.map(({ rank = 0 }) => rank));
  candidates = candidates.filter(({ rank = 0 }) => rank === maxRank);
  const selected = candidates.at(-1);
  if (selected?.value === undefined || candidates.some(({ value }) => !isSameValue(value, selected.value)))
    return undefined;
  if (negationScopes.isHedged(selected) || isOpenEnded(turn, selected) || isRetracted(turn, selected)) return undefined;
  const { value, isLowConfidence, isLabeled } = selected;
  return { value, isLowConfidence, isLabeled, spans: [...spans, ...candidates, ...(selected.supportingSpans ?? [])] };
}

/** Whether the span between two values marks the second as a correction of the first: "Tuesday, no, Wednesday". */
export function isSelfCorrection(turn: TokenizedTurn, { start, end }: Span): boolean {
  if (end - start > MAX_CORRECTION_WORDS) return false;
  let hasMarker = false;
  for (let index = start; index < end;) {
    const length = CORRECTION_MARKERS(turn.words, index);
    const word = turn.getWord(index);
    if (length === 0 && (word === "and" || !(STOP_WORDS.has(word) || turn.isClaimed(index)))) return false;
    hasMarker ||= length > 0;
    index += length || 1;
  }
  return hasMarker;
}

/** Whether the span is a bound or one of several alternatives: "over 18", "after three", "Tuesday or later". */
function isOpenEnded(turn: TokenizedTurn, { start, end }: Span): boolean {
  const before = turn.getWord(start - 1) === "the" || turn.getWord(start - 1) === "on" ? start - 2 : start - 1;
  const endsRange = turn.getGap(start) === "-" && /^\d+$/.test(turn.getWord(start - 1));
  if (endsRange || APPROXIMATION_PREFIXES(turn.words, start - 2) > 0) return true;
  if (turn.getJoinedWord(start) !== "" && BOUND_WORDS.has(turn.getWord(before))) return true;
  return turn.getWord(end) === "or" && !NON_ALTERNATIVE_WORDS.has(turn.getWord(end + 1));
}

/** Whether the value is retracted without a usable replacement: "Tuesday, no, wait", "3 June 1984, sorry, 1985". */
function isRetracted(turn: TokenizedTurn, { end }: Span): boolean {
  const index = turn.skipWord(end, "oh");
  const getMarkerLength = (position: number): number =>
    RETRACTIONS(turn.words, position) || CORRECTION_MARKERS(turn.words, position);
  let next = index;
  while (getMarkerLength(next) > 0) next += getMarkerLength(next);
  if (next === index || turn.isClaimed(index) || turn.isClaimed(turn.skipWord(next, "at", "on"))) return false;
  if (RETRACTIONS(turn.words, index) === 0) return /^\d/.test(turn.getWord(next)) && next === turn.length - 1;
  const isDeterminer =
    next === index + 1 && /^\D/.test(turn.getJoinedWord(next)) && !STOP_WORDS.has(turn.getWord(next));
  return !isDeterminer;
}
