import { join } from "node:path";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { build, type Rolldown } from "vite";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { buildAiBindingOptions } from "../../../cli/local/runtime-options.ts";
import { wranglerConfig } from "../../../cli/wrangler-config.ts";
import { type BindingProxy, startBindingProxy } from "../../mocks/cascade/binding.ts";
import { type CascadeMock, startCascade } from "../../mocks/cascade/server.ts";
import type { Operation } from "./probe-worker.ts";

const EXPECTED_RESULTS: Record<Operation, unknown> = {
  director: { edge: "billing" },
  reply: "Billing here.",
  tts: { status: 200, hasAudio: true },
  stt: { isOpen: true },
};

let cascade: CascadeMock;
let proxy: BindingProxy;
let miniflare: Miniflare;

async function bundleProbeWorker(): Promise<string> {
  const { output } = (await build({
    configFile: false,
    logLevel: "silent",
    ssr: { target: "webworker", noExternal: true },
    build: {
      ssr: join(import.meta.dirname, "probe-worker.ts"),
      write: false,
      rolldownOptions: { external: [/^(cloudflare|node):/], output: { codeSplitting: false } },
    },
  })) as Rolldown.RolldownOutput;
  return output[0].code;
}

function listPermutations<Item>(items: Item[]): Item[][] {
  if (items.length <= 1) return [items];
  return items.flatMap((item, index) => listPermutations(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));
}

beforeAll(async () => {
  cascade = await startCascade({
    handler: ({ schema }) => ({ text: schema ? '{"edge":"billing"}' : "Billing here." }),
  });
  const { WORKERS_AI_BASE_URL: baseUrl, WORKERS_AI_API_KEY: key } = cascade.settings;
  proxy = await startBindingProxy({ baseUrl, key });
  miniflare = new Miniflare(
    convertV4MiniflareOptions({
      host: "127.0.0.1",
      cf: false,
      compatibilityDate: wranglerConfig.compatibility_date,
      modules: [{ type: "ESModule", path: "probe.js", contents: await bundleProbeWorker() }],
      durableObjects: { PROBE: { className: "Probe", useSQLite: true } },
      ai: buildAiBindingOptions(proxy.url),
    }),
  );
  await miniflare.ready;
});
afterAll(async () => {
  await miniflare.dispose();
  await Promise.all([proxy.stop(), cascade.stop()]);
});

describe.each([
  ["one Durable Object", (): string => "shared"],
  ["separate Durable Objects of one isolate", (operation: Operation): string => operation],
])("concurrent AI binding requests from %s", (_scope, getObjectName) => {
  const orders = listPermutations(Object.keys(EXPECTED_RESULTS) as Operation[]);

  test.each(orders)("each receive the matching response when started in the order %s, %s, %s, %s", async (...order) => {
    const origin = await miniflare.ready;
    const releaseRequests = proxy.holdRequests();
    const results: Promise<unknown>[] = [];
    for (const operation of order) {
      const requestCount = proxy.requests.length;
      results.push(
        fetch(new URL(`/${getObjectName(operation)}/${operation}`, origin)).then((response) => response.json()),
      );
      await vi.waitUntil(() => proxy.requests.length > requestCount, { interval: 2, timeout: 15_000 });
    }
    releaseRequests();
    expect(await Promise.all(results)).toEqual(order.map((operation) => EXPECTED_RESULTS[operation]));
    // Up to workerd 2026-12-08, one request for a parsed response corrupts the others that are in flight.
    expect(proxy.requests.slice(-order.length).map(({ options }) => options)).toEqual(
      order.map((operation) => (operation === "stt" ? { websocket: true } : { returnRawResponse: true })),
    );
  });
});
