import { type Alignment, compareBlocks, compareSpan, type InputWindow, isMissing } from "./alignment.ts";
import { findAlignments, VERIFICATION_LENGTH } from "./alignment-search.ts";
import { SAMPLES_PER_MS } from "./dsp.ts";
import { createBandPassFilter, findLandmarks, LANDMARK_RADIUS } from "./fingerprint.ts";

const HISTORY_LENGTH = 4000 * SAMPLES_PER_MS;
/** Correlation between a track and the latest input at which the alignment search is skipped. */
const LOCKED_CORRELATION = 0.95;
/** Minimum block score to confirm a track, over its last `CONFIRMATION_LENGTH` samples or the whole clip. */
const MIN_CONFIRMATION_SCORE = 0.87;
const CONFIRMATION_LENGTH = 300 * SAMPLES_PER_MS;
/** Number of samples after which an unconfirmed track is discarded as a false positive. */
const CONFIRMATION_TIMEOUT = 400 * SAMPLES_PER_MS;
const MIN_WORD_SCORE = 0.6;
const MAX_MISSING_MS = 60;
/** Margin by which another track's correlation over the same span must be higher for a word to be discarded. */
const COMPETING_TRACK_MARGIN = 0.03;
/** Fraction of the input energy below which a word is masked and cannot be verified independently. */
const MASKED_ENERGY_RATIO = 0.1;

export interface RecognizedWord {
  word: string;
  /** End time, as an offset into the input stream. */
  endMs: number;
}

interface Track extends Alignment {
  gain: number;
  foundAt: number;
  isConfirmed: boolean;
  nextWordIndex: number;
  /** Whether the last word evaluated was in the input. */
  isPlaying: boolean;
}

/** Finds registered clips in a stream by waveform alignment, and returns each word once its audio has arrived. */
export class ClipRecognizer {
  /** End of the last frame inside a word of a recognized clip. */
  lastSpeechMs = 0;
  readonly #filter = createBandPassFilter();
  readonly #buffer = new Float32Array(2 * HISTORY_LENGTH);
  readonly #input: InputWindow = { signal: this.#buffer.subarray(0, 0), start: 0 };
  #tracks: Track[] = [];
  #lastWord = { end: 0, clipOffset: -Infinity, index: 0 };

  /** Whether the input is inside a recognized clip, its pauses included. */
  get isInsideClip(): boolean {
    return this.#tracks.some((track) => track.isConfirmed && track.isPlaying);
  }

  get #position(): number {
    return this.#input.start + this.#input.signal.length;
  }

  pushFrame(frame: Int16Array, shouldSearch: boolean): RecognizedWord[] {
    this.#appendFrame(frame);
    if (shouldSearch) this.#searchTracks(frame.length);
    const position = this.#position;
    const words: RecognizedWord[] = [];
    for (const track of this.#tracks) {
      track.isConfirmed ||= this.#canConfirm(track);
      if (!track.isConfirmed) continue;
      words.push(...this.#takeWords(track));
      if (this.#isInsideWord(track, position - frame.length)) this.lastSpeechMs = position / SAMPLES_PER_MS;
    }
    // Retains a track for one frame after its clip ends, so that it covers the frame with the clip's last samples.
    this.#tracks = this.#tracks.filter(
      ({ clip, offset, isConfirmed, foundAt }) =>
        position <= offset + clip.signal.length + frame.length &&
        (isConfirmed || position < foundAt + CONFIRMATION_TIMEOUT),
    );
    return words;
  }

  /** Ends the stream. Returns the words that are missing only trailing silence. */
  flush(): RecognizedWord[] {
    const tracks = this.#tracks.filter((track) => track.isConfirmed || this.#canConfirm(track));
    return tracks.flatMap((track) => this.#takeWords(track, true));
  }

  #appendFrame(frame: Int16Array): void {
    let { length } = this.#input.signal;
    if (length + frame.length > this.#buffer.length) {
      this.#buffer.copyWithin(0, length - HISTORY_LENGTH, length);
      this.#input.start += length - HISTORY_LENGTH;
      length = HISTORY_LENGTH;
    }
    this.#buffer.set(this.#filter(frame), length);
    this.#input.signal = this.#buffer.subarray(0, length + frame.length);
  }

  #searchTracks(frameLength: number): void {
    const input = this.#input;
    const position = this.#position;
    const end = input.signal.length - LANDMARK_RADIUS;
    const isLocked = (track: Track) =>
      compareSpan(input, track, position - VERIFICATION_LENGTH, position).correlation >= LOCKED_CORRELATION;
    for (const landmark of findLandmarks(input.signal, end - frameLength, end)) {
      if (this.#tracks.some((track) => track.isConfirmed && isLocked(track))) return;
      for (const { clip, offset, gain } of findAlignments(input, landmark)) {
        const existingTrack = this.#tracks.find((track) => track.clip === clip && Math.abs(track.offset - offset) <= 2);
        if (existingTrack) existingTrack.foundAt = position;
        else {
          const progress = { isConfirmed: false, nextWordIndex: 0, isPlaying: true };
          this.#tracks.push({ clip, offset, gain, foundAt: position, ...progress });
        }
      }
    }
  }

  #canConfirm(track: Track): boolean {
    const end = Math.min(this.#position, track.offset + track.clip.signal.length);
    const start = Math.max(track.offset, end - CONFIRMATION_LENGTH);
    const firstWordEnd = track.offset + (track.clip.words[0]?.end ?? track.clip.signal.length);
    if (end - start < CONFIRMATION_LENGTH && end < firstWordEnd) return false;
    const { score } = compareBlocks(this.#input, track, start, end);
    return score >= MIN_CONFIRMATION_SCORE && !this.#hasBetterTrack(track, start, end);
  }

  #takeWords(track: Track, isFinal = false): RecognizedWord[] {
    const words: RecognizedWord[] = [];
    for (; track.nextWordIndex < track.clip.words.length; track.nextWordIndex++) {
      const next = track.clip.words[track.nextWordIndex]!;
      const [start, end] = [track.offset + next.start, track.offset + next.end];
      if ((isFinal ? start : end - 1) >= this.#position) break;
      track.isPlaying = this.#isWordPresent(track, start, end);
      if (!track.isPlaying || this.#isDuplicate(track, (start + end) / 2)) continue;
      this.#lastWord = { end: Math.min(end, this.#position), clipOffset: track.offset, index: track.nextWordIndex };
      const endMs = this.#lastWord.end / SAMPLES_PER_MS;
      this.lastSpeechMs = Math.max(this.lastSpeechMs, endMs);
      words.push({ word: next.word, endMs });
    }
    return words;
  }

  /**
   * Detects a word already emitted by another track. Clips with a common audio prefix have the same first words but
   * different estimated timings.
   */
  #isDuplicate({ offset, nextWordIndex }: Track, midpoint: number): boolean {
    const { end, clipOffset, index } = this.#lastWord;
    return Math.abs(offset - clipOffset) <= 2 ? nextWordIndex <= index : midpoint < end;
  }

  #isWordPresent(track: Track, start: number, end: number): boolean {
    const { score, missingMs } = compareBlocks(this.#input, track, start, end, track.gain);
    if (missingMs > Math.min(MAX_MISSING_MS, (end - start) / SAMPLES_PER_MS / 2)) return false;
    if (this.#hasBetterTrack(track, start, end)) return false;
    if (score >= MIN_WORD_SCORE) return true;
    const { gain, clipEnergy, inputEnergy } = compareSpan(this.#input, track, start, end);
    if (Math.abs(gain / track.gain - 1) < 0.4) return true;
    return track.isPlaying && track.gain ** 2 * clipEnergy < MASKED_ENERGY_RATIO * inputEnergy;
  }

  #hasBetterTrack(track: Track, start: number, end: number): boolean {
    if (this.#tracks.length === 1) return false;
    const trackScore = compareBlocks(this.#input, track, start, end).score;
    return this.#tracks.some((other) => {
      if (other === track) return false;
      const { correlation } = compareSpan(this.#input, other, start, end);
      return correlation > MIN_CONFIRMATION_SCORE && correlation > trackScore + COMPETING_TRACK_MARGIN;
    });
  }

  #isInsideWord(track: Track, frameStart: number): boolean {
    const next = track.clip.words[track.nextWordIndex];
    if (!next || !track.isPlaying || this.#position <= track.offset + next.start) return false;
    return !isMissing(compareSpan(this.#input, track, frameStart, this.#position), track.gain);
  }
}
