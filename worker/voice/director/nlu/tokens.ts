/** A word, a numeral or a symbol of a caller's turn. */
export interface Token {
  /** The normalized text: lowercase, without accents or apostrophes. "Don’t" becomes `dont`. */
  word: string;
  sourceText: string;
  /** The character offset in the source text. */
  offset: number;
  /** The punctuation and whitespace between this token and the previous one. */
  gap: string;
  followsPause: boolean;
}

/**
 * Unicode scripts without word separators. They produce one token per character, so that a phrase can match inside a
 * sentence.
 */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const LETTER = String.raw`(?:[a-z]|(?![\0-\x7f${UNSPACED}])[\p{L}\p{M}])`;
const NUMERAL = String.raw`\d+(?:(?:st|nd|rd|th)(?![a-z])|(?:[.,:/]\d+)*)`;
const TOKEN = new RegExp(`${NUMERAL}|${LETTER}+(?:['’]${LETTER}+)*|[${UNSPACED}@+#%$£€&]`, "giu");
const PAUSE = /[,.;:!?…—–\n。、]| - /;

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let end = 0;
  for (const { 0: sourceText, index: offset } of text.matchAll(TOKEN)) {
    const gap = text.slice(end, offset);
    end = offset + sourceText.length;
    tokens.push({
      word: normalizeWord(sourceText),
      sourceText,
      offset,
      gap,
      followsPause: gap !== " " && PAUSE.test(gap),
    });
  }
  return tokens;
}

export function tokenizeWords(text: string): string[] {
  return tokenize(text).map(({ word }) => word);
}

function normalizeWord(sourceText: string): string {
  const word = sourceText.toLowerCase();
  return /[^ -&(-~]/.test(word) ? word.normalize("NFD").replace(/[\u0300-\u036f]|['’]/g, "") : word;
}
