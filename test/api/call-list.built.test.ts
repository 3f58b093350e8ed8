import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Env } from "../../worker/env.ts";
import { archiveCall, getEdgeCounts } from "../../worker/voice/archive.ts";
import { type App, startApp } from "../support/app.ts";
import {
  createCallerEvent,
  createCallRecord,
  createDecisionEvent,
  createGreeterDocument,
  createTimingEvent,
} from "../support/samples.ts";

let app: App;
let env: Env;
beforeAll(async () => {
  app = await startApp();
  env = await app.env();
});
afterAll(() => app.stop());

async function storeCall(...sample: Parameters<typeof createCallRecord>) {
  const record = createCallRecord(...sample);
  await archiveCall(env, record, createGreeterDocument());
  return record.id;
}

async function listCallIds(query: Record<string, string>) {
  return (await app.ok("GET", `/calls?${new URLSearchParams(query)}`)).items.map((call: any) => call.id);
}

describe("GET /calls", () => {
  test("combines filters, with inclusive date range bounds", async () => {
    const workflowId = "filters";
    const first = await storeCall({ workflowId, startedAt: "2026-03-01T00:00:00.000Z", outcome: "too young" });
    const second = await storeCall({ workflowId, startedAt: "2026-03-02T23:59:59.999Z", version: 2, channel: "web" });
    const third = await storeCall({ workflowId, startedAt: "2026-03-03T00:00:00.000Z", ran: "draft", version: null });
    expect(await listCallIds({ workflowId })).toEqual([third, second, first]);
    expect(await listCallIds({ workflowId, outcome: "too young" })).toEqual([first]);
    expect(await listCallIds({ workflowId, version: "2", channel: "web" })).toEqual([second]);
    expect(await listCallIds({ workflowId, version: "2", channel: "phone" })).toEqual([]);
    expect(await listCallIds({ workflowId, version: "draft" })).toEqual([third]);
    expect(await listCallIds({ since: "2026-03-01", until: "2026-03-02" })).toEqual([second, first]);
    expect(await listCallIds({ workflowId, since: "2026-03-03T01:00:00+01:00" })).toEqual([third]);
  });

  test("pagination neither skips nor repeats calls with the same timestamp", async () => {
    const startedAt = "2026-04-01T10:00:00.000Z";
    const ids = await Promise.all([1, 2, 3, 4, 5].map(() => storeCall({ workflowId: "pages", startedAt })));
    for (const filter of ["workflowId=pages", "since=2026-04-01&until=2026-04-01"]) {
      const first = await app.ok("GET", `/calls?${filter}&limit=3`);
      const second = await app.ok("GET", `/calls?${filter}&limit=3&cursor=${first.cursor}`);
      expect([...first.items, ...second.items].map(({ id }) => id).sort()).toEqual(ids.sort());
      expect(second.cursor).toBeNull();
    }
  });

  test("search matches transcript words, variables, the id and partial or formatted phone numbers", async () => {
    const fields = { from: "+442079460958", variables: { email: "zoe@example.com" } };
    const id = await storeCall(fields, [
      [createCallerEvent("It's Zoë O'Brien, about my appointment. 予約をお願いします")],
    ]);
    const searches = [
      "ZOE",
      "o'brien appoint",
      "zoe@example.com",
      "予約",
      id,
      "0958",
      "020 7946 0958",
      "+44 (20) 7946",
    ];
    for (const search of searches) expect([search, await listCallIds({ search })]).toEqual([search, [id]]);
    expect(await listCallIds({ search: "zoe refund" })).toEqual([]);
  });

  test("does not interpret search input as query syntax", async () => {
    for (const search of ['"', "*", "NOT x", "terms:(", "a\0b", "+", "§channel§", "x".repeat(200)]) {
      expect([search, await listCallIds({ search })]).toEqual([search, []]);
    }
  });

  test("retains the calls of a deleted workflow", async () => {
    const workflowId = await app.publish(createGreeterDocument(), { name: "Gym" });
    await storeCall({ workflowId });
    expect((await app.ok("GET", `/calls?workflowId=${workflowId}`)).items).toMatchObject([{ workflowName: "Gym" }]);
    await app.ok("DELETE", `/workflows/${workflowId}`);
    expect((await app.ok("GET", `/calls?workflowId=${workflowId}`)).items).toMatchObject([{ workflowName: null }]);
  });

  test("the CSV export escapes formulas, quotes and newlines", async () => {
    await storeCall({ workflowId: "export", from: "+14155550123" }, [[createCallerEvent('=SUM(1,2) "and"\nmore')]]);
    const { body, headers } = await app.send("GET", "/exports/calls.csv?workflowId=export");
    expect(headers.get("content-type")).toContain("text/csv");
    expect(body).toMatch(/^id,startedAt,.*,preview,variables\r\n/);
    expect(body).toContain(`,"'+14155550123",`);
    expect(body).toContain(`,"'=SUM(1,2) ""and""\nmore","{}"\r\n`);
  });
});

describe("analytics", () => {
  test("counts a call once when it is archived repeatedly or concurrently", async () => {
    const call = { id: "repeated", workflowId: "once" };
    await Promise.all([storeCall(call), storeCall(call)]);
    await storeCall(call);
    expect(await listCallIds({ workflowId: "once" })).toEqual(["repeated"]);
    expect((await app.ok("GET", "/analytics?workflowId=once")).calls).toBe(1);
  });

  test("aggregates metrics across calls and by version, with draft calls reported separately", async () => {
    const workflowId = "figures";
    const enteredEvent = { type: "entered", nodeId: "bye", via: "edge", edgeId: "e1" } as const;
    const noTransitionEvent = { type: "routed", nodeId: "ask", checks: [], missing: [], stayed: true } as any;
    const usage = { type: "usage", textIn: 0, audioIn: 1000, cachedIn: 500, textOut: 0, audioOut: 1000 } as const;
    await storeCall({ workflowId, durationMs: 10_000 }, [
      [
        { ...usage, model: "gpt-realtime-2.1" },
        { ...usage, model: "custom/local" },
      ],
      [createCallerEvent("Hm"), createDecisionEvent("model"), noTransitionEvent, createTimingEvent(2000)],
      [createCallerEvent("Yes"), createDecisionEvent("rules"), enteredEvent, createTimingEvent(500)],
    ]);
    await storeCall({ workflowId, durationMs: 20_000 }, [
      [],
      [createCallerEvent("Yes"), createDecisionEvent("rules"), enteredEvent, createTimingEvent(500)],
    ]);
    await storeCall({ workflowId, durationMs: 30_000, version: 2, outcome: "hang-up", node: "ask" }, [
      [],
      [createCallerEvent("Er"), noTransitionEvent],
    ]);
    await storeCall({ workflowId, ran: "draft", version: null });

    const metrics = await app.ok("GET", `/analytics?workflowId=${workflowId}`);
    expect(metrics).toMatchObject({
      calls: 3,
      outcomes: { completed: 2, "hang-up": 1 },
      averageDurationMs: 20_000,
      turns: 4,
      noModelShare: 0.75,
      costUsd: 0.0802,
      unpricedModels: ["custom/local"],
      edges: { e1: 2 },
      askedAgain: { ask: 2 },
      hangUps: { ask: 1 },
      versions: [
        { version: "2", calls: 1 },
        { version: "1", calls: 2 },
        { version: "draft", calls: 1 },
      ],
    });
    expect(metrics.replyP50Ms / 500).toBeCloseTo(1, 1);
    expect(metrics.replyP95Ms / 2000).toBeCloseTo(1, 1);
    expect(await app.ok("GET", `/analytics?workflowId=${workflowId}&version=2`)).toMatchObject({
      calls: 1,
      replyP50Ms: null,
    });
    expect((await app.ok("GET", "/analytics")).outcomes["hang-up"]).toBe(1);
    expect(await getEdgeCounts(env, workflowId)).toEqual({ e1: 2 });
  });
});

describe("deletion", () => {
  const countFiles = async (id: string) => (await env.BUCKET.list({ prefix: `calls/${id}/` })).objects.length;

  test("deleting a call removes only that call's files and search entries", async () => {
    for (const id of ["gone", "gone-not"]) await storeCall({ id }, [[createCallerEvent("xylophone")]]);
    await env.BUCKET.put("calls/gone/audio/0", "sound");
    await app.ok("DELETE", "/calls/gone");
    expect([await countFiles("gone"), await countFiles("gone-not")]).toEqual([0, 1]);
    expect(await listCallIds({ search: "xylophone" })).toEqual(["gone-not"]);
    expect((await app.send("DELETE", "/calls/gone")).status).toBe(404);
  });

  test("rejects deleting a live call, and deletes a call that has just ended", async () => {
    const call = await app.dial(createGreeterDocument());
    expect((await app.send("DELETE", `/calls/${call.callId}`)).status).toBe(409);
    await call.say("Hello");
    await app.ok("DELETE", `/calls/${call.callId}`);
    expect((await app.send("GET", `/calls/${call.callId}`)).status).toBe(404);
  });

  test("retains all calls by default, and deletes those older than retentionDays", async () => {
    const storeCallWithAge = (days: number) =>
      storeCall({ workflowId: "aging", startedAt: new Date(Date.now() - days * 86_400_000).toISOString() });
    const [old, recent] = [await storeCallWithAge(31), await storeCallWithAge(29)];
    await app.cron();
    expect(await listCallIds({ workflowId: "aging" })).toEqual([recent, old]);
    expect((await app.ok("PATCH", "/settings", { retentionDays: 30 })).retentionDays).toBe(30);
    await app.cron();
    expect([await listCallIds({ workflowId: "aging" }), await countFiles(old)]).toEqual([[recent], 0]);
    expect((await app.ok("PATCH", "/settings", { retentionDays: null })).retentionDays).toBeNull();
  });
});
