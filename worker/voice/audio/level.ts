/** The level of digital silence, in dBFS. */
export const SILENCE_DB = -100;

const SILENCE_POWER = 10 ** (SILENCE_DB / 10);

/** Returns the RMS level in dBFS of `samples` (-1 to 1) from `start` up to `end`, without their DC offset. */
export function computeLevelDb(samples: Float32Array, start: number, end: number): number {
  if (end <= start) return SILENCE_DB;
  let sum = 0;
  let squareSum = 0;
  for (let index = start; index < end; index++) {
    const sample = samples[index] as number;
    sum += sample;
    squareSum += sample * sample;
  }
  const count = end - start;
  return 10 * Math.log10(Math.max(squareSum / count - (sum / count) ** 2, SILENCE_POWER));
}
