/** Counters that can be summed across calls and days. A key is a metric name or `group:name`. */
export class Counters {
  readonly #counts = new Map<string, number>();

  add(key: string, amount = 1): void {
    this.#counts.set(key, this.get(key) + amount);
  }

  addAll(counts: Record<string, number>): void {
    for (const key in counts) this.add(key, counts[key]);
  }

  get(key: string): number {
    return this.#counts.get(key) ?? 0;
  }

  /** Returns the counters of `group`, keyed by name. */
  getGroup(group: string): Record<string, number> {
    const prefix = `${group}:`;
    const members = [...this.#counts].filter(([key]) => key.startsWith(prefix));
    return Object.fromEntries(members.map(([key, count]) => [key.slice(prefix.length), count]));
  }

  toRecord(): Record<string, number> {
    return Object.fromEntries(this.#counts);
  }
}

/** The width ratio of consecutive histogram buckets. Histograms can be summed, unlike percentiles. */
const BUCKET_GROWTH_FACTOR = 1.05;

export function getLatencyBucket(ms: number): number {
  return Math.round(Math.log1p(Math.max(0, ms)) / Math.log(BUCKET_GROWTH_FACTOR));
}

/** Returns the nearest-rank percentile, accurate to 2.5%, or null for an empty histogram. */
export function computePercentile(buckets: Record<string, number>, quantile: number): number | null {
  // Integer keys enumerate in ascending order.
  const entries = Object.entries(buckets);
  let rank = quantile * entries.reduce((sum, [, count]) => sum + count, 0);
  for (const [bucket, count] of entries) {
    rank -= count;
    if (rank <= 0) return Math.round(BUCKET_GROWTH_FACTOR ** Number(bucket) - 1);
  }
  return null;
}
