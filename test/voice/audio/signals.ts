import { decodeToPcm, encodeFromPcm } from "../../../worker/voice/audio/codec.ts";
import { createConverter } from "../../../worker/voice/audio/converter.ts";
import { CLIP_RATE, synthesizeClip } from "../../mocks/audio/clips.ts";
import { joinSamples } from "../../mocks/audio/dsp.ts";

/** Samples per millisecond at the test signals' 8 kHz sample rate. */
export const SAMPLES_PER_MS = 8;

export async function synthesizeSpeech(text: string): Promise<Int16Array> {
  const convert = createConverter({ encoding: "pcm16", rate: CLIP_RATE }, { encoding: "pcm16", rate: 8000 });
  return decodeToPcm(convert(encodeFromPcm((await synthesizeClip(text)).samples, "pcm16")), "pcm16");
}

/** Samples `getSample` at each time in seconds, and clips the result to 16 bits. */
export function generateSignal(durationMs: number, getSample: (seconds: number) => number): Int16Array {
  return Int16Array.from({ length: durationMs * SAMPLES_PER_MS }, (_, index) => clampSample(getSample(index / 8000)));
}

export function generateSilence(durationMs: number): Int16Array {
  return new Int16Array(durationMs * SAMPLES_PER_MS);
}

/** Uniform white noise from a linear congruential generator. */
export function generateNoise(durationMs: number, rms: number, seed = 1): Int16Array {
  let state = seed;
  return generateSignal(durationMs, () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state / 2 ** 31) * rms * Math.sqrt(3);
  });
}

export function generateTones(durationMs: number, frequencies: number[], amplitude: number): Int16Array {
  return generateSignal(durationMs, (seconds) =>
    frequencies.reduce((sum, hertz) => sum + amplitude * Math.sin(2 * Math.PI * hertz * seconds), 0),
  );
}

export function concatSignals(...signals: Int16Array[]): Int16Array {
  return joinSamples(signals);
}

/** Mixes `background` into `signal`. The result has the length of `signal`. */
export function mixSignals(signal: Int16Array, background: Int16Array): Int16Array {
  return signal.map((sample, index) => clampSample(sample + (background[index] ?? 0)));
}

export function applyGain(signal: Int16Array, gainDb: number): Int16Array {
  return signal.map((sample) => clampSample(sample * 10 ** (gainDb / 20)));
}

export function computeRms(signal: Int16Array): number {
  return Math.sqrt(signal.reduce((sum, sample) => sum + sample * sample, 0) / signal.length);
}

function clampSample(sample: number): number {
  return Math.max(-32768, Math.min(32767, Math.round(sample)));
}
