import { parseArgs } from "node:util";
import { z } from "zod";
import { synthesizeClip } from "../../mocks/audio/clips.ts";
import { LATENCY_PRESETS } from "../../mocks/latency.ts";
import { enableTmpfsStorage } from "../tmpfs.ts";
import { startCallsheet } from "./callsheet.ts";
import { startLagMonitor } from "./lag-monitor.ts";
import { registerIntents } from "./mock-llm.ts";
import { installPeer, startPeer } from "./peer/start.ts";
import { PROVIDERS } from "./providers.ts";
import { printReport, type Result } from "./report.ts";
import { runRound } from "./round.ts";
import type { SystemUnderTest } from "./system-under-test.ts";
import { createGeneratedWorkload } from "./workloads/generated.ts";
import { createTemplatesWorkload } from "./workloads/templates.ts";

const WORKLOADS = { templates: createTemplatesWorkload, generated: createGeneratedWorkload };

const flagsSchema = z.object({
  /** Three calls per workload, with the `typical` delays. */
  quick: z.boolean().optional(),
  /** Calls per workload, for each system in each round. */
  calls: z.coerce.number().int().min(1).optional(),
  delays: z.enum(["typical", "slow"]).optional(),
  workload: z.enum(["templates", "generated"]).optional(),
  only: z.enum(["callsheet", "peer"]).optional(),
  speech: z.enum(Object.keys(PROVIDERS)).default("openai"),
  /** Overrides the number of preemptive replies. */
  guesses: z.coerce.number().int().optional(),
  seed: z.coerce.number().int().default(1),
});
const options = Object.keys(flagsSchema.shape).map((name) => [name, { type: name === "quick" ? "boolean" : "string" }]);
const flags = flagsSchema.parse(parseArgs({ options: Object.fromEntries(options) }).values);

const latencyPresets = flags.delays
  ? [flags.delays]
  : flags.quick
    ? ["typical" as const]
    : (["typical", "slow"] as const);
const workloads = Object.entries(WORKLOADS)
  .filter(([name]) => name === (flags.workload ?? name))
  .map(([, createWorkload]) => createWorkload(flags.calls ?? (flags.quick ? 3 : 9), flags.seed));

async function runWorkload(
  delays: keyof typeof LATENCY_PRESETS,
  workload: (typeof workloads)[number],
  failures: string[],
): Promise<Result[]> {
  const openai = await PROVIDERS.openai!(flags.seed);
  const callsheetProvider = flags.speech === "openai" ? openai : await PROVIDERS[flags.speech]!(flags.seed);
  const providers = [...new Set([openai, callsheetProvider])];
  const targets: SystemUnderTest[] = [];
  const results: Result[] = [];
  try {
    for (const { llm } of providers) registerIntents(llm, workloads);
    if (flags.only !== "callsheet") targets.push(await startPeer(workload, openai));
    if (flags.only !== "peer")
      targets.push(await startCallsheet(workload, callsheetProvider, { guesses: flags.guesses }));
    for (const cache of ["cold", "warm"] as const) {
      if (cache === "warm") {
        for (const { latency } of providers) latency.set("instant");
        for (const target of targets) await target.warmUp();
      }
      for (const { latency } of providers) latency.set(LATENCY_PRESETS[delays]);
      const stopLagMonitor = startLagMonitor(targets);
      results.push(...(await runRound(targets)).map((entry) => ({ ...entry, delays, cache })));
      console.log(`${workload.name}, ${delays}, ${cache}: ${stopLagMonitor().summary}`);
    }
    failures.push(...providers.flatMap((provider) => provider.getProtocolErrors()));
    return results;
  } finally {
    for (const service of [...targets, ...providers]) await service.stop();
  }
}

if (flags.only !== "callsheet") installPeer();
enableTmpfsStorage();
for (const { name, scenarios } of workloads) {
  const turns = scenarios.flatMap((scenario) => scenario.turns);
  const parts = turns.flatMap(({ script, words }) => script ?? words);
  for (const part of parts) if (typeof part === "string") await synthesizeClip(part);
  const transitionCount = turns.filter(({ from, to }) => from !== to).length;
  const pauseCount = turns.filter(({ script }) => script).length;
  console.log(
    `${name}: ${scenarios.length} calls, ${turns.length} turns; ${transitionCount} move and ${pauseCount} hold a pause.`,
  );
}

const failures: string[] = [];
const results: Result[] = [];
// Runs the workloads sequentially, because running both concurrently would saturate two cores.
for (const delays of latencyPresets) {
  for (const workload of workloads) results.push(...(await runWorkload(delays, workload, failures)));
}
for (const { target, delays, cache, calls } of results) {
  failures.push(...calls.flatMap(({ fault }) => (fault ? `${target}, ${delays}, ${cache}, ${fault}` : [])));
}

const headline = printReport(results);
for (const fault of failures) console.log(`FAILED: ${fault}`);
console.log(JSON.stringify(failures.length ? { failed: failures.length } : headline));
process.exitCode = failures.length ? 1 : 0;
