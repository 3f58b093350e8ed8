import { createWordSet } from "../lexicon.ts";
import type { TokenizedTurn } from "../tokenized-turn.ts";
import { CORRECTION_MARKERS } from "../word-lists.ts";
import { isNumberWord, isZeroWord, readCardinal, readSmallNumber } from "./cardinal.ts";

export interface DigitSequence {
  digits: string;
  end: number;
}

export const REPEATS = new Map(Object.entries({ double: 2, triple: 3, treble: 3, quadruple: 4 }));
const SEPARATORS = createWordSet("dash hyphen space then");

/** Parses dictated digits: "oh seven double four", "forty two seventeen", "eight hundred", "555-0123". */
export function readDigitSequence(
  turn: TokenizedTurn,
  index: number,
  { acrossPauses = true } = {},
): DigitSequence | undefined {
  if (isExclamation(turn, index)) return undefined;
  let digits = "";
  let end = index;
  for (let next = index; !turn.isClaimed(next); next = SEPARATORS.has(turn.getWord(end)) ? end + 1 : end) {
    const group = acrossPauses || next === index || turn.getJoinedWord(next) ? readDigitGroup(turn, next) : undefined;
    if (!group) break;
    digits += group.digits;
    end = group.end;
  }
  return digits === "" ? undefined : { digits, end };
}

/**
 * Whether `index` continues a digit sequence. Prevents a parser from retrying a rejected sequence at each of its
 * digits.
 */
export function isInsideDigitSequence(turn: TokenizedTurn, index: number): boolean {
  if (turn.getJoinedWord(index) === "" || turn.isClaimed(index - 1) || !readDigitGroup(turn, index)) return false;
  return readDigitGroup(turn, SEPARATORS.has(turn.getWord(index - 1)) ? index - 2 : index - 1) !== undefined;
}

export function readDigitGroup(turn: TokenizedTurn, index: number): DigitSequence | undefined {
  const word = turn.getWord(index);
  if (/^\d[\d.,]*$/.test(word) && !/^(?:hundred|thousand)$/.test(turn.getWord(index + 1))) {
    return { digits: word.replace(/\D/g, ""), end: index + 1 };
  }
  if (!turn.isEnglish) return undefined;
  if (isZeroWord(word))
    return word === "oh" && CORRECTION_MARKERS(turn.words, index + 1) ? undefined : { digits: "0", end: index + 1 };
  const repeatCount = REPEATS.get(word);
  if (repeatCount) {
    const repeated = REPEATS.has(turn.getWord(index + 1)) ? undefined : readDigitGroup(turn, index + 1);
    return (
      repeated && { digits: repeated.digits.charAt(0).repeat(repeatCount - 1) + repeated.digits, end: repeated.end }
    );
  }
  const small = readSmallNumber(turn, index);
  if (!small) return undefined;
  const scale = turn.getJoinedWord(small.end);
  if (scale !== "hundred" && scale !== "thousand") return { digits: String(small.value), end: small.end };
  // "Hundred" is parsed as "00" in "eight hundred five five five", and as part of a cardinal number in "eight hundred
  // and five".
  const after = readSmallNumber(turn, small.end + 1);
  const isZeros = after && after.value < 10 && isNumberWord(turn.getWord(after.end));
  const sum = isZeros
    ? { value: small.value * (scale === "hundred" ? 100 : 1000), end: small.end + 1 }
    : readCardinal(turn, index);
  return sum && { digits: String(sum.value), end: sum.end };
}

/**
 * Whether the "oh" at `index` is an interjection instead of a zero. True for "Oh, it's…" and "Oh, four one five", false
 * for "oh, seven, seven".
 */
function isExclamation(turn: TokenizedTurn, index: number): boolean {
  if (turn.getWord(index) !== "oh" && turn.getWord(index) !== "o") return false;
  if (!readDigitGroup(turn, index + 1)) return true;
  return (
    !turn.getJoinedWord(index + 1) && (turn.getJoinedWord(index + 2) !== "" || /^\d\d/.test(turn.getWord(index + 1)))
  );
}
