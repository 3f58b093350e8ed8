import type { CallRecord } from "../record.ts";
import { calculateCost } from "./cost.ts";
import { Counters, getLatencyBucket } from "./counters.ts";

/** Outcomes that count as a caller disconnect before the workflow ended the call. */
const CALLER_DISCONNECT_OUTCOMES = ["hang-up", "abandoned", "dropped", "silence"];

/** Returns one call's increments to the daily rollup: `totals` for the metrics, `paths` for the canvas. */
export function computeCallCounters(record: CallRecord): { totals: Counters; paths: Counters } {
  const totals = new Counters();
  const paths = new Counters();
  const callerTurns = new Set<number>();
  const modelTurns = new Set<number>();
  for (const event of record.events) {
    if (event.type === "caller") callerTurns.add(event.turn);
    if (event.type === "decided" && event.director === "model") modelTurns.add(event.turn);
    if (event.type === "entered" && event.via !== "return") paths.add(`visit:${event.nodeId}`);
    if (event.type === "entered" && event.edgeId) paths.add(`edge:${event.edgeId}`);
    if (event.type === "routed" && event.stayed) paths.add(`again:${event.nodeId}`);
    if (event.type === "usage") {
      const cost = calculateCost(event);
      totals.add(cost === undefined ? `unpriced:${event.model}` : "costUsd", cost);
    }
  }
  totals.addAll({
    calls: 1,
    durationMs: Math.round(record.durationMs),
    turns: callerTurns.size,
    noModelTurns: [...callerTurns].filter((turn) => !modelTurns.has(turn)).length,
    [`outcome:${record.outcome}`]: 1,
    [`channel:${record.channel}`]: 1,
  });
  for (const { replyMs } of record.timings) totals.add(`reply:${getLatencyBucket(replyMs)}`);
  if (record.node && CALLER_DISCONNECT_OUTCOMES.includes(record.outcome ?? "")) paths.add(`left:${record.node}`);
  return { totals, paths };
}
