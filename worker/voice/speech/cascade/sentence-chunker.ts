/** Minimum length of the first chunk. A shorter one would finish playing before the next chunk's audio arrives. */
const MIN_FIRST_CHUNK_LENGTH = 20;
/** Maximum chunk length in characters, below the per-request limit of every TTS service. */
const MAX_CHUNK_LENGTH = 500;

/**
 * Matches a sentence end, except after an initial or a title, or before a lowercase word, as in "Dr. Lee" and "9 a.m.
 * today".
 */
const SENTENCE_END = /(?:(?<!\b(?:\p{Lu}|Dr|Mr|Mrs|Ms|Prof|Sr|Sra|St))\.|[!?…।])["'”’)]*\s+(?=[^\s\p{Ll}])|[。！？\n]/u;
const CLAUSE_END = /[,;:–—]\s|[、，]/u;

/**
 * Splits streamed text into chunks for TTS. The first chunk ends at a clause boundary, to reduce latency; the rest end
 * at sentence boundaries, for better prosody. The chunks concatenate to the input.
 */
export class SentenceChunker {
  #buffer = "";
  #isFirstChunk = true;

  /** Appends `text` and returns the chunks that it completes. */
  push(text: string): string[] {
    this.#buffer += text;
    const chunks: string[] = [];
    for (let splitIndex = this.#findSplitIndex(); splitIndex; splitIndex = this.#findSplitIndex()) {
      const chunk = this.#buffer.slice(0, splitIndex);
      chunks.push(chunk);
      this.#buffer = this.#buffer.slice(splitIndex);
      if (chunk.trim()) this.#isFirstChunk = false;
    }
    return chunks;
  }

  end(): string[] {
    return this.#buffer ? [this.#buffer] : [];
  }

  #findSplitIndex(): number | undefined {
    const text = this.#buffer.slice(0, MAX_CHUNK_LENGTH);
    const clauseEnd = this.#isFirstChunk
      ? findMatchEnd(CLAUSE_END, text, MIN_FIRST_CHUNK_LENGTH)
      : Number.POSITIVE_INFINITY;
    const splitIndex = Math.min(findMatchEnd(SENTENCE_END, text, 0), clauseEnd);
    if (Number.isFinite(splitIndex)) return splitIndex;
    return text.length < MAX_CHUNK_LENGTH ? undefined : text.lastIndexOf(" ") + 1 || MAX_CHUNK_LENGTH;
  }
}

/** Splits a complete `line` only if it exceeds `MAX_CHUNK_LENGTH`, since chunking it does not reduce latency. */
export function splitForTts(line: string): string[] {
  const chunker = new SentenceChunker();
  return line.length <= MAX_CHUNK_LENGTH ? [line] : [...chunker.push(line), ...chunker.end()];
}

function findMatchEnd(pattern: RegExp, text: string, startIndex: number): number {
  const match = pattern.exec(text.slice(startIndex));
  return match ? startIndex + match.index + match[0].length : Number.POSITIVE_INFINITY;
}
