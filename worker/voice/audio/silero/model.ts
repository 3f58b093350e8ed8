import { applyLayer, applyRelu } from "./dense-layer.ts";
import { BIN_COUNT, computeMagnitudes, WINDOW_SIZE } from "./spectrum.ts";
import { type SileroWeights, unpackWeights } from "./weights.ts";

export const SAMPLE_RATE = 8000;
/** Samples in one inference: 32 ms. */
export const FRAME_SIZE = 256;
/** Samples of the previous frame that the network reads before each frame. */
export const CONTEXT_SIZE = 32;

const REFLECTION_SIZE = 32;
const HOP_SIZE = WINDOW_SIZE / 2;
const STEP_COUNT = 4;
const HIDDEN_SIZE = 128;
const WIDE_CHANNEL_COUNT = 128;
const NARROW_CHANNEL_COUNT = 64;

// Inference is synchronous, so all streams share these buffers. They are time-major, which makes the three taps of a
// convolution contiguous. The extra steps of `magnitudes` (first and last) and `encoded0` (first) are zero padding.
const magnitudes = new Float32Array((STEP_COUNT + 2) * BIN_COUNT);
const encoded0 = new Float32Array((STEP_COUNT + 1) * WIDE_CHANNEL_COUNT);
const encoded1 = new Float32Array(2 * NARROW_CHANNEL_COUNT);
const encoded2 = new Float32Array(NARROW_CHANNEL_COUNT);
const encoded3 = new Float32Array(WIDE_CHANNEL_COUNT);
const gates = new Float32Array(4 * HIDDEN_SIZE);

/** The forward pass of Silero VAD v6 at 8 kHz, with the recurrent state of one stream. Allocates no buffer per frame. */
export class SileroModel {
  readonly #weights: SileroWeights;
  readonly #samples = new Float32Array(CONTEXT_SIZE + FRAME_SIZE + REFLECTION_SIZE);
  /** The encoder's output, followed by the hidden state. */
  readonly #lstmInput = new Float32Array(WIDE_CHANNEL_COUNT + HIDDEN_SIZE);
  readonly #cell = new Float32Array(HIDDEN_SIZE);

  constructor(weights: SileroWeights) {
    this.#weights = weights;
  }

  /** Returns the probability of speech in `frame`: the stream's next `FRAME_SIZE` samples, from -1 to 1. */
  predict(frame: Float32Array): number {
    this.#loadFrame(frame);
    this.#runEncoder();
    return this.#runDecoder();
  }

  #loadFrame(frame: Float32Array): void {
    const samples = this.#samples;
    const end = CONTEXT_SIZE + FRAME_SIZE;
    samples.copyWithin(0, FRAME_SIZE, end);
    samples.set(frame, CONTEXT_SIZE);
    for (let index = 0; index < REFLECTION_SIZE; index++) samples[end + index] = samples[end - 2 - index] as number;
  }

  #runEncoder(): void {
    const { encoder0, encoder1, encoder2, encoder3 } = this.#weights;
    for (let step = 0; step < STEP_COUNT; step++) {
      computeMagnitudes(this.#samples, step * HOP_SIZE, magnitudes, (step + 1) * BIN_COUNT);
    }
    for (let step = 0; step < STEP_COUNT; step++) {
      applyLayer(encoder0, magnitudes, step * BIN_COUNT, encoded0, (step + 1) * WIDE_CHANNEL_COUNT);
    }
    applyRelu(encoded0);
    // `encoder1` and `encoder2` have stride 2, so four steps become two and then one.
    applyLayer(encoder1, encoded0, 0, encoded1, 0);
    applyLayer(encoder1, encoded0, 2 * WIDE_CHANNEL_COUNT, encoded1, NARROW_CHANNEL_COUNT);
    applyRelu(encoded1);
    applyLayer(encoder2, encoded1, 0, encoded2, 0);
    applyRelu(encoded2);
    applyLayer(encoder3, encoded2, 0, encoded3, 0);
    applyRelu(encoded3);
    this.#lstmInput.set(encoded3);
  }

  #runDecoder(): number {
    const { lstm, decoder } = this.#weights;
    applyLayer(lstm, this.#lstmInput, 0, gates, 0);
    let logit = decoder.bias[0] as number;
    for (let unit = 0; unit < HIDDEN_SIZE; unit++) {
      const inputGate = computeSigmoid(gates[unit] as number);
      const forgetGate = computeSigmoid(gates[HIDDEN_SIZE + unit] as number);
      const candidate = computeTanh(gates[2 * HIDDEN_SIZE + unit] as number);
      const outputGate = computeSigmoid(gates[3 * HIDDEN_SIZE + unit] as number);
      const cell = forgetGate * (this.#cell[unit] as number) + inputGate * candidate;
      const hidden = outputGate * computeTanh(cell);
      this.#cell[unit] = cell;
      this.#lstmInput[WIDE_CHANNEL_COUNT + unit] = hidden;
      if (hidden > 0) logit += hidden * (decoder.matrix[unit] as number);
    }
    return computeSigmoid(logit);
  }
}

function computeSigmoid(value: number): number {
  return 1 / (1 + Math.exp(-value));
}

function computeTanh(value: number): number {
  return 2 / (1 + Math.exp(-2 * value)) - 1;
}

let sharedWeights: SileroWeights | undefined;

/** Imports the weights on first use, which keeps them out of start-up. All calls in an isolate share one copy. */
export async function loadSileroWeights(): Promise<SileroWeights> {
  if (!sharedWeights) {
    const { readPackedWeights } = await import("./silero-weights.ts");
    sharedWeights ??= unpackWeights(readPackedWeights());
  }
  return sharedWeights;
}
