import { SAMPLES_PER_MS } from "./dsp.ts";
import { createBandPassFilter, findLandmarks, type Landmark } from "./fingerprint.ts";

export type TimedWord = readonly [word: string, startMs: number, endMs: number];

/** A clip preprocessed for matching. Positions are sample indexes. */
export interface ReferenceClip {
  signal: Float32Array;
  landmarks: Landmark[];
  words: { word: string; start: number; end: number }[];
}

const registrations = new Map<Int16Array, { clip: ReferenceClip; referenceCount: number }>();

/**
 * Makes `words` recognizable in any audio that contains `samples` (8 kHz), until the result is disposed.
 * Registrations of the same `samples` array share one entry.
 */
export function registerClip(samples: Int16Array, words: readonly TimedWord[]): Disposable {
  const registration = registrations.get(samples) ?? { clip: buildReferenceClip(samples, words), referenceCount: 0 };
  registration.referenceCount++;
  registrations.delete(samples);
  registrations.set(samples, registration);
  const stack = new DisposableStack();
  stack.defer(() => {
    if (--registration.referenceCount === 0) registrations.delete(samples);
  });
  return stack;
}

/**
 * Returns the registered clips in reverse registration order. For identical audio, the latest registration takes
 * precedence.
 */
export function getRegisteredClips(): ReferenceClip[] {
  return Array.from(registrations.values(), ({ clip }) => clip).reverse();
}

function buildReferenceClip(samples: Int16Array, words: readonly TimedWord[]): ReferenceClip {
  const signal = createBandPassFilter()(samples);
  const toIndex = (ms: number) => Math.min(samples.length, Math.round(ms * SAMPLES_PER_MS));
  return {
    signal,
    landmarks: findLandmarks(signal),
    words: words.map(([word, startMs, endMs]) => ({ word, start: toIndex(startMs), end: toIndex(endMs) })),
  };
}
