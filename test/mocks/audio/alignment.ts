import type { ReferenceClip } from "./clip-registry.ts";
import { SAMPLES_PER_MS } from "./dsp.ts";

const BLOCK_LENGTH = 20 * SAMPLES_PER_MS;
/** Minimum energy of a salient block, as a fraction of the span's maximum block energy. */
const SALIENT_ENERGY_RATIO = 0.05;
/** Fraction of the expected energy below which a salient block is classified as missing from the input. */
const MISSING_ENERGY_RATIO = 0.02;

/** The recent input after the band-pass filter. `start` is the stream position of `signal[0]`. */
export interface InputWindow {
  signal: Float32Array;
  start: number;
}

/** The hypothesis that sample 0 of `clip` is at stream position `offset`. */
export interface Alignment {
  clip: ReferenceClip;
  offset: number;
}

export interface Comparison {
  /** Normalized cross-correlation, from -1 to 1. */
  correlation: number;
  /** Least-squares gain from the clip to the input. Added noise does not bias it. */
  gain: number;
  clipEnergy: number;
  inputEnergy: number;
}

/** Compares stream positions `[start, end)` with the aligned clip. Samples outside either signal count as zeros. */
export function compareSpan(input: InputWindow, { clip, offset }: Alignment, start: number, end: number): Comparison {
  const { signal: reference } = clip;
  const { signal, start: inputStart } = input;
  let product = 0;
  let clipEnergy = 0;
  let inputEnergy = 0;
  for (let position = start; position < end; position++) {
    const inputIndex = position - inputStart;
    const clipIndex = position - offset;
    const actual = inputIndex >= 0 && inputIndex < signal.length ? signal[inputIndex]! : 0;
    const expected = clipIndex >= 0 && clipIndex < reference.length ? reference[clipIndex]! : 0;
    product += actual * expected;
    clipEnergy += expected * expected;
    inputEnergy += actual * actual;
  }
  const correlation = product / (Math.sqrt(clipEnergy * inputEnergy) || 1);
  return { correlation, gain: product / (clipEnergy || 1), clipEnergy, inputEnergy };
}

export function isMissing({ clipEnergy, inputEnergy }: Comparison, gain: number): boolean {
  return inputEnergy < MISSING_ENERGY_RATIO * gain ** 2 * clipEnergy;
}

/**
 * Compares a span in 20 ms blocks. `score` is the mean correlation, weighted by the clip's amplitude so that other
 * audio in the clip's pauses does not lower it. `missingMs` is the duration of the clip's salient audio that is absent
 * from the input.
 */
export function compareBlocks(input: InputWindow, alignment: Alignment, start: number, end: number, gain = 1) {
  const blocks: Comparison[] = [];
  for (let position = start; position < end; position += BLOCK_LENGTH) {
    blocks.push(compareSpan(input, alignment, position, Math.min(end, position + BLOCK_LENGTH)));
  }
  const minSalientEnergy = SALIENT_ENERGY_RATIO * Math.max(...blocks.map((block) => block.clipEnergy));
  let weightedSum = 0;
  let totalWeight = 0;
  let missingMs = 0;
  for (const block of blocks) {
    const weight = Math.sqrt(block.clipEnergy);
    weightedSum += weight * block.correlation;
    totalWeight += weight;
    if (block.clipEnergy >= minSalientEnergy && isMissing(block, gain)) missingMs += BLOCK_LENGTH / SAMPLES_PER_MS;
  }
  return { score: weightedSum / (totalWeight || 1), missingMs };
}
