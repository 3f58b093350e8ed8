import type { Json } from "../../../../graph/json.ts";
import { createPhraseSet, createWordSet } from "../lexicon.ts";
import type { TokenizedTurn } from "../tokenized-turn.ts";
import { DOMAIN_STOP_WORDS, isCommonWord, STOP_WORDS } from "../word-lists.ts";
import { isNumberWord } from "./cardinal.ts";
import { readSpelling } from "./letters.ts";

interface NameTokens {
  words: string[];
  end: number;
}

const SPELLING_PREFIXES = createPhraseSet(
  `spelled/spelt, thats/its, thats/its spelled/spelt, that/it is spelled/spelt, that is`,
);
/** Common words that are also names. */
export const NAME_HOMOGRAPHS = createWordSet("will may hope love best good do an so he");
const DEPARTMENT_WORDS = createWordSet("service support billing sales reception");
export const PARTICLES = createWordSet("van von der den de del la di da bin al");
export const MAX_NAME_WORDS = 5;

export function readNameWords(turn: TokenizedTurn, start: number, isIntroduced: boolean): NameTokens {
  const words: string[] = [];
  let end = start;
  while (words.length <= MAX_NAME_WORDS && isNameWord(turn, end, start, isIntroduced)) {
    const sourceText = turn.getSourceText({ start: end, end: end + 1 });
    const word = end > start && PARTICLES.has(sourceText) ? sourceText : capitalizeName(sourceText);
    words.push(turn.getGap(end) === "-" && end > start ? `${words.pop()}-${word}` : word);
    end++;
  }
  return { words, end };
}

export function isNameWord(turn: TokenizedTurn, index: number, start: number, isIntroduced: boolean): boolean {
  const word = turn.getWord(index);
  const followsInitial = turn.getWord(index - 1).length === 1;
  if (index > start && !turn.getJoinedWord(index) && !followsInitial) return false;
  if (!/^\p{L}/u.test(word) || isNumberWord(word) || DEPARTMENT_WORDS.has(word) || readSpelling(turn, index))
    return false;
  if (turn.isClaimed(index)) return false;
  const isSurname =
    index > start && turn.isCapitalized(index) && turn.isCapitalized(start) && turn.getJoinedWord(index + 1) === "";
  if (isSurname && !/^(?:i|please|thanks|here|speaking)$/.test(word)) return true;
  if (DOMAIN_STOP_WORDS.has(word)) return false;
  if (!isCommonWord(word))
    return isIntroduced || turn.isCapitalized(index) || !/^.{3,}(?:ing|ested|used)$/.test(word) || index > start;
  if (index > start || !NAME_HOMOGRAPHS.has(word)) return false;
  const next = turn.getJoinedWord(index + 1);
  return /^(?:will|may|hope)$/.test(word)
    ? next === "" || !isCommonWord(next)
    : (isIntroduced || (next !== "" && turn.isCapitalized(index + 1))) && !STOP_WORDS.has(next);
}

/**
 * Applies spelled-out words to `spoken`. Each replaces the matching word, or is added as a new word if none matches.
 */
export function applySpellings(turn: TokenizedTurn, spoken: NameTokens): NameTokens {
  let { words, end } = spoken;
  while (words.length <= MAX_NAME_WORDS) {
    const spelling = readSpelling(turn, turn.skipWord(end + SPELLING_PREFIXES(turn.words, end), "space"));
    if (!spelling) break;
    end = spelling.end;
    const word = capitalizeName(spelling.letters);
    const spellsAll = words.join("").toLowerCase().replace(/\P{L}/gu, "") === spelling.letters;
    if (!spellsAll) words = replaceMostSimilar(words, word) ?? [...words, word];
    const isSpelledNext = readSpelling(turn, end + 1) !== undefined;
    const after = turn.getJoinedWord(end) || isSpelledNext ? readNameWords(turn, end, false) : { words: [], end };
    words = [...words, ...after.words];
    end = after.end;
  }
  return { words, end };
}

/** Applies a one-word correction to `previous`: "No, Shayne" changes "Shane Smith" to "Shayne Smith". */
export function applyNameCorrection(words: string[], previous: Json | undefined): string[] {
  const [soleWord] = words;
  const corrected =
    soleWord && words.length === 1 && typeof previous === "string"
      ? replaceMostSimilar(previous.split(" "), soleWord)
      : undefined;
  return corrected ?? words;
}

function replaceMostSimilar(words: string[], word: string): string[] | undefined {
  const similarities = words.map((other) => {
    const [left, right] = [new Set(other.toLowerCase()), new Set(word.toLowerCase())];
    return [...left].filter((letter) => right.has(letter)).length / Math.max(left.size, right.size);
  });
  const maxSimilarity = Math.max(...similarities);
  return maxSimilarity >= 0.5 ? words.with(similarities.lastIndexOf(maxSimilarity), word) : undefined;
}

/** Capitalizes a lowercase word such as "o'brien". A mixed-case word such as "McDonald" is unchanged. */
function capitalizeName(word: string): string {
  return word === word.toLowerCase() ? word.replace(/^\p{L}(?:['’]\p{L})?/u, (start) => start.toUpperCase()) : word;
}
