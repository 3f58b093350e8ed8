const FRAMES_PER_BUCKET = 8;
const BUCKET_COUNT = 8;

/**
 * Estimates the noise floor as the minimum frame level over about 2 s, since speech has gaps and stationary noise does
 * not. Digital silence is included, so the floor of noise-gated audio is never estimated from speech.
 */
export class NoiseFloor {
  readonly #bucketMinimums = new Float64Array(BUCKET_COUNT).fill(Number.POSITIVE_INFINITY);
  #frameIndex = 0;

  /** Adds the level of a 32 ms frame and returns the floor, both in dBFS. */
  update(levelDb: number): number {
    const minimums = this.#bucketMinimums;
    const bucket = Math.floor(this.#frameIndex / FRAMES_PER_BUCKET);
    const isNewBucket = this.#frameIndex % FRAMES_PER_BUCKET === 0;
    minimums[bucket] = isNewBucket ? levelDb : Math.min(minimums[bucket] as number, levelDb);
    this.#frameIndex = (this.#frameIndex + 1) % (FRAMES_PER_BUCKET * BUCKET_COUNT);

    let floorDb = levelDb;
    for (let index = 0; index < BUCKET_COUNT; index++) floorDb = Math.min(floorDb, minimums[index] as number);
    return floorDb;
  }
}
