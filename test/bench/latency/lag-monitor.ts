import { loadavg } from "node:os";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { computePercentile } from "../percentile.ts";
import type { SystemUnderTest } from "./system-under-test.ts";

const RESOLUTION_MS = 10;
const PING_INTERVAL_MS = 500;
/**
 * Maximum event-loop lag, at p99 in the benchmark process or p90 in a Worker. Above it, CPU contention distorts the
 * results.
 */
const MAX_LAG_MS = 75;

/** Measures the event-loop lag of this process and of each Worker until the returned function is called. */
export function startLagMonitor(targets: SystemUnderTest[]): () => { isStarved: boolean; summary: string } {
  const histogram = monitorEventLoopDelay({ resolution: RESOLUTION_MS });
  const startedAt = performance.now();
  const workers = targets.flatMap(({ ping }) => (ping ? { ping, roundTripsMs: [] as number[] } : []));
  const timer = setInterval(() => {
    for (const { ping, roundTripsMs } of workers) {
      const sentAt = performance.now();
      const recordRoundTrip = () => roundTripsMs.push(performance.now() - sentAt);
      ping().then(recordRoundTrip, recordRoundTrip);
    }
  }, PING_INTERVAL_MS).unref();
  histogram.enable();
  return () => {
    clearInterval(timer);
    histogram.disable();
    const ownLagMs = Math.round(histogram.percentile(99) / 1e6 - RESOLUTION_MS);
    const workerLagMs = Math.round(
      Math.max(0, ...workers.map(({ roundTripsMs }) => computePercentile(roundTripsMs, 90))),
    );
    const isStarved = ownLagMs > MAX_LAG_MS || workerLagMs > MAX_LAG_MS;
    const summary = [
      `${Math.round((performance.now() - startedAt) / 1000)} s at load ${loadavg()[0]?.toFixed(1)}.`,
      `Event-loop lag: benchmark ${ownLagMs} ms at p99, slowest Worker ${workerLagMs} ms at p90.`,
      ...(isStarved ? ["STARVED: the results are unreliable."] : []),
    ];
    return { isStarved, summary: summary.join(" ") };
  };
}
