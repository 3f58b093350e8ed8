import type { Transcript } from "./types.ts";

/** The silence between the end of speech and `flush`. */
const PAUSE_BEFORE_FLUSH_MS = 140;
/**
 * Word delay estimate before the first sample. An overestimate only defers the transcript until the `completed` event.
 */
const INITIAL_WORD_DELAY_MS = 600;
const MIN_WORD_DELAY_MS = 200;
const WORD_DELAY_MARGIN_MS = 40;
const WORD_DELAY_SAMPLE_COUNT = 8;

/** The audio between two commits, which OpenAI calls an item. Positions are in ms of its utterance's audio. */
export interface Segment {
  text: string;
  readonly startMs: number;
  /** End position, set when the segment is committed. */
  endMs?: number;
  /** Duration of audio sent when the last delta arrived. */
  lastDeltaAtMs?: number;
  isCompleted: boolean;
}

/** Estimates how long after a word's end its delta arrives: the longest recent delay, plus a margin. */
export class WordDelayEstimator {
  #samplesMs: number[] = [];

  get delayMs(): number {
    if (!this.#samplesMs.length) return INITIAL_WORD_DELAY_MS;
    return Math.max(MIN_WORD_DELAY_MS, ...this.#samplesMs) + WORD_DELAY_MARGIN_MS;
  }

  addSample(delayMs: number): void {
    this.#samplesMs = [...this.#samplesMs, delayMs].slice(-WORD_DELAY_SAMPLE_COUNT);
  }
}

/**
 * The transcript of one utterance at OpenAI. Deltas carry no audio position, so `transcribedMs` is an estimate until
 * a segment is completed. It advances only on an event, and never with time alone.
 */
export class OpenAiTranscript {
  readonly #wordDelay: WordDelayEstimator;
  readonly #committedSegments: Segment[] = [];
  #openSegment: Segment = { text: "", startMs: 0, isCompleted: false };
  #sentMs = 0;
  #transcribedMs = 0;

  constructor(wordDelay: WordDelayEstimator) {
    this.#wordDelay = wordDelay;
  }

  get openSegment(): Segment {
    return this.#openSegment;
  }

  get uncommittedMs(): number {
    return this.#sentMs - this.#openSegment.startMs;
  }

  get hasPendingCommit(): boolean {
    return this.#committedSegments.some(({ isCompleted }) => !isCompleted);
  }

  hasSegment(segment: Segment): boolean {
    return segment === this.#openSegment || this.#committedSegments.includes(segment);
  }

  addAudio(durationMs: number): void {
    this.#sentMs += durationMs;
  }

  /** Ends the open segment, and returns it. */
  commitSegment(): Segment {
    const segment = this.#openSegment;
    segment.endMs = this.#sentMs;
    this.#committedSegments.push(segment);
    this.#openSegment = { text: "", startMs: this.#sentMs, isCompleted: false };
    return segment;
  }

  appendDelta(segment: Segment, delta: string): Transcript {
    segment.text += delta;
    segment.lastDeltaAtMs = this.#sentMs;
    // More deltas may follow, so only `completeSegment` moves past the end of the speech.
    const speechEndMs = (segment.endMs ?? Number.POSITIVE_INFINITY) - PAUSE_BEFORE_FLUSH_MS;
    return this.#advanceTo(Math.min(this.#sentMs - this.#wordDelay.delayMs, speechEndMs));
  }

  completeSegment(segment: Segment, text: string | undefined): Transcript {
    if (text?.trim()) segment.text = text;
    segment.isCompleted = true;
    const { lastDeltaAtMs = Number.NEGATIVE_INFINITY, endMs = 0 } = segment;
    // If the last delta preceded the commit, non-speech audio probably followed the words, so the delay cannot be
    // measured.
    if (lastDeltaAtMs >= endMs) this.#wordDelay.addSample(lastDeltaAtMs - endMs + PAUSE_BEFORE_FLUSH_MS);
    // Segments can complete out of order.
    const firstIncomplete = this.#committedSegments.find(({ isCompleted }) => !isCompleted) ?? this.#openSegment;
    return this.#advanceTo(firstIncomplete.startMs);
  }

  #advanceTo(positionMs: number): Transcript {
    this.#transcribedMs = Math.max(this.#transcribedMs, Math.round(positionMs));
    const texts = [...this.#committedSegments, this.#openSegment].map(({ text }) => text.trim());
    return { text: texts.filter(Boolean).join(" "), transcribedMs: this.#transcribedMs };
  }
}
