import type { RecognizedWord } from "./clip-recognizer.ts";
import { SAMPLES_PER_MS } from "./dsp.ts";
import { decodeToneBytes, LINE_END, LINE_START, ToneReader } from "./tones.ts";

const DELIMITERS = new Set([LINE_START, LINE_END, 0x20]);
/** Maximum gap between chords. A longer gap discards the partial word. */
const MAX_GAP_MS = 140;

/** Decodes the `tones` voice. A word is returned only if the delimiters on both sides of it were received. */
export class ToneRecognizer {
  /** End of the last frame with a chord, counted from the first delimiter on. */
  lastSpeechMs = 0;
  readonly #reader = new ToneReader();
  #bytes?: number[];

  /** Decodes `frame` and returns the completed words. `endMs` is the stream position of the end of `frame`. */
  pushFrame(frame: Int16Array, endMs: number): RecognizedWord[] {
    if (endMs - this.lastSpeechMs > MAX_GAP_MS) this.#bytes = undefined;
    const { chordSamples } = this.#reader;
    const words: RecognizedWord[] = [];
    for (const { byte, offset } of this.#reader.read(frame)) {
      if (!DELIMITERS.has(byte)) {
        this.#bytes?.push(byte);
        continue;
      }
      const word = decodeToneBytes(this.#bytes ?? []);
      if (word) words.push({ word, endMs: endMs + (offset - frame.length) / SAMPLES_PER_MS });
      this.#bytes = [];
    }
    if (this.#bytes && this.#reader.chordSamples > chordSamples) this.lastSpeechMs = endMs;
    return words;
  }
}
