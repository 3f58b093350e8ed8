import assert from "node:assert/strict";
import { startApp } from "../../support/app.ts";
import { computePercentile } from "../percentile.ts";
import { CALLS_PER_DAY, createSeeder } from "./seed.ts";

const SIZES = [20_000, 100_000];
const RUN_COUNT = 15;
const MAX_LATENCY_MS = 100;

const getDateDaysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

const REQUESTS = {
  list: "/calls",
  "list, a month back": `/calls?until=${getDateDaysAgo(30)}`,
  "filter: workflow": "/calls?workflowId=workflow-3",
  "filter: four at once, a month back": `/calls?workflowId=workflow-3&version=2&outcome=booked&channel=web&until=${getDateDaysAgo(30)}`,
  "filter: an outcome of one call": "/calls?outcome=rare",
  "search: a common word": "/calls?search=appointment",
  "search: two rare words": "/calls?search=w123x+thanks",
  "search: an unfinished word": "/calls?search=appoi",
  "search: a phone number": "/calls?search=415-500-1234",
  "analytics: a workflow, 30 days": "/analytics?workflowId=workflow-3",
  "analytics: all workflows, 30 days": "/analytics",
  "analytics: a workflow, all time": "/analytics?workflowId=workflow-3&since=2000-01-01",
  "analytics: all workflows, 90 days": `/analytics?since=${getDateDaysAgo(89)}`,
};

const app = await startApp();

async function measureMedianMs(path: string) {
  const times: number[] = [];
  for (let run = 0; run < RUN_COUNT; run++) {
    const startedAt = performance.now();
    const response = await app.ok("GET", path);
    times.push(performance.now() - startedAt);
    assert.ok(response.calls ?? response.items.length, `GET ${path} returned no results`);
  }
  return Number(computePercentile(times, 50).toFixed(1));
}

const results: Record<string, Record<string, number>> = {};
try {
  const seedCalls = createSeeder(app.db);
  for (const size of SIZES) {
    await seedCalls(size);
    for (const [name, path] of Object.entries(REQUESTS))
      results[name] = { ...results[name], [size]: await measureMedianMs(path) };
  }
  const startedAt = performance.now();
  const csv = await app.ok("GET", "/exports/calls.csv");
  const exportMs = Math.round(performance.now() - startedAt);
  assert.equal(csv.split("\r\n").length - 2, SIZES.at(-1));

  console.log(`Median milliseconds over HTTP, by calls stored (${CALLS_PER_DAY} a day, 10 workflows, 2 versions each)`);
  console.table(results);
  const underLimit = Object.values(results)
    .flatMap(Object.values)
    .every((ms) => ms < MAX_LATENCY_MS);
  console.log(JSON.stringify({ bench: "calls", underLimit, exportMs, medianMs: results }));
} finally {
  await app.stop();
}
