import { createSampleDecoder } from "../../audio/converter.ts";
import type { AudioFormat } from "../../audio/format.ts";
import { computeLevelDb, SILENCE_DB } from "../../audio/level.ts";
import { FRAME_SIZE, loadSileroWeights, SAMPLE_RATE, SileroModel } from "../../audio/silero/model.ts";
import type { SileroWeights } from "../../audio/silero/weights.ts";
import { NoiseFloor } from "./noise-floor.ts";
import {
  advanceTracker,
  applySilence,
  getAudibleThresholdDb,
  getNoiseThresholdDb,
  INITIAL_TRACKER_STATE,
  type SpeechTrackerState,
} from "./speech-tracker.ts";
import type { Vad, VadContext, VadState } from "./vad.ts";

const SAMPLES_PER_MS = SAMPLE_RATE / 1000;
const FRAME_MS = FRAME_SIZE / SAMPLES_PER_MS;
/** The resolution of `speechEndMs`: 8 ms. */
const BLOCK_SIZE = 64;
/**
 * Number of consecutive background frames after which inference is suspended; the recurrent state then represents
 * silence. Also affects accuracy: longer inference on silence increases the miss rate for short words.
 */
const MAX_BACKGROUND_FRAME_COUNT = 16;

/**
 * Level in dBFS above which a frame is treated as clipped. Clipping approximately halves the model's speech
 * probability.
 */
const CLIPPED_LEVEL_DB = -6;
const CLIPPED_PROBABILITY_GAIN = 2;

export type VadFactory = (format: AudioFormat) => Vad;

/** Loads the weights once per isolate and returns a factory, so that no `Vad` receives audio before they are loaded. */
export async function loadSileroVad(): Promise<VadFactory> {
  const weights = await loadSileroWeights();
  return (format) => new SileroVad(format, weights);
}

/** Splits a stream into 8 kHz frames, measures each one, and passes the measurements to the speech tracker. */
class SileroVad implements Vad {
  readonly #decodeSamples: (audio: Uint8Array) => Int16Array;
  readonly #model: SileroModel;
  readonly #noiseFloor = new NoiseFloor();
  readonly #frame = new Float32Array(FRAME_SIZE);
  #sampleCount = 0;
  #frameStartMs = 0;
  #noiseFloorDb = SILENCE_DB;
  #backgroundFrameCount = 0;
  #state: SpeechTrackerState = INITIAL_TRACKER_STATE;

  constructor(format: AudioFormat, weights: SileroWeights) {
    this.#decodeSamples = createSampleDecoder(format, SAMPLE_RATE);
    this.#model = new SileroModel(weights);
  }

  push(audio: Uint8Array, context: VadContext): VadState {
    const samples = this.#decodeSamples(audio);
    for (let index = 0; index < samples.length; index++) {
      this.#frame[this.#sampleCount++] = (samples[index] as number) / 32768;
      if (this.#sampleCount === FRAME_SIZE) this.#processFrame(context);
    }
    if (this.#state.isSpeaking) this.#processPartialFrame(context);
    const { isSpeaking, isOnsetPending, speechStartMs, speechEndMs } = this.#state;
    return { isSpeaking, isOnsetPending, speechStartMs, speechEndMs };
  }

  #processFrame(context: VadContext): void {
    const levelDb = computeLevelDb(this.#frame, 0, FRAME_SIZE);
    const noiseFloorDb = this.#noiseFloor.update(levelDb);
    this.#noiseFloorDb = noiseFloorDb;
    this.#backgroundFrameCount = levelDb > getNoiseThresholdDb(noiseFloorDb) ? 0 : this.#backgroundFrameCount + 1;
    const probability = this.#backgroundFrameCount > MAX_BACKGROUND_FRAME_COUNT ? 0 : this.#predictSpeech(levelDb);

    const startMs = this.#frameStartMs;
    const endMs = startMs + FRAME_MS;
    const audibleEndMs = startMs + this.#findAudibleEnd(context) / SAMPLES_PER_MS;
    const frame = { startMs, endMs, audibleEndMs, probability, levelDb, noiseFloorDb };
    this.#state = advanceTracker(this.#state, frame, context);
    this.#frameStartMs = endMs;
    this.#sampleCount = 0;
  }

  #predictSpeech(levelDb: number): number {
    const probability = this.#model.predict(this.#frame);
    return levelDb > CLIPPED_LEVEL_DB ? Math.min(1, probability * CLIPPED_PROBABILITY_GAIN) : probability;
  }

  /**
   * Applies a partial frame as silence if it is below the audible threshold, so end-of-speech detection does not wait
   * for a full frame.
   */
  #processPartialFrame(context: VadContext): void {
    const thresholdDb = getAudibleThresholdDb(this.#state, this.#noiseFloorDb, context);
    if (computeLevelDb(this.#frame, 0, this.#sampleCount) > thresholdDb) return;
    this.#state = applySilence(this.#state, this.#frameStartMs + this.#sampleCount / SAMPLES_PER_MS);
  }

  /** Returns the sample index at which the frame's last audible block ends, and at least `BLOCK_SIZE`. */
  #findAudibleEnd(context: VadContext): number {
    const thresholdDb = getAudibleThresholdDb(this.#state, this.#noiseFloorDb, context);
    let end = FRAME_SIZE;
    while (end > BLOCK_SIZE && computeLevelDb(this.#frame, end - BLOCK_SIZE, end) <= thresholdDb) end -= BLOCK_SIZE;
    return end;
  }
}
