import { decodeToPcm, encodeFromPcm } from "../../../worker/voice/audio/codec.ts";
import { createConverter } from "../../../worker/voice/audio/converter.ts";
import type { AudioFormat } from "../../../worker/voice/audio/format.ts";

/** Sample rate of all audio analysis, in Hz. */
export const ANALYSIS_RATE = 8000;
export const SAMPLES_PER_MS = ANALYSIS_RATE / 1000;
/** Samples per 10 ms analysis frame. */
export const FRAME_LENGTH = 10 * SAMPLES_PER_MS;
/** Minimum RMS of audible audio, with a full scale of 32,768 (about -44 dBFS). */
const MIN_AUDIBLE_RMS = 200;

export function computeLevel(samples: Int16Array): number {
  let energy = 0;
  for (const sample of samples) energy += sample * sample;
  return Math.sqrt(energy / (samples.length || 1));
}

export function isAudible(samples: Int16Array): boolean {
  return computeLevel(samples) > MIN_AUDIBLE_RMS;
}

/** Returns a stateful decoder from `format` to samples at `ANALYSIS_RATE`. */
export function createInputDecoder(format: AudioFormat): (chunk: Uint8Array) => Int16Array {
  const convert = createConverter(format, { encoding: "pcm16", rate: ANALYSIS_RATE });
  return (chunk) => decodeToPcm(convert(chunk), "pcm16");
}

export function toFormat(samples: Int16Array, rate: AudioFormat["rate"], format: AudioFormat): Uint8Array {
  return createConverter({ encoding: "pcm16", rate }, format)(encodeFromPcm(samples, "pcm16"));
}

export function joinSamples(chunks: Int16Array[]): Int16Array {
  const joined = new Int16Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}

/** Returns the sample offsets of audible spans that are at least `gap` samples apart. */
export function findAudibleSpans(
  samples: Int16Array,
  { frame, gap, isSound = isAudible }: { frame: number; gap: number; isSound?: typeof isAudible },
): { start: number; end: number }[] {
  const spans: { start: number; end: number }[] = [];
  for (let start = 0; start < samples.length; start += frame) {
    if (!isSound(samples.subarray(start, start + frame))) continue;
    const end = Math.min(start + frame, samples.length);
    const last = spans.at(-1);
    if (last && start - last.end < gap) last.end = end;
    else spans.push({ start, end });
  }
  return spans;
}

/** Returns the power at `hertz` (Goertzel), scaled so that a pure tone's power equals its mean square. */
export function computePower(samples: ArrayLike<number>, hertz: number): number {
  const coefficient = 2 * Math.cos((2 * Math.PI * hertz) / ANALYSIS_RATE);
  let last = 0;
  let previous = 0;
  for (let index = 0; index < samples.length; index++) {
    const next = samples[index]! + coefficient * last - previous;
    previous = last;
    last = next;
  }
  return (2 * (last * last + previous * previous - coefficient * last * previous)) / samples.length ** 2;
}
