/** The filter's length in samples of the lower rate. Half of it is the delay: 3.5 ms at 8 kHz. */
const FILTER_LENGTH = 56;
/**
 * Cutoff frequency as a fraction of the lower rate's Nyquist frequency. The passband ends at 0.85 (3.4 kHz at 8 kHz),
 * and the stopband starts at 1.
 */
const CUTOFF = 0.92;
/** Kaiser window parameter for about 70 dB of stopband attenuation. */
const KAISER_BETA = 6.8;

/**
 * Returns the `up` phases of a Kaiser-windowed sinc filter for upsampling by `up` and downsampling by `down`. Each
 * phase's weights are ordered from the oldest sample to the newest, and sum to 1.
 */
export function createPolyphaseFilter(up: number, down: number): Float64Array[] {
  const maxFactor = Math.max(up, down);
  const tapCount = Math.ceil((FILTER_LENGTH * maxFactor) / up);
  const center = (tapCount * up - 1) / 2;
  return Array.from({ length: up }, (_, phase) => {
    const weights = Float64Array.from({ length: tapCount }, (_, tap) => {
      const offset = phase + (tapCount - 1 - tap) * up - center;
      return sinc((CUTOFF * offset) / maxFactor) * besselI0(KAISER_BETA * Math.sqrt(1 - (offset / center) ** 2));
    });
    const sum = weights.reduce((total, weight) => total + weight);
    return weights.map((weight) => weight / sum);
  });
}

function sinc(x: number): number {
  return x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
}

function besselI0(x: number): number {
  let sum = 1;
  for (let order = 1, term = 1; term > 1e-12; order++) {
    term *= (x / (2 * order)) ** 2;
    sum += term;
  }
  return sum;
}
