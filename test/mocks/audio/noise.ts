import type { AudioFormat } from "../../../worker/voice/audio/format.ts";
import { createSeededRandom } from "../latency.ts";
import { ANALYSIS_RATE, SAMPLES_PER_MS, toFormat } from "./dsp.ts";

const COUGH_BURST_MS = 220;
const COUGH_AMPLITUDE = 14_000;

/** Returns two loud, decaying bursts of low-pass noise (440 ms in all), for `caller.play`. */
export function generateCough(format: AudioFormat = { encoding: "mulaw", rate: 8000 }, seed = 1): Uint8Array {
  const random = createSeededRandom(seed);
  const burstLength = COUGH_BURST_MS * SAMPLES_PER_MS;
  let smoothed = 0;
  const samples = Int16Array.from({ length: 2 * burstLength }, (_, index) => {
    const phase = (index % burstLength) / burstLength;
    smoothed += 0.5 * (2 * random() - 1 - smoothed);
    return COUGH_AMPLITUDE * smoothed * Math.min(1, phase * 30) * Math.exp(-3 * phase);
  });
  return toFormat(samples, ANALYSIS_RATE, format);
}

/** Returns `samples` plus `noise` scaled by `gain`. `noise` is looped, and the sum saturates. */
export function mixNoise(samples: Int16Array, noise: Int16Array, gain: number): Int16Array {
  return samples.map((sample, index) =>
    Math.max(-32768, Math.min(32767, sample + gain * noise[index % noise.length]!)),
  );
}
