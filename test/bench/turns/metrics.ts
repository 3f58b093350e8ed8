import { getGroup, getTranscript } from "./dataset.ts";
import { containsWords, splitWords } from "./mock-llm.ts";
import type { Trial } from "./stage.ts";
import { REPLY_TIMEOUT_MS, type TurnResult } from "./turn-trial.ts";

/** Returns the fraction of trials that satisfy `predicate`, averaged over the clip groups. */
export function computeShare<Result>(trials: Trial<Result>[], predicate: (trial: Trial<Result>) => unknown): number {
  const groups = [...Map.groupBy(trials, ({ clip }) => getGroup(clip)).values()];
  return groups.reduce((sum, group) => sum + group.filter(predicate).length / group.length, 0) / groups.length;
}

/** Returns the smallest value with at least `percent` of the weight at or below it, or NaN if there are no values. */
export function computeWeightedPercentile(entries: { value: number; weight: number }[], percent: number): number {
  let remainingWeight = (entries.reduce((sum, { weight }) => sum + weight, 0) * percent) / 100;
  for (const { value, weight } of entries.toSorted((a, b) => a.value - b.value)) {
    remainingWeight -= weight;
    if (remainingWeight < 1e-9) return value;
  }
  return NaN;
}

/** Returns the trial's result. A failed call is reported as a missing reply. */
export function getTurnResult({ result }: Trial<TurnResult>): TurnResult {
  return result ?? { outcome: "missing", latencyMs: REPLY_TIMEOUT_MS, lines: [] };
}

/** Whether the call has a record in which no single turn contains all the clip's words. */
export function hasIncompleteRecord({ clip, recordedTurns }: Trial<unknown>): boolean {
  const words = splitWords(getTranscript(clip));
  return recordedTurns !== undefined && !recordedTurns.some((turn) => containsWords(splitWords(turn), words));
}

/** Aggregates turn metrics with equal total weight per clip kind. Latency excludes cut-off turns. */
export function summarizeTurns(trials: Trial<TurnResult>[]) {
  const kinds = Map.groupBy(trials, ({ clip }) => clip.kind);
  const hasOutcome = (outcome: TurnResult["outcome"]) => (trial: Trial<TurnResult>) =>
    getTurnResult(trial).outcome === outcome;
  const latencies = trials
    .filter((trial) => !hasOutcome("cut-off")(trial))
    .map((trial) => ({ value: getTurnResult(trial).latencyMs, weight: 1 / kinds.get(trial.clip.kind)!.length }));
  const hasRecords = trials.some(({ recordedTurns }) => recordedTurns);
  return {
    turns: trials.length,
    cutOff: computeShare(trials, hasOutcome("cut-off")),
    p50Ms: Math.round(computeWeightedPercentile(latencies, 50)),
    p90Ms: Math.round(computeWeightedPercentile(latencies, 90)),
    wrong: trials.filter(hasOutcome("wrong")).length,
    missing: trials.filter(hasOutcome("missing")).length,
    ...(hasRecords && { incompleteRecord: computeShare(trials, hasIncompleteRecord) }),
  };
}

export function summarizeByKind(trials: Trial<TurnResult>[]) {
  const kinds = [...Map.groupBy(trials, ({ clip }) => clip.kind)].sort(([a], [b]) => a.localeCompare(b));
  return Object.fromEntries(kinds.map(([kind, group]) => [kind, summarizeTurns(group)]));
}
