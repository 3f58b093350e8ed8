import { ANALYSIS_RATE } from "./dsp.ts";

const CENTER_HZ = 750;
const QUALITY_FACTOR = 0.8;
/** Radius, in samples, within which a landmark must be the maximum. */
const PEAK_RADIUS = 48;
const MIN_PEAK_AMPLITUDE = 12;
/** Distance in samples between the 64 samples whose signs describe a landmark. */
const SIGN_STRIDE = 7;
/** Samples needed on each side of a landmark. */
export const LANDMARK_RADIUS = 32 * SIGN_STRIDE;

/** A waveform peak, with the signs of 32 samples before it and 32 after it as bit masks. */
export interface Landmark {
  index: number;
  signsBefore: number;
  signsAfter: number;
}

/** Returns a stateful band-pass filter. It removes rumble, and the high band in which a fractional delay shifts phase. */
export function createBandPassFilter(): (samples: Int16Array) => Float32Array {
  const omega = (2 * Math.PI * CENTER_HZ) / ANALYSIS_RATE;
  const alpha = Math.sin(omega) / (2 * QUALITY_FACTOR);
  const b0 = alpha / (1 + alpha);
  const a1 = (-2 * Math.cos(omega)) / (1 + alpha);
  const a2 = (1 - alpha) / (1 + alpha);
  const state = new Float64Array(2);
  return (samples) => {
    const output = new Float32Array(samples.length);
    for (let index = 0; index < samples.length; index++) {
      const input = b0 * samples[index]!;
      const value = input + state[0]!;
      state[0] = state[1]! - a1 * value;
      state[1] = -input - a2 * value;
      output[index] = value;
    }
    // Denormal values slow the loop down during digital silence.
    if (Math.abs(state[0]!) + Math.abs(state[1]!) < 1e-6) state.fill(0);
    return output;
  };
}

/** Returns the landmarks in `[start, end)` that are at least `LANDMARK_RADIUS` from both ends of `signal`. */
export function findLandmarks(signal: Float32Array, start = 0, end = signal.length): Landmark[] {
  const landmarks: Landmark[] = [];
  const limit = Math.min(end, signal.length - LANDMARK_RADIUS);
  for (let index = Math.max(start, LANDMARK_RADIUS); index < limit; index++) {
    if (!isPeak(signal, index)) continue;
    let signsBefore = 0;
    let signsAfter = 0;
    for (let bit = 0; bit < 32; bit++) {
      if (signal[index - (bit + 1) * SIGN_STRIDE]! > 0) signsBefore |= 1 << bit;
      if (signal[index + (bit + 1) * SIGN_STRIDE]! > 0) signsAfter |= 1 << bit;
    }
    landmarks.push({ index, signsBefore, signsAfter });
  }
  return landmarks;
}

export function computeHammingDistance(a: Landmark, b: Landmark): number {
  return countBits(a.signsBefore ^ b.signsBefore) + countBits(a.signsAfter ^ b.signsAfter);
}

function isPeak(signal: Float32Array, index: number): boolean {
  const value = signal[index]!;
  if (value < MIN_PEAK_AMPLITUDE) return false;
  for (let distance = 1; distance <= PEAK_RADIUS; distance++) {
    if (signal[index - distance]! >= value || signal[index + distance]! > value) return false;
  }
  return true;
}

function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
