import { computeLevel } from "../../mocks/audio/dsp.ts";
import { computePercentile } from "../percentile.ts";
import { getGroup, getTranscript } from "./dataset.ts";
import { type FalseInterruptionResult, STOP_TIMEOUT_MS } from "./interruption-trial.ts";
import { computeShare, getTurnResult, hasIncompleteRecord, summarizeByKind, summarizeTurns } from "./metrics.ts";
import type { LaneResult, Trial } from "./stage.ts";
import type { TurnResult } from "./turn-trial.ts";

/** Latency threshold above which `--verbose` lists a reply. */
const SLOW_REPLY_MS = 1_000;

/**
 * RMS threshold (full scale 32,768) below which a labelled clip is near-silent. Such clips are still included in the
 * metrics.
 */
const MIN_CLIP_RMS = 50;

export interface Results {
  turns: LaneResult<TurnResult>[];
  falseInterruptions: LaneResult<FalseInterruptionResult>[];
  interruptions: LaneResult<{ stopMs: number }>[];
}

/** Rounds numbers to three decimals. NaN, as for a metric with no samples, becomes `null`. */
export function formatJson(value: object): string {
  return JSON.stringify(value, (_key, item) => (typeof item === "number" ? Number(item.toFixed(3)) : item));
}

function printTable(title: string, rows: object): void {
  console.log(`\n${title}`);
  console.table(JSON.parse(formatJson(rows)));
}

export function printTurns({ name, trials }: LaneResult<TurnResult>, isVerbose: boolean): void {
  printTable(name, { ...summarizeByKind(trials), all: summarizeTurns(trials) });
  for (const trial of trials.toSorted((a, b) => a.clip.id.localeCompare(b.clip.id))) {
    const { outcome, latencyMs, lines } = getTurnResult(trial);
    const isFailure = outcome === "wrong" || outcome === "missing";
    const isIncomplete = hasIncompleteRecord(trial);
    if (!isFailure && !(isVerbose && (outcome === "cut-off" || latencyMs > SLOW_REPLY_MS || isIncomplete))) continue;
    const details = [
      `  ${trial.clip.id} ${outcome} ${Math.round(latencyMs)} ms: ${formatWords(trial)}`,
      computeLevel(trial.clip.samples) < MIN_CLIP_RMS && "the clip is almost silent",
      isIncomplete && `recorded ${JSON.stringify(trial.recordedTurns)}`,
      isFailure && `agent said ${JSON.stringify(lines)}`,
    ];
    console.log(details.filter(Boolean).join(" | "));
  }
}

/** Formats the clip's words, annotated with each pause of at least 200 ms. */
function formatWords({ clip: { words } }: Trial<unknown>): string {
  const parts = words.map(([word, startMs], index) => {
    const pauseMs = startMs - (words[index - 1]?.[2] ?? startMs);
    return pauseMs >= 200 ? `(${pauseMs}) ${word}` : word;
  });
  return parts.join(" ");
}

/** Aggregates false-interruption trials. A failed call is counted as paused and not resumed (`isStuck`). */
function summarizeFalseInterruptions(trials: Trial<FalseInterruptionResult>[]) {
  return {
    clips: trials.length,
    pauseRate: computeShare(trials, ({ result }) => result?.isPaused ?? true),
    restarted: trials.filter(({ result }) => result?.isRestarted).length,
    becameTurn: trials.filter(({ recordedTurns }) => recordedTurns?.length).length,
    stuck: trials.filter(({ result }) => result?.isStuck ?? true).length,
  };
}

export function printFalseInterruptions({ name, trials }: LaneResult<FalseInterruptionResult>, isVerbose: boolean) {
  const groups = [...Map.groupBy(trials, ({ clip }) => getGroup(clip))];
  const rows = Object.fromEntries(groups.map(([group, members]) => [group, summarizeFalseInterruptions(members)]));
  printTable(`${name}: sounds over a line`, rows);
  for (const { clip, result, recordedTurns } of isVerbose ? trials : []) {
    if (!result?.isPaused && !recordedTurns?.length) continue;
    console.log(`  ${clip.id} ${getTranscript(clip)} ${JSON.stringify({ ...result, recordedTurns })}`);
  }
}

function summarizeInterruptions(trials: Trial<{ stopMs: number }>[]) {
  const times = trials.map(({ result }) => result?.stopMs ?? STOP_TIMEOUT_MS);
  return {
    clips: trials.length,
    p50Ms: Math.round(computePercentile(times, 50)),
    p90Ms: Math.round(computePercentile(times, 90)),
    notStopped: times.filter((ms) => Math.round(ms) >= STOP_TIMEOUT_MS).length,
  };
}

export function printInterruptions(lanes: Results["interruptions"]): void {
  const rows = Object.fromEntries(lanes.map(({ name, trials }) => [name, summarizeInterruptions(trials)]));
  printTable("Real interruptions, from the start of the first word to the clear", rows);
}

/** Compares a `Lane` with the peer, or a noisy `Lane` with its clean baseline, on the clips common to both. */
function summarizeLane({ name, trials, tokenCount }: LaneResult<TurnResult>, lanes: Results["turns"]) {
  const laneSummary = summarizeTurns(trials);
  const maxKindCutOff = Math.max(...Object.values(summarizeByKind(trials)).map(({ cutOff }) => cutOff));
  const summary = { ...laneSummary, maxKindCutOff, tokensPerTurn: Math.round(tokenCount / trials.length) };
  const isNoisy = name.endsWith("-noisy");
  const peerName = name.endsWith("-generated") ? "peer-generated" : "peer";
  const baseline = lanes.find((lane) => lane.name === (isNoisy ? name.replace("-noisy", "") : peerName));
  if (!baseline || baseline.name === name) return summary;
  const clips = new Set(trials.map(({ clip }) => clip));
  const baselineSummary = summarizeTurns(baseline.trials.filter(({ clip }) => clips.has(clip)));
  if (isNoisy)
    return {
      ...summary,
      p50Slowdown: laneSummary.p50Ms / baselineSummary.p50Ms,
      p90Slowdown: laneSummary.p90Ms / baselineSummary.p90Ms,
    };
  const tokens = tokenCount / trials.length / (baseline.tokenCount / baseline.trials.length);
  // A reply that starts before the last word ends has no meaningful ratio, so latency is at least 1 ms.
  const [p50Ratio, p90Ratio] = [
    baselineSummary.p50Ms / Math.max(1, laneSummary.p50Ms),
    baselineSummary.p90Ms / Math.max(1, laneSummary.p90Ms),
  ];
  return { ...summary, p50Ratio, p90Ratio, tokens };
}

/**
 * Builds the final summary line. `noisy`, `noisePauseRate`, `interruptionP50Ms` and `tokens` report the worse result of
 * the cascade and OpenAI.
 */
export function buildHeadline({ turns, falseInterruptions, interruptions }: Results): object {
  const lanes: Record<string, Record<string, number | undefined>> = {};
  for (const lane of turns) lanes[lane.name] = summarizeLane(lane, turns);
  if (turns.length)
    printTable("All lanes. Ratios of time are the peer's over ours; of tokens, ours over the peer's", lanes);
  for (const { name, trials } of interruptions) lanes[name] = summarizeInterruptions(trials);
  for (const { name, trials } of falseInterruptions) {
    for (const [type, group] of Map.groupBy(trials, ({ clip }) => clip.type)) {
      lanes[name.replace("noise", type)] = summarizeFalseInterruptions(group);
    }
  }
  const getWorst = (suffix: string, metric: string) => {
    const values = ["cascade", "openai"].flatMap((system) => lanes[system + suffix]?.[metric] ?? []);
    return values.length ? Math.max(...values) : undefined;
  };
  const noisyMetrics = ["cutOff", "p50Slowdown", "p90Slowdown"].map((metric) => [metric, getWorst("-noisy", metric)]);
  return {
    ...lanes,
    noisy: lanes["cascade-noisy"] && Object.fromEntries(noisyMetrics),
    noisePauseRate: getWorst("-noise", "pauseRate"),
    interruptionP50Ms: getWorst("-interruptions", "p50Ms"),
    tokens: getWorst("", "tokens"),
  };
}
