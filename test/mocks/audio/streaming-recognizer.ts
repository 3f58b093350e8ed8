import { ClipRecognizer, type RecognizedWord } from "./clip-recognizer.ts";
import { FRAME_LENGTH, isAudible, joinSamples, SAMPLES_PER_MS } from "./dsp.ts";
import { ToneRecognizer } from "./tone-recognizer.ts";

export type { RecognizedWord };

const FRAME_MS = FRAME_LENGTH / SAMPLES_PER_MS;
/** Minimum silence duration before an audible frame is classified as an onset. */
const MIN_ONSET_GAP_MS = 100;
/** Upper bound on the audio needed to identify a clip from its onset. */
const IDENTIFICATION_MS = 350;

/**
 * Recognizes registered clips and the `tones` voice in a stream of 8 kHz samples. Other audio yields no words. All
 * times are offsets into the input stream, so audio may arrive at any rate.
 */
export class StreamingRecognizer {
  /** Audio processed so far, in whole 10 ms frames. */
  positionMs = 0;
  readonly #clips = new ClipRecognizer();
  readonly #tones = new ToneRecognizer();
  #remainder: Int16Array = new Int16Array();
  #lastAudibleMs = -Infinity;
  #onsetMs = -Infinity;

  /** End of the last recognized speech, including a word in progress. Noise does not advance it. */
  get lastSoundMs(): number {
    return Math.max(this.#clips.lastSpeechMs, this.#tones.lastSpeechMs);
  }

  /** Whether the input is inside a registered clip, its pauses included. */
  get isInsideClip(): boolean {
    return this.#clips.isInsideClip;
  }

  /** Whether a recent onset may still be identified as speech. Silence timers must not fire while this is true. */
  get hasPendingOnset(): boolean {
    const isRecent = this.positionMs - this.#onsetMs < IDENTIFICATION_MS;
    return isRecent && this.lastSoundMs < this.#onsetMs && !this.isInsideClip;
  }

  /** Returns the words whose audio `samples` completes. */
  push(samples: Int16Array): RecognizedWord[] {
    const words: RecognizedWord[] = [];
    let pending = this.#remainder.length ? joinSamples([this.#remainder, samples]) : samples;
    for (; pending.length >= FRAME_LENGTH; pending = pending.subarray(FRAME_LENGTH)) {
      words.push(...this.#pushFrame(pending.subarray(0, FRAME_LENGTH)));
    }
    this.#remainder = pending.slice();
    return words;
  }

  /** Ends the stream, as on a commit. Returns the words that are missing only trailing silence. */
  flush(): RecognizedWord[] {
    const words = this.push(new Int16Array((FRAME_LENGTH - this.#remainder.length) % FRAME_LENGTH));
    return [...words, ...this.#clips.flush()];
  }

  #pushFrame(frame: Int16Array): RecognizedWord[] {
    this.positionMs += FRAME_MS;
    if (isAudible(frame)) {
      if (this.positionMs - this.#lastAudibleMs > MIN_ONSET_GAP_MS) this.#onsetMs = this.positionMs;
      this.#lastAudibleMs = this.positionMs;
    }
    const isClipSpeech = this.positionMs - this.#clips.lastSpeechMs === FRAME_MS && this.isInsideClip;
    const toneWords = isClipSpeech ? [] : this.#tones.pushFrame(frame, this.positionMs);
    return [...toneWords, ...this.#clips.pushFrame(frame, this.#tones.lastSpeechMs < this.positionMs)];
  }
}
