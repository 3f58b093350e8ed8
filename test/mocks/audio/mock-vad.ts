import { FRAME_LENGTH, isAudible, joinSamples, SAMPLES_PER_MS } from "./dsp.ts";
import { StreamingRecognizer } from "./streaming-recognizer.ts";

/** Minimum speech duration, which filters out clicks. */
const MIN_SPEECH_MS = 30;

/** A VAD transition. `atMs` is the stream position at which speech started or the silence reached `silenceMs`. */
export type VadEvent = { type: "started" | "stopped"; atMs: number };

/**
 * Mocks a provider's VAD. Within a registered clip, speech follows the clip's word timings regardless of background
 * noise. Elsewhere, any audible signal is speech. Time is derived from the sample count, so audio may arrive at any
 * rate.
 */
export class MockVad {
  readonly #recognizer = new StreamingRecognizer();
  #remainder: Int16Array = new Int16Array();
  #positionMs = 0;
  #speechMs = 0;
  #silenceMs = 0;
  #isSpeaking = false;

  pushAudio(samples: Int16Array, silenceMs: number): VadEvent[] {
    const events: VadEvent[] = [];
    const frameMs = FRAME_LENGTH / SAMPLES_PER_MS;
    let stream = joinSamples([this.#remainder, samples]);
    for (; stream.length >= FRAME_LENGTH; stream = stream.subarray(FRAME_LENGTH)) {
      const isSpeech = this.#isSpeechFrame(stream.subarray(0, FRAME_LENGTH));
      this.#positionMs += frameMs;
      this.#speechMs = isSpeech ? this.#speechMs + frameMs : 0;
      this.#silenceMs = isSpeech ? 0 : this.#silenceMs + frameMs;
      if (this.#isSpeaking ? this.#silenceMs < silenceMs : this.#speechMs < MIN_SPEECH_MS) continue;
      this.#isSpeaking = !this.#isSpeaking;
      events.push({ type: this.#isSpeaking ? "started" : "stopped", atMs: this.#positionMs - this.#speechMs });
    }
    this.#remainder = stream;
    return events;
  }

  #isSpeechFrame(frame: Int16Array): boolean {
    const recognizer = this.#recognizer;
    recognizer.push(frame);
    return recognizer.isInsideClip ? recognizer.lastSoundMs === recognizer.positionMs : isAudible(frame);
  }
}
