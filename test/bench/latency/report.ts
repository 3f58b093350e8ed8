import { computePercentile } from "../percentile.ts";
import type { RoundResult } from "./round.ts";
import { getTurnKind } from "./workloads/workload.ts";

export type Result = RoundResult & { delays: string; cache: "cold" | "warm" };

/**
 * Maximum difference between caller-side and server-side latency. A larger difference indicates queuing in the runtime.
 */
const MAX_RUNTIME_LAG_MS = 200;

const roundTo = (value: number, digits = 0) => Number(value.toFixed(digits));

function computeMetrics({ calls, bill }: Result) {
  const turns = calls.flatMap((call) => call.turns).filter(({ isCutOff }) => !isCutOff);
  const getLatencies = (kind?: string) =>
    turns.filter(({ turn }) => !kind || getTurnKind(turn) === kind).map(({ ms }) => ms);
  const greetings = calls.flatMap(({ greetingMs }) => greetingMs ?? []);
  return {
    move: computePercentile(getLatencies("move"), 50),
    moveP95: computePercentile(getLatencies("move"), 95),
    stay: computePercentile(getLatencies("stay"), 50),
    stayP95: computePercentile(getLatencies("stay"), 95),
    p95: computePercentile(getLatencies(), 95),
    greeting: computePercentile(greetings, 50),
    cutOffs: calls.flatMap((call) => call.turns).length - turns.length,
    tokens: bill.tokens,
  };
}

/** Returns Callsheet's turns with their recorded stage timings. */
function getStageTimings({ calls }: Result) {
  return calls.flatMap(({ turns, record }) =>
    turns.flatMap(({ turn, ms, silenceMs, isCutOff }, index) => {
      const timing = record?.timings.find((entry) => entry.turn === index + 1);
      const decided = record?.events.find((event) => event.type === "decided" && event.turn === index + 1);
      return timing && !isCutOff
        ? { ...timing, turn, ms, silenceMs, byModel: decided?.type === "decided" && decided.director === "model" }
        : [];
    }),
  );
}

function formatLabel({ delays, cache, workload }: Result): string {
  return `${workload}, ${delays}, ${cache}`;
}

/** Computes latency ratios as peer / Callsheet (higher is better), and token and cost ratios as Callsheet / peer. */
function computeRatios(result: Result, results: Result[]) {
  const peer = results.find((other) => other.target === "peer" && formatLabel(other) === formatLabel(result));
  if (!peer) return undefined;
  const [callsheetMetrics, peerMetrics] = [computeMetrics(result), computeMetrics(peer)];
  const computeSpeedup = (name: keyof typeof callsheetMetrics) =>
    roundTo(peerMetrics[name] / callsheetMetrics[name], 2);
  return {
    move: computeSpeedup("move"),
    stay: computeSpeedup("stay"),
    p95: computeSpeedup("p95"),
    greeting: computeSpeedup("greeting"),
    cutOffs: callsheetMetrics.cutOffs,
    peerCutOffs: peerMetrics.cutOffs,
    tokens: roundTo(callsheetMetrics.tokens / peerMetrics.tokens, 2),
    dollars: roundTo(result.bill.dollars / peer.bill.dollars, 2),
  };
}

function printTimes(results: Result[]): void {
  console.log(
    "\nMilliseconds from the caller's last sound to the reply's first, plus the silence inside the reply, on turns that were not cut off. The provider's delays are simulated.",
  );
  const rows = results.map((result) => {
    const preemptiveTurns = getStageTimings(result).filter(({ guess }) => guess !== "none");
    const row = {
      turns: result.calls.flatMap(({ turns }) => turns).length,
      ...Object.fromEntries(Object.entries(computeMetrics(result)).map(([name, value]) => [name, roundTo(value)])),
      cached: result.bill.cachedTokens,
      dollars: roundTo(result.bill.dollars, 3),
      guessed: preemptiveTurns.length
        ? `${preemptiveTurns.filter(({ guess }) => guess === "right").length}/${preemptiveTurns.length}`
        : "",
    };
    return [`${formatLabel(result)}: ${result.target}`, row];
  });
  console.table(Object.fromEntries(rows));
}

function printStages(results: Result[]): void {
  console.log("\nWhere Callsheet's time goes with a warm cache: the median end of each stage.");
  const rows = results.flatMap((result) => {
    const groups = Map.groupBy(getStageTimings(result), ({ turn, guess }) => {
      const line = turn.line?.includes("[") || turn.line?.startsWith("I have") ? "line with values" : "fixed line";
      return `${result.workload}, ${result.delays}: ${getTurnKind(turn)}, ${turn.line ? line : `guess ${guess}`}`;
    });
    return [...groups].map(([label, stages]) => {
      const computeMedian = (name: "pauseMs" | "wordsMs" | "decisionMs" | "replyMs" | "silenceMs" | "ms") => {
        const values = stages.map((stage) => stage[name]);
        return roundTo(computePercentile(values, 50));
      };
      const counts = { turns: stages.length, byModel: stages.filter(({ byModel }) => byModel).length };
      const ends = {
        pause: computeMedian("pauseMs"),
        words: computeMedian("wordsMs"),
        decision: computeMedian("decisionMs"),
      };
      return [
        label,
        {
          ...counts,
          ...ends,
          reply: computeMedian("replyMs"),
          silence: computeMedian("silenceMs"),
          heard: computeMedian("ms"),
        },
      ] as const;
    });
  });
  console.table(Object.fromEntries(rows.sort(([left], [right]) => left.localeCompare(right))));
}

/** Prints the tables. Returns each workload's ratios for the first latency preset with a warm cache. */
export function printReport(results: Result[]): object {
  const callsheetResults = results.filter(({ target }) => target === "callsheet");
  const warm = callsheetResults.filter(({ cache }) => cache === "warm");
  printTimes(results);
  for (const result of callsheetResults) {
    const { length } = getStageTimings(result).filter(
      ({ ms, silenceMs, replyMs }) => ms - silenceMs - replyMs > MAX_RUNTIME_LAG_MS,
    );
    if (length)
      console.log(`${formatLabel(result)}: the runtime was behind its audio on ${length} turns, which still count.`);
  }
  if (warm.length) printStages(warm);
  if (callsheetResults.length * 2 !== results.length) return {};
  console.log("\nTimes as the peer's over Callsheet's; tokens and dollars as Callsheet's over the peer's.");
  console.table(
    Object.fromEntries(callsheetResults.map((result) => [formatLabel(result), computeRatios(result, results)])),
  );

  const headline = warm.filter(({ delays }) => delays === warm[0]?.delays);
  return Object.fromEntries(
    headline.map((result) => {
      const slow = warm.find(({ workload, delays }) => workload === result.workload && delays === "slow");
      return [
        result.workload,
        { ...computeRatios(result, results), slowP95: slow && computeRatios(slow, results)?.p95 },
      ];
    }),
  );
}
