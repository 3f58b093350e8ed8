import type { PhraseSet } from "./lexicon.ts";
import { type Token, tokenize } from "./tokens.ts";
import { HESITATIONS } from "./word-lists.ts";

/** A token range from `start` (inclusive) to `end` (exclusive). */
export interface Span {
  start: number;
  end: number;
}

const YES_NO_INTERJECTIONS = new Map(
  Object.entries({ "uh-huh": "yes", "uh huh": "yes", "mm-hmm": "yes", "mm hmm": "yes", "uh-uh": "no", "nuh-uh": "no" }),
);

/** A tokenized utterance without hesitations. An out-of-range index returns an empty string. */
export class TokenizedTurn {
  readonly text: string;
  readonly tokens: Token[];
  readonly words: string[];
  readonly isEnglish: boolean;
  /**
   * Flags the tokens that an extractor has consumed, so that the "three" of "at three" is not also parsed as a number.
   */
  readonly #claimed: Uint8Array;

  constructor(text: string, isEnglish: boolean) {
    this.text = text;
    this.isEnglish = isEnglish;
    this.tokens = isEnglish
      ? removeHesitations(normalizeInterjection(tokenize(text))).map(stripContractedVerb)
      : tokenize(text);
    this.words = this.tokens.map(({ word }) => word);
    this.#claimed = new Uint8Array(this.words.length);
  }

  get length(): number {
    return this.words.length;
  }

  getWord(index: number): string {
    return this.words[index] ?? "";
  }

  /** Returns the word at `index`, or an empty string if a pause precedes it. */
  getJoinedWord(index: number): string {
    return this.tokens[index]?.followsPause ? "" : this.getWord(index);
  }

  getGap(index: number): string {
    return this.tokens[index]?.gap ?? "";
  }

  /** Returns `index + 1` if the word at `index` is one of `words`, otherwise `index`. */
  skipWord(index: number, ...words: string[]): number {
    return words.includes(this.getWord(index)) ? index + 1 : index;
  }

  isCapitalized(index: number): boolean {
    return /^\p{Lu}/u.test(this.tokens[index]?.sourceText ?? "");
  }

  getSourceText({ start, end }: Span): string {
    const last = this.tokens[end - 1];
    return last && start < end ? this.text.slice(this.tokens[start]?.offset, last.offset + last.sourceText.length) : "";
  }

  hasPhrase(phrases: PhraseSet, { start, end }: Span = { start: 0, end: this.length }): boolean {
    for (let index = start; index < end; index++) if (phrases(this.words, index) > 0) return true;
    return false;
  }

  claimSpans(spans: Span[]): void {
    for (const { start, end } of spans) this.#claimed.fill(1, start, end);
  }

  isClaimed(index: number): boolean {
    return this.#claimed[index] === 1;
  }

  /** Calls `parseAt` at each unclaimed token from left to right, and returns the non-overlapping matches. */
  scanTokens<Match extends { end: number }>(parseAt: (index: number) => Match | undefined): (Match & Span)[] {
    const matches: (Match & Span)[] = [];
    for (let index = 0; index < this.length;) {
      const match = this.isClaimed(index) ? undefined : parseAt(index);
      if (match) matches.push({ start: index, ...match });
      index = Math.max(index + 1, match?.end ?? 0);
    }
    return matches;
  }

  findPhrases(phrases: PhraseSet): Span[] {
    return this.scanTokens((index) => {
      const length = phrases(this.words, index);
      return length > 0 ? { end: index + length } : undefined;
    });
  }
}

/** Maps a leading "uh-huh" to "yes" and "uh-uh" to "no", before their parts are removed as hesitations. */
function normalizeInterjection(tokens: Token[]): Token[] {
  const [first, second] = tokens;
  const word = first && second && YES_NO_INTERJECTIONS.get(first.word + second.gap + second.word);
  return word ? [{ ...first, word }, ...tokens.slice(2)] : tokens;
}

/** Strips the contracted "is" from a day: "Friday’s fine" becomes "Friday fine". */
function stripContractedVerb(token: Token, index: number, tokens: Token[]): Token {
  const precedesApproval = /^(?:good|fine|great|perfect|ok|okay|best|better)$/.test(tokens[index + 1]?.word ?? "");
  return precedesApproval && /(?:day|morrow)['’]s$/i.test(token.sourceText)
    ? { ...token, word: token.word.slice(0, -1) }
    : token;
}

/**
 * Removes hesitations with their commas, so that "forty, um, two" is one number. A hesitation inside an email address
 * is retained.
 */
function removeHesitations(tokens: Token[]): Token[] {
  const result: Token[] = [];
  let gapBefore: string | undefined;
  for (const [index, token] of tokens.entries()) {
    const isSeparateWord = (index === 0 || /\s/.test(token.gap)) && /\s/.test(tokens[index + 1]?.gap ?? " ");
    if (isSeparateWord && HESITATIONS.has(token.word) && !/^[A-Z]{2,}$/.test(token.sourceText)) {
      gapBefore ??= token.gap;
      continue;
    }
    const isMidPhrase = gapBefore !== undefined && !/[.!?]\s/.test(gapBefore) && !requiresPause(result.at(-1));
    result.push(isMidPhrase ? { ...token, gap: " ", followsPause: false } : token);
    gapBefore = undefined;
  }
  return result;
}

/** Whether the pause after `token` must be retained. True for "no", which would otherwise negate the next word. */
function requiresPause(token: Token | undefined): boolean {
  return token?.word === "no";
}
