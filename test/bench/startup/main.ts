import { globSync, statSync } from "node:fs";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { resolvePackagePath } from "../../../cli/package-root.ts";
import { wranglerConfig } from "../../../cli/wrangler-config.ts";
import { collectStaticImports } from "../../support/static-imports.ts";
import { computePercentile } from "../percentile.ts";
import { createChildCpuClock } from "./cpu-clock.ts";

const ROUND_COUNT = 11;
const MAX_STARTUP_MS = 200;

/** Imports the Worker on demand, so that module loading is timed separately from workerd startup. */
const LOADER = `export default {
  async fetch(request) {
    if (request.url.endsWith("/idle")) return new Response();
    const { default: worker } = await import("./index.js");
    return request.url.endsWith("/load") ? new Response() : worker.fetch(request, {}, {});
  },
};`;

const workerDirectory = resolvePackagePath("dist/worker");
const modules = [
  { type: "ESModule" as const, path: `${workerDirectory}/loader.js`, contents: LOADER },
  ...globSync(`${workerDirectory}/*.js`).map((path) => ({ type: "ESModule" as const, path })),
];

async function measureStartup() {
  const options = {
    modules,
    modulesRoot: workerDirectory,
    compatibilityDate: wranglerConfig.compatibility_date,
    cf: false,
  };
  const miniflare = new Miniflare(convertV4MiniflareOptions(options));
  try {
    await miniflare.ready;
    const getCpuMs = createChildCpuClock("workerd");
    async function timeRequest(path: string) {
      const [cpu, wall] = [getCpuMs(), performance.now()];
      const response = await miniflare.dispatchFetch(`http://127.0.0.1${path}`);
      if (!response.ok) throw new Error(`${path} responded with status ${response.status}.`);
      await response.text();
      return [performance.now() - wall, getCpuMs() - cpu] as const;
    }
    await timeRequest("/idle");
    const [startMs, startCpuMs] = await timeRequest("/load");
    const [firstRequestMs, firstRequestCpuMs] = await timeRequest("/api/health");
    return { startMs, startCpuMs, firstRequestMs, firstRequestCpuMs };
  } finally {
    await miniflare.dispose();
  }
}

const rounds: Record<string, number>[] = [];
while (rounds.length < ROUND_COUNT) rounds.push(await measureStartup());
function summarizeMetric(name: string) {
  const getPercentile = (percent: number) =>
    Math.round(
      computePercentile(
        rounds.map((round) => round[name]!),
        percent,
      ),
    );
  return { fastest: getPercentile(0), median: getPercentile(50), slowest: getPercentile(100) };
}
const results = Object.fromEntries(Object.keys(rounds[0]!).map((name) => [name, summarizeMetric(name)]));
const sumKilobytes = (paths: string[]) => Math.round(paths.reduce((sum, path) => sum + statSync(path).size, 0) / 1024);
const sizes = {
  atStartKb: sumKilobytes(collectStaticImports(`${workerDirectory}/index.js`).files),
  wholeKb: sumKilobytes(globSync(`${workerDirectory}/*.js`)),
};

console.log(
  `Compiling and running the Worker's modules in ${ROUND_COUNT} new workerd processes: ${sizes.atStartKb} of ${sizes.wholeKb} KB`,
);
console.table(results);
console.log(
  JSON.stringify({ bench: "startup", underLimit: results.startMs!.median < MAX_STARTUP_MS, ...results, ...sizes }),
);
