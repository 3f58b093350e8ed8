/** Simulated provider latencies, in milliseconds. */
export interface LatencyProfile {
  connect: number;
  speechStart: number;
  /** End-of-speech detection delay, added to the client's configured silence duration. */
  speechEnd: number;
  /**
   * Delay until a manual commit is acknowledged. The other delays include the network round trip; the presets omit this
   * one.
   */
  commit: number;
  /** Delay from the commit to the transcript. */
  transcript: number;
  /** Delay from the end of a word's audio until a streaming STT reports the word. */
  sttWord: number;
  firstAudio: number;
  /** Delay between 200 ms audio chunks. */
  nextAudio: number;
  /** Delay until a realtime model completes a short text response or a tool call. */
  textResponse: number;
  chat: number;
  /** Delay from a cancellation until the response is done. */
  cancel: number;
}

const TYPICAL_PROFILE: LatencyProfile = {
  connect: 750,
  speechStart: 100,
  speechEnd: 70,
  commit: 0,
  transcript: 600,
  sttWord: 250,
  firstAudio: 626,
  nextAudio: 28,
  textResponse: 500,
  chat: 450,
  cancel: 190,
};

export const LATENCY_PRESETS = {
  instant: Object.fromEntries(Object.keys(TYPICAL_PROFILE).map((name) => [name, 0])) as unknown as LatencyProfile,
  typical: TYPICAL_PROFILE,
  slow: {
    ...TYPICAL_PROFILE,
    connect: 1600,
    transcript: 1000,
    sttWord: 400,
    firstAudio: 813,
    textResponse: 700,
    chat: 700,
  },
};

/** A preset name, or a partial profile whose omitted delays are 0. */
export type LatencySetting = keyof typeof LATENCY_PRESETS | Partial<LatencyProfile>;

const JITTER_RATIO = 0.2;

/** Samples delays with seeded jitter of ±20%. */
export class LatencySimulator {
  readonly #random: () => number;
  #profile = LATENCY_PRESETS.instant;

  constructor(setting: LatencySetting = "instant", seed = 1) {
    this.#random = createSeededRandom(seed);
    this.set(setting);
  }

  set(setting: LatencySetting): void {
    this.#profile = typeof setting === "string" ? LATENCY_PRESETS[setting] : { ...LATENCY_PRESETS.instant, ...setting };
  }

  sampleDelay(name: keyof LatencyProfile): number {
    return this.#profile[name] * (1 + JITTER_RATIO * (2 * this.#random() - 1));
  }

  /**
   * Returns the `performance.now()` time at which the delay expires. Processing time before then overlaps the delay.
   */
  computeDeadline(name: keyof LatencyProfile): number {
    return performance.now() + this.sampleDelay(name);
  }
}

/** Sleeps until `deadline`. Always yields to the event loop, so that a client can act between two zero-delay steps. */
export function sleepUntil(deadline: number): Promise<void> {
  const ms = Math.round(deadline - performance.now());
  return new Promise((resolve) => (ms > 0 ? setTimeout(resolve, ms).unref() : setImmediate(resolve)));
}

/** Returns a deterministic generator of numbers in [0, 1), implemented as a hashed counter. */
export function createSeededRandom(seed: number): () => number {
  let counter = Math.imul(seed, 0x2545f491);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}
