import { createPolyphaseFilter } from "./low-pass.ts";

/**
 * Creates a streaming resampler. It retains the filter history and phase, so the output does not depend on chunk
 * boundaries.
 */
export function createResampler(fromRate: number, toRate: number): (samples: Int16Array) => Int16Array {
  if (fromRate === toRate) return (samples) => samples;
  const divisor = computeGcd(fromRate, toRate);
  const up = toRate / divisor;
  const down = fromRate / divisor;
  const phases = createPolyphaseFilter(up, down);
  let history = new Float64Array((phases[0] as Float64Array).length - 1);
  // The position of the next output sample, in units of 1/`up` input samples from the start of the next chunk.
  let position = 0;

  return (samples) => {
    const input = new Float64Array(history.length + samples.length);
    input.set(history);
    input.set(samples, history.length);
    const end = samples.length * up;
    const output = new Int16Array(Math.ceil((end - position) / down));
    for (let index = 0; index < output.length; index++, position += down) {
      output[index] = applyFilter(input, Math.floor(position / up), phases[position % up] as Float64Array);
    }
    position -= end;
    history = input.slice(samples.length);
    return output;
  };
}

function applyFilter(input: Float64Array, start: number, weights: Float64Array): number {
  let sum = 0;
  for (let tap = 0; tap < weights.length; tap++) sum += (input[start + tap] as number) * (weights[tap] as number);
  // Clamp, because the filter overshoots on loud transients and an Int16Array wraps on overflow.
  return Math.max(-32768, Math.min(32767, Math.round(sum)));
}

function computeGcd(a: number, b: number): number {
  return b === 0 ? a : computeGcd(b, a % b);
}
