import { execSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import type { RunRecord } from "../../../worker/agents/run/record.ts";
import { type App, startApp } from "../../support/app.ts";
import { createChildCpuClock } from "../startup/cpu-clock.ts";

export type Shape = { kind: "chain" | "fan"; size: number };

export interface Runner {
  /** Executes one run, and throws unless every node ran. */
  run(): Promise<void>;
  /** Resolves when the work that completed runs have deferred is done. It is part of the measured time. */
  waitUntilIdle?(): Promise<void>;
  /** Returns the CPU time used outside this process. */
  getServerCpuMs?(): number;
}

type Sample = { wallMs: number; cpuMs: number };

const CONCURRENCY = 50;
const HISTORY_POLL_INTERVAL_MS = 10;
const HISTORY_TIMEOUT_MS = 60_000;

/**
 * Warm-up and sample durations. workerd evicts a Durable Object and checkpoints its database after 10 s of inactivity.
 * `warmUpMs` exceeds that, so a sample includes as many evictions as creations, and the evictions complete before
 * LangGraph's sample starts.
 */
const DURATIONS = { warmUpMs: 12_000, sampleMs: 6_000 };
const QUICK_DURATIONS = { warmUpMs: 1_000, sampleMs: 2_000 };

const SHAPES: Record<string, Shape> = {
  chain100: { kind: "chain", size: 100 },
  fan100: { kind: "fan", size: 100 },
  chain1000: { kind: "chain", size: 1000 },
};
/** Graph shapes for a quick run. Omits `chain1000`, because LangGraph takes minutes to execute 50 runs of it. */
const QUICK_SHAPE_NAMES = ["chain100", "fan100"];

/** Builds the workflow document for a graph shape. Each node is a Switch that evaluates an equation. */
function buildDocument({ kind, size }: Shape) {
  const names = Array.from({ length: size }, (_, index) => `n${index}`);
  const nodes: object[] = names.map((id) => ({
    id,
    type: "switch",
    cases: [{ id: "go", condition: "{{ input.n }} > 0" }],
  }));
  const createEdge = (from: string | undefined, to: string) =>
    from ? { from, to, type: "conditional", case: "go" } : { from: "start", to, type: "parallel" };
  const edges = names.map((to, index) => createEdge(kind === "chain" ? names[index - 1] : undefined, to));
  if (kind === "fan") {
    nodes.push({ id: "join", type: "merge" });
    edges.push(...names.map((from) => createEdge(from, "join")));
  }
  return { format: 1, kind: "agent", nodes: [{ id: "start", type: "start" }, ...nodes], edges };
}

/**
 * Requests one run. Uses `node:http`, because client time is included in the measurement and `fetch` uses several times
 * the CPU time.
 */
async function requestRun({ origin, token }: App, workflowId: string): Promise<RunRecord> {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const clientRequest = request(`${origin}/api/workflows/${workflowId}/runs`, { method: "POST", headers });
  clientRequest.end(JSON.stringify({ input: { n: 1 }, wait: true }));
  const [response] = (await once(clientRequest, "response")) as [IncomingMessage];
  const body = await json(response);
  if (response.statusCode !== 201)
    throw new Error(`Expected status 201, received ${response.statusCode}: ${JSON.stringify(body)}`);
  return body as RunRecord;
}

async function createCallsheetRunner(app: App, shape: Shape): Promise<Runner> {
  const workflowId = await app.publish(buildDocument(shape));
  const historyQuery = "SELECT total(runs) AS runCount FROM run_days WHERE workflow_id = ?";
  let runCount = 0;
  return {
    getServerCpuMs: createChildCpuClock("workerd"),
    async run() {
      const { nodes } = await requestRun(app, workflowId);
      const completedCount = Object.values(nodes).filter(({ state }) => state === "completed").length;
      if (completedCount <= shape.size) throw new Error(`Callsheet ran ${completedCount} of ${shape.size} nodes`);
      runCount++;
    },
    // A run writes its history to D1 after its response.
    async waitUntilIdle() {
      const timeout = AbortSignal.timeout(HISTORY_TIMEOUT_MS);
      while ((await app.db.prepare(historyQuery).bind(workflowId).first("runCount")) !== runCount) {
        if (timeout.aborted) throw new Error(`run_days did not reach ${runCount} runs in ${HISTORY_TIMEOUT_MS} ms`);
        await sleep(HISTORY_POLL_INTERVAL_MS);
      }
    },
  };
}

/**
 * Executes runs sequentially in each of `concurrency` loops for `durationMs`. Returns the mean time per run, measured
 * until all runs complete.
 */
async function measureRuns(runner: Runner, concurrency: number, durationMs: number): Promise<Sample> {
  const [startedAt, startCpuMs] = [performance.now(), getCpuMs(runner)];
  let runCount = 0;
  await Promise.all(
    Array.from({ length: concurrency }, async () => {
      do {
        await runner.run();
        runCount++;
      } while (performance.now() - startedAt < durationMs);
    }),
  );
  await runner.waitUntilIdle?.();
  return { wallMs: (performance.now() - startedAt) / runCount, cpuMs: (getCpuMs(runner) - startCpuMs) / runCount };
}

/** Returns the CPU time of this process, which runs LangGraph and the HTTP client, plus that of the runner's server. */
function getCpuMs(runner: Runner): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000 + (runner.getServerCpuMs?.() ?? 0);
}

const roundTo = (digitCount: number, value: number) => Number(value.toFixed(digitCount));

const { values: flags, positionals } = parseArgs({ options: { quick: { type: "boolean" } }, allowPositionals: true });
const { warmUpMs, sampleMs } = flags.quick ? QUICK_DURATIONS : DURATIONS;
const defaultNames = flags.quick ? QUICK_SHAPE_NAMES : Object.keys(SHAPES);
const selectedShapes = (positionals.length > 0 ? positionals : defaultNames).map((name) => {
  const shape = SHAPES[name];
  if (!shape) throw new Error(`Unknown shape "${name}": expected one of ${Object.keys(SHAPES).join(", ")}`);
  return { name, shape };
});

if (!existsSync(`${import.meta.dirname}/node_modules`)) {
  execSync("npm ci --no-audit --no-fund", { cwd: import.meta.dirname, stdio: ["ignore", "ignore", "inherit"] });
}
const { createLangGraphRunner } = await import("./langgraph.ts");
const app = await startApp();
const table: Record<string, Record<string, number>> = {};
try {
  for (const { name, shape } of selectedShapes) {
    const callsheetRunner = await createCallsheetRunner(app, shape);
    for (const concurrency of [1, CONCURRENCY]) {
      await measureRuns(callsheetRunner, concurrency, warmUpMs);
      const callsheet = await measureRuns(callsheetRunner, concurrency, sampleMs);
      // The sample has its own checkpointer, so that the warm-up's checkpoints do not slow it.
      await measureRuns(createLangGraphRunner(shape), 1, warmUpMs);
      const langGraph = await measureRuns(createLangGraphRunner(shape), concurrency, sampleMs);
      table[`${name} x${concurrency}`] = {
        "Callsheet ms": roundTo(1, callsheet.wallMs),
        "LangGraph ms": roundTo(1, langGraph.wallMs),
        "Callsheet runs/s": roundTo(1, 1000 / callsheet.wallMs),
        "LangGraph runs/s": roundTo(1, 1000 / langGraph.wallMs),
        ratio: roundTo(2, langGraph.wallMs / callsheet.wallMs),
        "Callsheet CPU ms": roundTo(1, callsheet.cpuMs),
        "LangGraph CPU ms": roundTo(1, langGraph.cpuMs),
        "CPU ratio": roundTo(2, langGraph.cpuMs / callsheet.cpuMs),
      };
    }
  }
} finally {
  await app.stop();
}

console.log(`Mean time per run, back to back (x1) and ${CONCURRENCY} at once (x${CONCURRENCY}).
Callsheet: an HTTP request to the built Worker, a new Run object on disk and its history in D1.
LangGraph: in this process, in memory.`);
console.table(table);
console.log(JSON.stringify(Object.fromEntries(Object.entries(table).map(([name, { ratio }]) => [name, ratio]))));
