import { createWordSet } from "../lexicon.ts";
import type { TokenizedTurn } from "../tokenized-turn.ts";
import { isCommonWord } from "../word-lists.ts";
import { REPEATS } from "./digit-sequence.ts";

export interface Spelling {
  letters: string;
  end: number;
}

const NATO =
  createWordSet(`alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike november
  oscar papa quebec romeo sierra tango uniform victor whiskey whisky xray yankee zulu`);
/** The minimum number of consecutive NATO words in a spelling, since "Mike" and "Victor" are also names. */
const MIN_NATO_WORDS = 3;
const MAX_LETTERS = 64;

/** Parses two or more consecutive spelled letters: "S-H-A-Y", "double l", "b as in boy", "sierra hotel alpha". */
export function readSpelling(turn: TokenizedTurn, index: number): Spelling | undefined {
  let letters = "";
  let end = index;
  let hasPlainLetter = false;
  for (let letter = readLetter(turn, end); letter && letters.length < MAX_LETTERS; letter = readLetter(turn, end)) {
    hasPlainLetter ||= !NATO.has(turn.getWord(end));
    letters += letter.letters;
    end = letter.end;
  }
  const startsWithName = NATO.has(turn.getWord(index)) && !NATO.has(turn.getWord(index + 1));
  const hasExampleWord = letters.length === 1 && end > index + 2;
  const isLongEnough = hasExampleWord || letters.length >= (hasPlainLetter ? 2 : MIN_NATO_WORDS);
  return isLongEnough && !startsWithName ? { letters, end } : undefined;
}

function readLetter(turn: TokenizedTurn, from: number): Spelling | undefined {
  const index = turn.skipWord(from, "capital", "lowercase");
  const word = turn.getWord(index);
  const repeatCount = REPEATS.get(word);
  if (repeatCount && /^[a-z]$/.test(turn.getWord(index + 1)))
    return { letters: turn.getWord(index + 1).repeat(repeatCount), end: index + 2 };
  if (word === "x" && turn.getWord(index + 1) === "ray") return { letters: "x", end: index + 2 };
  if (NATO.has(word)) return { letters: word.charAt(0), end: index + 1 };
  if (!/^[a-z]$/.test(word)) return undefined;
  const exampleIndex =
    turn.getWord(index + 1) === "as" ? turn.skipWord(index + 2, "in") : turn.skipWord(index + 1, "for", "like");
  if (exampleIndex > index + 1 && turn.getWord(exampleIndex).startsWith(word))
    return { letters: word, end: exampleIndex + 1 };
  const startsSentence =
    word === "i" && turn.getJoinedWord(index + 1).length > 1 && isCommonWord(turn.getWord(index + 1));
  return startsSentence && turn.getWord(index + 1) !== "at" ? undefined : { letters: word, end: index + 1 };
}
