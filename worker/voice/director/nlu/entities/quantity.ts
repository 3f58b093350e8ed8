import { createPhraseSet, createWordSet, toSingular } from "../lexicon.ts";
import type { Span, TokenizedTurn } from "../tokenized-turn.ts";
import { getUnit, type Unit } from "../units.ts";
import { isCommonWord } from "../word-lists.ts";
import { isNumberWord } from "./cardinal.ts";

/** The noun and unit that follow a number. */
export interface Measure {
  /** The noun in singular form. */
  noun?: string;
  unit?: Unit;
  /** The token index after the noun. */
  end: number;
}

const MAX_ADJECTIVES = 2;
const PARTY_SUFFIXES = createPhraseSet("of us/them, in my/our/the party/group/family");
const NOT_A_UNIT = createWordSet("party group team amount price budget cost age");
const PRONOUN_BEFORE = createWordSet("the this that which another any every each no some only other either");
const PRONOUN_AFTER = createWordSet("with that which who near on in from where more of");

/** Parses the noun after a number, skipping adjectives: "three window seats". */
export function readMeasure(turn: TokenizedTurn, end: number): Measure {
  const suffixLength = turn.getJoinedWord(end) ? PARTY_SUFFIXES(turn.words, end) : 0;
  if (suffixLength > 0) return { unit: "people", end: end + suffixLength };
  let plural: Measure | undefined;
  for (let index = end; index <= end + MAX_ADJECTIVES && !plural; index++) {
    const word = turn.getJoinedWord(index);
    const isPrefixOfNext = /^[$£€]$/.test(word) && turn.getGap(index) !== "" && isNumberWord(turn.getWord(index + 1));
    if (word === "" || isPrefixOfNext || isNumberWord(word) || turn.isClaimed(index)) break;
    const isAdjective = word === "minor" || word === "family";
    const unit = NOT_A_UNIT.has(word) || isAdjective ? undefined : getUnit(word);
    if (unit) return { noun: toSingular(word), unit, end: turn.skipWord(index + 1, "old") };
    if (isCommonWord(word)) break;
    if (toSingular(word) !== word) plural = { noun: toSingular(word), end: index + 1 };
  }
  return plural ?? { end };
}

/** Whether the span is the pronoun "one", as in "that one" and "one with a view". */
export function isPronoun(turn: TokenizedTurn, { start, end }: Span): boolean {
  if (end !== start + 1 || turn.getWord(start) !== "one") return false;
  const before = turn.getJoinedWord(start) ? turn.getWord(start - 1) : "";
  if (before === "only" || (before === "the" && turn.getWord(start - 2) === "just")) return false;
  const followsAdjective = before !== "" && ["the", "a"].includes(turn.getWord(start - 2));
  const isQualified = PRONOUN_AFTER.has(turn.getJoinedWord(end)) && turn.getWord(end + 1) !== "total";
  return PRONOUN_BEFORE.has(before) || (followsAdjective && before !== "for" && before !== "of") || isQualified;
}

/** Whether the span is part of a name or a code, as in "Pier 17" and "A1". */
export function isPartOfName(turn: TokenizedTurn, { start, end }: Span): boolean {
  const before = turn.getWord(start - 1);
  if (before === "#" || (/^\p{L}$/u.test(before) && /^-?$/.test(turn.getGap(start)) && turn.isEnglish)) return true;
  if (/^[a-z]$/.test(turn.getWord(end)) && turn.getGap(end) === "") return true;
  const isMidSentence = start > 1 && turn.getJoinedWord(start - 1) !== "" && turn.getJoinedWord(start) !== "";
  return (
    turn.isEnglish &&
    isMidSentence &&
    turn.isCapitalized(start - 1) &&
    !isCommonWord(before) &&
    !turn.isClaimed(start - 1)
  );
}
