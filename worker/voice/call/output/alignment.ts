import { decodeToPcm } from "../../audio/codec.ts";
import { type AudioFormat, getBytesPerMs } from "../../audio/format.ts";

/** Radius around an estimated boundary that is searched for the lowest-energy window. */
const SEARCH_RADIUS_MS = 400;
const WINDOW_MS = 40;
const HOP_MS = 20;

/**
 * Matches a clause boundary. Requires whitespace after Latin punctuation, which excludes numbers such as "3.50" and
 * "10:30".
 */
const CLAUSE_BOUNDARY = /[.!?…,;:–—।]["'”’)]*\s+(?=\S)|[。！？、，](?=\S)/gu;
/** A question that is attached to a statement by punctuation: "It costs ten dollars, do you agree?" */
const ATTACHED_QUESTION =
  /(?<=[,;:–—]\s+)(?:(?:so|and|but)\s+)?(?:do|does|did|is|are|was|shall|should|may|can|could|will|would|have|ok|okay|right)\b[^,;:–—]*\?\s*$/i;

/** A line's text and audio. Providers return no word timings, so positions are estimated from an even speaking rate. */
export interface SynthesizedLine {
  text: string;
  audio: Uint8Array;
  format: AudioFormat;
}

/** Returns the whole words within the first `fraction` of `text`. */
export function truncateToWords(text: string, fraction: number): string {
  const end = Math.floor(text.length * fraction);
  const segments = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)];
  const last = segments.findLast(({ index, segment }) => index + segment.length <= end);
  return last ? text.slice(0, last.index + last.segment.length).trim() : "";
}

/** Returns the start of the clause that was playing at `positionMs`. */
export function findClauseStartMs(line: SynthesizedLine, positionMs: number): number {
  const indexes = [...line.text.matchAll(CLAUSE_BOUNDARY)].map((match) => match.index + match[0].length);
  for (const index of indexes.toReversed()) {
    if (estimatePositionMs(line, index) - SEARCH_RADIUS_MS > positionMs) continue;
    const startMs = findBoundaryMs(line, index);
    if (startMs <= positionMs) return startMs;
  }
  return 0;
}

/** Returns the start of the last sentence, or of the question that ends it. */
export function findQuestionStartMs(line: SynthesizedLine): number {
  const sentences = [...new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(line.text)];
  const { index = 0, segment = "" } = sentences.at(-1) ?? {};
  const start = index + (ATTACHED_QUESTION.exec(segment)?.index ?? 0);
  return start && findBoundaryMs(line, start);
}

function estimatePositionMs({ text, audio, format }: SynthesizedLine, index: number): number {
  return (audio.length / getBytesPerMs(format)) * (index / text.length);
}

/**
 * Returns the pause nearest to the estimated position of the character at `index`, so that audio is not split mid-word.
 */
function findBoundaryMs(line: SynthesizedLine, index: number): number {
  const { audio, format } = line;
  const rate = getBytesPerMs(format);
  const estimateMs = Math.round(estimatePositionMs(line, index) / HOP_MS) * HOP_MS;
  const lastMs = Math.min(estimateMs + SEARCH_RADIUS_MS, audio.length / rate - WINDOW_MS);
  let best = { positionMs: Math.min(estimateMs, Math.floor(audio.length / rate)), cost: Number.POSITIVE_INFINITY };
  for (let positionMs = Math.max(0, estimateMs - SEARCH_RADIUS_MS); positionMs <= lastMs; positionMs += HOP_MS) {
    const samples = decodeToPcm(audio.subarray(positionMs * rate, (positionMs + WINDOW_MS) * rate), format.encoding);
    const level = samples.reduce((sum, sample) => sum + Math.abs(sample), 0) / samples.length;
    const cost = (level + 1) * (1 + Math.abs(positionMs - estimateMs) / SEARCH_RADIUS_MS);
    if (cost < best.cost) best = { positionMs, cost };
  }
  return best.positionMs;
}
