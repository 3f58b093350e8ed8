import { parseArgs } from "node:util";
import { enableTmpfsStorage } from "../tmpfs.ts";
import { measureMemory } from "./memory.ts";
import { compareRelays } from "./relay.ts";
import { timeTurns } from "./turns.ts";

const CALL_COUNT = 50;

const { quick, only } = parseArgs({ options: { quick: { type: "boolean" }, only: { type: "string" } } }).values;
const roundNumbers = (_key: string, value: unknown) => (typeof value === "number" ? Number(value.toFixed(2)) : value);
const printTable = (title: string, rows: object) => {
  console.log(`\n${title}`);
  console.table(JSON.parse(JSON.stringify(rows, roundNumbers)));
};

const BENCHMARKS: Record<string, () => Promise<object>> = {
  async turns() {
    const turnCount = quick ? 50 : 300;
    const [small, large] = [await timeTurns(10, turnCount), await timeTurns(2000, turnCount)];
    printTable("Milliseconds from a transcript to the reply's audio, with no model asked", {
      "10 nodes": small,
      "2,000 nodes": large,
    });
    return { turnP99Ms: { 10: small.p99, 2000: large.p99 } };
  },
  async relay() {
    const { bare, callsheet } = await compareRelays(CALL_COUNT, quick ? 4 : 20);
    printTable(`Milliseconds to relay a frame, with ${CALL_COUNT} calls at once`, { bare, callsheet });
    if (callsheet.lost) process.exitCode = 1;
    return { relay: { p50: callsheet.p50 / bare.p50, p99: callsheet.p99 / bare.p99, lost: callsheet.lost } };
  },
  async memory() {
    const samples = await measureMemory(quick ? 6 : 30);
    printTable("The Worker's memory through one call's audio", samples);
    return { memoryGrowthMb: samples.at(-1)!.megabytes - samples[0]!.megabytes };
  },
};

if (only && !BENCHMARKS[only])
  throw new Error(`--only must be one of ${Object.keys(BENCHMARKS).join(", ")}; received "${only}"`);
enableTmpfsStorage();
const results = {};
for (const [name, run] of Object.entries(BENCHMARKS)) if (name === (only ?? name)) Object.assign(results, await run());
console.log(JSON.stringify(results, roundNumbers));
