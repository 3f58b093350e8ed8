import { computePercentile } from "./percentile.ts";

/**
 * Returns the first and median durations. `createOperation` receives the round index, so that it can avoid cache hits.
 */
export async function measureMilliseconds(
  createOperation: (round: number) => () => unknown,
): Promise<{ first: number; median: number }> {
  const times: number[] = [];
  for (let round = 0; round < 9; round++) {
    const operation = createOperation(round);
    const start = performance.now();
    await operation();
    times.push(Number((performance.now() - start).toFixed(1)));
  }
  return { first: times[0]!, median: computePercentile(times, 50) };
}
