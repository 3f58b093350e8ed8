import { createWordSet } from "./lexicon.ts";
import type { Span } from "./tokenized-turn.ts";
import { type Token, tokenize, tokenizeWords } from "./tokens.ts";
import { NEGATORS } from "./word-lists.ts";

const ARTICLES = createWordSet("a an the");

/** Returns the longest of `phrases` that occurs in `text` as whole words and is not negated. Case-insensitive. */
export function findPhrase(text: string, phrases: string[]): string | undefined {
  const tokens = tokenize(text);
  const findSpans = createPhraseLocator(tokens);
  const matches = phrases.filter((phrase) =>
    findSpans(tokenizeWords(phrase)).some(({ start }) => !followsNegator(tokens, start)),
  );
  return matches.sort((left, right) => right.length - left.length)[0];
}

/** Indexes `tokens` by word, so that a phrase lookup visits only the occurrences of its first word. */
export function createPhraseLocator(tokens: Pick<Token, "word">[]): (words: string[]) => Span[] {
  const indexesByWord = Map.groupBy(tokens.keys(), (tokenIndex) => tokens[tokenIndex]?.word);
  return (words) =>
    (indexesByWord.get(words[0]) ?? [])
      .filter((start) => words.every((word, index) => tokens[start + index]?.word === word))
      .map((start) => ({ start, end: start + words.length }));
}

/** Whether "not", "no", "never" or "n't" precedes `start`, separated only by a few `transparentWords`. */
export function followsNegator(
  tokens: Token[],
  start: number,
  transparentWords: ReadonlySet<string> = ARTICLES,
): boolean {
  for (let tokenIndex = start; tokenIndex > Math.max(0, start - 6) && !tokens[tokenIndex]?.followsPause; tokenIndex--) {
    const word = tokens[tokenIndex - 1]?.word ?? "";
    if (NEGATORS.has(word)) return true;
    if (word === "no") return tokens.slice(tokenIndex, start).every((token) => ARTICLES.has(token.word));
    if (!transparentWords.has(word)) return false;
  }
  return false;
}
