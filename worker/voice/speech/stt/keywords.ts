import { Buffer } from "node:buffer";

/** Maximum number of keywords that Deepgram accepts. */
const MAX_KEYWORD_COUNT = 100;
/**
 * Maximum total keyword size. Deepgram accepts 500 tokens; its tokenizer is not public, so this assumes 2 bytes per
 * token.
 */
const MAX_TOTAL_BYTES = 1_000;

/**
 * Returns the leading `keywords` that fit every vendor's limits, without duplicates. Angle brackets and line breaks
 * become spaces, because OpenAI rejects them.
 */
export function limitKeywords(keywords: readonly string[] = [], maxTotalBytes = MAX_TOTAL_BYTES): string[] {
  const accepted = new Map<string, string>();
  let remainingBytes = maxTotalBytes;
  for (const keyword of keywords) {
    const term = keyword.replace(/[<>\s\p{Cc}]+/gu, " ").trim();
    const byteCount = Buffer.byteLength(term) + 1;
    if (!term || byteCount > remainingBytes || accepted.has(term.toLowerCase())) continue;
    accepted.set(term.toLowerCase(), term);
    remainingBytes -= byteCount;
    if (accepted.size === MAX_KEYWORD_COUNT) break;
  }
  return [...accepted.values()];
}

export function areKeywordsEqual(first: readonly string[], second: readonly string[]): boolean {
  return first.length === second.length && first.every((keyword, index) => keyword === second[index]);
}
