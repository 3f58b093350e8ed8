import { setTimeout as sleep } from "node:timers/promises";
import { speechSettingsSchema } from "../../../worker/voice/speech/settings.ts";
import type { MockCaller } from "../../mocks/callers/caller.ts";
import type { LatencySetting } from "../../mocks/latency.ts";
import type { LlmHandler } from "../../mocks/llm/types.ts";
import { startCallsheet } from "../latency/callsheet.ts";
import { startLagMonitor } from "../latency/lag-monitor.ts";
import { installPeer, startPeer } from "../latency/peer/start.ts";
import { PROVIDERS, type SimulatedProvider } from "../latency/providers.ts";
import { BILLING_DELAY_MS } from "../latency/round.ts";
import type { SystemUnderTest } from "../latency/system-under-test.ts";
import type { Clip } from "./dataset.ts";
import { buildWorkload, DISCLOSURE_FLOW, type Flow, NEXT_LINE } from "./flows.ts";
import { WARM_UP_ANSWER } from "./mock-llm.ts";

/**
 * Speed multiplier for calls that only play the question. They need no turn detection, so they can run faster than real
 * time.
 */
const QUESTION_ONLY_SPEED = 4;
/** Delay between the starts of the initial calls, so that they do not connect simultaneously. */
const STAGGER_MS = 100;

/** One system under test, with a deployment and an account of its own. */
export interface Lane {
  name: string;
  system: "cascade" | "openai" | "gemini" | "peer";
  /** Overrides the default `speech.recogniser`. */
  stt?: string;
}

/** A set of clips played to several `Lane`s concurrently, so that all run under the same load. */
export interface Stage<Result> {
  name: string;
  lanes: Lane[];
  flows: Flow[];
  clips: Clip[];
  getFlowIndex(clip: Clip): number;
  runTrial(caller: MockCaller, clip: Clip): Promise<Result>;
}

export interface StageOptions {
  handler: LlmHandler;
  delays: LatencySetting;
  seed: number;
  concurrency: number;
}

/**
 * One clip's trial. `result` is undefined if the call failed with `error`. `recordedTurns` is undefined for the peer,
 * which has no call record.
 */
export interface Trial<Result> {
  clip: Clip;
  result?: Result;
  error?: string;
  recordedTurns?: string[];
}

export interface LaneResult<Result> {
  name: string;
  trials: Trial<Result>[];
  /** Billed token count, excluding the tokens of the question. */
  tokenCount: number;
}

export async function runStage<Result>(stage: Stage<Result>, options: StageOptions) {
  await using stack = new AsyncDisposableStack();
  const providers = new Map<string, SimulatedProvider>();
  const targets: SystemUnderTest[] = [];
  for (const { name, system, stt } of stage.lanes) {
    const providerName = system === "peer" ? "openai" : system;
    const provider =
      providers.get(providerName) ?? stack.adopt(await PROVIDERS[providerName]!(options.seed), (mock) => mock.stop());
    providers.set(providerName, provider);
    provider.llm.handler = options.handler;
    const workload = buildWorkload(name, stage.flows);
    if (system === "peer") installPeer();
    const target = await (system === "peer"
      ? startPeer(workload, provider)
      : startCallsheet(workload, provider, speechSettingsSchema.parse({ recogniser: stt })));
    targets.push(stack.adopt(target, (system) => system.stop()));
  }

  const questionTokenCounts = await Promise.all(targets.map((target) => warmUpTarget(target, stage.flows)));
  const initialTokenCounts = targets.map((target) => target.getUsage().tokens);
  for (const { latency } of providers.values()) latency.set(options.delays);
  const stopLagMonitor = startLagMonitor(targets);
  const trials = await runTrials(stage, targets, options.concurrency);
  const { isStarved, summary } = stopLagMonitor();
  console.log(`${stage.name}: ${stage.clips.length} clips on each of ${targets.length} lanes; ${summary}`);
  await sleep(BILLING_DELAY_MS);

  const lanes = stage.lanes.map(({ name }, index): LaneResult<Result> => {
    const totalCount = targets[index]!.getUsage().tokens - initialTokenCounts[index]!;
    return { name, trials: trials[index]!, tokenCount: totalCount - questionTokenCounts[index]! * stage.clips.length };
  });
  return { lanes, isStarved, rejections: [...providers.values()].flatMap((provider) => provider.getProtocolErrors()) };
}

/**
 * Populates the TTS cache with provider delays disabled. Returns the mean token count of a warm call up to the end of
 * its question.
 */
async function warmUpTarget(target: SystemUnderTest, flows: Flow[]): Promise<number> {
  const callEveryFlow = async (shouldAnswer: boolean) => {
    const calls = flows.map(async (flow, index) => {
      const caller = target.dial(index, {
        speed: shouldAnswer && flow !== DISCLOSURE_FLOW ? 1 : QUESTION_ONLY_SPEED,
      });
      const waitForLine = (line: string) =>
        caller.waitUntil(() => caller.transcript.endsWith(line), `"${line}" in warm-up`);
      try {
        await waitForLine(flow.question);
        if (!shouldAnswer || flow === DISCLOSURE_FLOW) return;
        await caller.waitForSilence();
        await caller.say(WARM_UP_ANSWER);
        await waitForLine(NEXT_LINE);
      } finally {
        await caller.hangUp();
      }
    });
    await Promise.all(calls);
    await sleep(BILLING_DELAY_MS);
    return target.getUsage().tokens;
  };
  const coldTokenCount = await callEveryFlow(true);
  return ((await callEveryFlow(false)) - coldTokenCount) / flows.length;
}

/**
 * Runs the clips in descending order of duration, to keep concurrency high until the end. Returns each target's trials.
 */
async function runTrials<Result>(stage: Stage<Result>, targets: SystemUnderTest[], concurrency: number) {
  const trials = targets.map((): Trial<Result>[] => []);
  const queue = stage.clips
    .toSorted((a, b) => b.samples.length - a.samples.length)
    .flatMap((clip) => targets.map((_, laneIndex) => ({ clip, laneIndex })));
  const workers = Array.from({ length: Math.min(concurrency, queue.length) }, async (_, workerIndex) => {
    await sleep(workerIndex * STAGGER_MS);
    for (let job = queue.shift(); job; job = queue.shift()) {
      trials[job.laneIndex]!.push(await runCall(stage, targets[job.laneIndex]!, job.clip));
    }
  });
  await Promise.all(workers);
  return trials;
}

async function runCall<Result>(stage: Stage<Result>, target: SystemUnderTest, clip: Clip): Promise<Trial<Result>> {
  const caller = target.dial(stage.getFlowIndex(clip));
  try {
    const result = await stage.runTrial(caller, clip).finally(() => caller.hangUp());
    const record = await target.fetchRecord?.(caller);
    const recordedTurns = record?.events.flatMap((event) => (event.type === "caller" ? event.text : []));
    return { clip, result, recordedTurns };
  } catch (error) {
    return { clip, error: (error as Error).message };
  }
}
