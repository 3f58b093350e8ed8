import { ANALYSIS_RATE } from "./dsp.ts";

const CUTOFF_HZ = 100;
/** The quality factors of the two sections of a fourth-order Butterworth filter. */
const QUALITY_FACTORS = [0.5412, 1.3066];

/**
 * Approximates the high-pass filter in Chromium's microphone processing. It shifts the phase of speech, so a clip that
 * a browser plays must be registered in this form for waveform alignment to find it.
 */
export function applyBrowserFilter(samples: Int16Array): Int16Array {
  return Int16Array.from(QUALITY_FACTORS.reduce(applyHighPassSection, Float32Array.from(samples)));
}

function applyHighPassSection(samples: Float32Array, qualityFactor: number): Float32Array<ArrayBuffer> {
  const omega = (2 * Math.PI * CUTOFF_HZ) / ANALYSIS_RATE;
  const alpha = Math.sin(omega) / (2 * qualityFactor);
  const b0 = (1 + Math.cos(omega)) / 2 / (1 + alpha);
  const a1 = (-2 * Math.cos(omega)) / (1 + alpha);
  const a2 = (1 - alpha) / (1 + alpha);
  let [state1, state2] = [0, 0];
  return samples.map((input) => {
    const output = b0 * input + state1;
    state1 = -2 * b0 * input - a1 * output + state2;
    state2 = b0 * input - a2 * output;
    return output;
  });
}
