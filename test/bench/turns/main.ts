import { resolve } from "node:path";
import { synthesizeClip } from "../../mocks/audio/clips.ts";
import { createSeededRandom } from "../../mocks/latency.ts";
import { shuffleItems } from "../latency/workloads/workload.ts";
import { enableTmpfsStorage } from "../tmpfs.ts";
import { addNoise, type Clip, getGroup, loadClips, sampleClips } from "./dataset.ts";
import { parseFlags } from "./flags.ts";
import { buildFlows, DISCLOSURE_FLOW } from "./flows.ts";
import { runFalseInterruptionTrial, runInterruptionTrial } from "./interruption-trial.ts";
import { createLlmHandler, WARM_UP_ANSWER } from "./mock-llm.ts";
import {
  buildHeadline,
  formatJson,
  printFalseInterruptions,
  printInterruptions,
  printTurns,
  type Results,
} from "./report.ts";
import { type Lane, type LaneResult, runStage, type Stage } from "./stage.ts";
import { REPLY_TIMEOUT_MS, runTurnTrial, type TurnResult } from "./turn-trial.ts";

/** Default clip count per kind: `primary` for the four systems on clean audio, `secondary` for all other stages. */
const DEFAULT_PER_KIND = { primary: 24, secondary: 8 };
/** Multiplier from the per-kind clip count to the clip count of each noise group and of backchannels. */
const NOISE_SAMPLE_FACTOR = 3;
const SNR_DB = 10;

const flags = parseFlags();
const allClips = loadClips(resolve(process.env.INIT_CWD ?? ".", flags.directory));
const turnClips = allClips.filter(({ type }) => type === "turn");
const primaryCount = flags["per-kind"] ?? DEFAULT_PER_KIND.primary;
const secondaryCount = flags["per-kind"] ?? DEFAULT_PER_KIND.secondary;
const options = { ...flags, handler: createLlmHandler(turnClips) };
const results: Results = { turns: [], falseInterruptions: [], interruptions: [] };
const failures: string[] = [];
const starvedStages: string[] = [];

function createLanes(suffix: string, stt?: string, systems: Lane["system"][] = ["cascade", "openai"]): Lane[] {
  return systems.map((system) => ({ name: `${system}-${suffix}`, system, stt }));
}

/**
 * Runs a stage and collects its results. A stage error, a failed call or a mock protocol error fails the benchmark
 * after the remaining stages complete.
 */
async function collectStage<Result>(
  stage: Stage<Result>,
  concurrency = flags.concurrency,
): Promise<LaneResult<Result>[]> {
  if (!stage.lanes.length) return [];
  if (!stage.clips.length) {
    console.log(`${stage.name}: skipped, because ${flags.directory} has no clips for it.`);
    return [];
  }
  try {
    const { lanes, isStarved, rejections } = await runStage(stage, { ...options, concurrency });
    if (isStarved) starvedStages.push(stage.name);
    failures.push(...rejections.map((rejection) => `${stage.name}: ${rejection}`));
    for (const { name, trials } of lanes) {
      failures.push(...trials.flatMap(({ clip, error }) => (error ? `${name}, ${clip.id}: ${error}` : [])));
    }
    return lanes;
  } catch (error) {
    failures.push(`${stage.name}: ${(error as Error).message}`);
    return [];
  }
}

async function runTurnStage(
  name: string,
  lanes: Lane[],
  clips: Clip[],
  runTrial: Stage<TurnResult>["runTrial"] = runTurnTrial,
) {
  for (const lane of await collectStage({ name, lanes, clips, runTrial, ...buildFlows(clips, name === "generated") })) {
    printTurns(lane, flags.verbose);
    results.turns.push(lane);
  }
}

enableTmpfsStorage();
await synthesizeClip(WARM_UP_ANSWER);
console.log(
  `The providers' delays are simulated (${flags.delays}). Seed ${flags.seed}, ${flags.concurrency} calls at once.`,
);
const parts = new Set(flags.only);
const secondaryClips = sampleClips(turnClips, secondaryCount, flags.seed);
const disclosure = { flows: [DISCLOSURE_FLOW], getFlowIndex: () => 0 };

const systems = (["cascade", "openai", "gemini", "peer"] as const).filter((system) => parts.has(system));
await runTurnStage(
  "clean",
  systems.map((system) => ({ name: system, system })),
  sampleClips(turnClips, primaryCount, flags.seed),
);
if (parts.has("generated")) {
  await runTurnStage("generated", createLanes("generated", undefined, ["cascade", "openai", "peer"]), secondaryClips);
}
const sttLanes = [
  ...(parts.has("no-stt") ? createLanes("no-stt", "none") : []),
  ...(parts.has("openai-stt") ? createLanes("openai-stt", "openai", ["openai"]) : []),
];
await runTurnStage("stt", sttLanes, secondaryClips);
if (parts.has("noisy")) {
  const noises = shuffleItems(
    allClips.filter((clip) => getGroup(clip) === "environmental"),
    createSeededRandom(flags.seed),
  );
  await runTurnStage("noisy", createLanes("noisy"), noises.length ? secondaryClips : [], (caller, clip) => {
    const noise = noises[secondaryClips.indexOf(clip) % noises.length]!;
    return runTurnTrial(caller, clip, addNoise(clip, noise, SNR_DB, REPLY_TIMEOUT_MS));
  });
}
if (parts.has("noise")) {
  const clips = sampleClips(
    allClips.filter(({ type }) => type !== "turn"),
    NOISE_SAMPLE_FACTOR * secondaryCount,
    flags.seed,
  );
  const stage = { name: "noise", lanes: createLanes("noise"), clips, runTrial: runFalseInterruptionTrial };
  results.falseInterruptions = await collectStage({ ...stage, ...disclosure });
  for (const lane of results.falseInterruptions) printFalseInterruptions(lane, flags.verbose);
}
if (parts.has("interruptions")) {
  const stage = { name: "interruptions", lanes: createLanes("interruptions"), clips: secondaryClips };
  // Halves the concurrency, because call setup is a larger fraction of the CPU time for these short calls.
  const concurrency = Math.ceil(flags.concurrency / 2);
  results.interruptions = await collectStage({ ...stage, ...disclosure, runTrial: runInterruptionTrial }, concurrency);
  printInterruptions(results.interruptions);
}

const headline = buildHeadline(results);
for (const failure of new Set(failures)) console.log(`FAILED: ${failure}`);
console.log(formatJson({ ...headline, starvedStages, ...(failures.length > 0 && { failed: failures.length }) }));
process.exitCode = failures.length ? 1 : 0;
