import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import type { Env } from "../../../../worker/env.ts";
import type { CallConfig } from "../../../../worker/voice/call/call-config.ts";
import { CallLifecycle } from "../../../../worker/voice/call/lifecycle.ts";
import { CallStore } from "../../../../worker/voice/call/storage/call-store.ts";
import { createElseEdge } from "../../../support/edges.ts";
import { buildEndNode, buildQuestionNode, buildVoiceDocument } from "../documents.ts";
import { createFakeStorage, sleep } from "./fake-services.ts";
import { FakeTransport } from "./fake-transport.ts";

const EFFECTS = ["after-call", "archive", "call.ended", "call.started", "lease", "memory"];
const EFFECT_DELAY_MS = 100;
const HOUR_MS = 3_600_000;

let attempts: { name: string; startedAt: number }[];
let completions: string[];
let faults: Record<string, "reject" | "hang">;

async function performEffect(name: string) {
  attempts.push({ name, startedAt: Date.now() });
  const fault = faults[name];
  await (fault === "hang" ? new Promise(() => {}) : sleep(EFFECT_DELAY_MS));
  if (fault) throw new Error(`${name} is unavailable`);
  completions.push(name);
  return { ok: true };
}

vi.mock("../../../../worker/voice/archive.ts", () => ({ archiveCall: () => performEffect("archive") }));
vi.mock("../../../../worker/outbound/webhooks/emit.ts", () => ({
  emitEvent: (_env: Env, { type }: { type: string }) => performEffect(type),
}));

const env = {
  LEASES: { getByName: () => ({ release: () => performEffect("lease") }) },
  CHAT: { getByName: () => ({ appendMemory: () => performEffect("memory") }) },
  RUN: { getByName: () => ({ invoke: () => performEffect("after-call") }) },
} as unknown as Env;

const getAttemptTimes = (name: string) =>
  attempts.flatMap((attempt) => (attempt.name === name ? attempt.startedAt : []));

beforeEach(() => {
  vi.useFakeTimers({ now: 0 });
  vi.spyOn(console, "error").mockImplementation(() => {});
  vi.spyOn(console, "warn").mockImplementation(() => {});
  [attempts, completions, faults] = [[], [], {}];
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** Hosts a call as its Durable Object does, with an alarm on the fake clock. */
function createCallObject(channel: "text" | "web" = "text") {
  const document = buildVoiceDocument(
    [buildQuestionNode("ask", "Ready?"), buildEndNode("done")],
    [createElseEdge("ask", "done")],
    { settings: { afterCall: "summary", maxMinutes: 1 } },
  );
  const config = {
    ...{ format: 2, id: "call", workflowId: "workflow", ran: "draft", version: null, channel, document, speech: {} },
    ...{ startedAt: Date.now(), token: "token", leaseId: "lease", memory: { chat: "chat", nodeId: "node" } },
  } as CallConfig;
  const storage = createFakeStorage();
  const { deleteAll } = storage;
  let alarmTimer: ReturnType<typeof setTimeout> | undefined;
  storage.setAlarm = async (timestamp) => {
    clearTimeout(alarmTimer);
    alarmTimer = setTimeout(() => void object.call.onAlarm(), Number(timestamp) - Date.now());
  };
  storage.deleteAll = () => {
    clearTimeout(alarmTimer);
    return deleteAll();
  };
  const createAudioServices = () => undefined;
  const store = new CallStore(storage, env);
  store.writeConfig(config);
  const object = {
    storage,
    call: new CallLifecycle({ env, store, config, createAudioServices }),
    countStoredKeys: async () => (await storage.list({})).size,
    async restart() {
      const store = new CallStore(storage, env);
      const stored = (await store.read())!;
      object.call = new CallLifecycle({ env, store, config: stored.config, createAudioServices }, stored.events);
      object.call.restore(stored.state);
    },
  };
  return object;
}

/** Starts a call and hangs up. Returns after the first attempt at its post-call tasks. */
async function createEndedCall(object = createCallObject()) {
  await object.call.start({});
  await object.call.active!.transportManager.hangUp("hang-up");
  await vi.advanceTimersByTimeAsync(1_000);
  return object;
}

describe("post-call tasks", () => {
  test("runs each task once, then deletes the call's storage", async () => {
    const object = await createEndedCall();
    expect(await object.countStoredKeys()).toBe(0);
    await vi.advanceTimersByTimeAsync(HOUR_MS);
    expect(attempts.map(({ name }) => name).sort()).toEqual(EFFECTS);
    expect(vi.getTimerCount()).toBe(0);
  });

  test.each(["call.ended", "after-call"])("%s starts only when the record has been archived", async (name) => {
    await createEndedCall();
    expect(getAttemptTimes(name)).toEqual([getAttemptTimes("archive")[0]! + EFFECT_DELAY_MS]);
  });

  describe.each(["reject", "hang"] as const)("with the fault %s", (fault) => {
    test.each([
      ["archive", ["call.started", "lease", "memory"]],
      ["call.started", ["after-call", "archive", "lease", "memory"]],
      ["memory", ["after-call", "archive", "call.ended", "call.started", "lease"]],
      ["call.ended", ["after-call", "archive", "call.started", "lease", "memory"]],
    ])("%s delays only its dependents, and no completed task repeats", async (name, expectedCompletions) => {
      faults[name] = fault;
      const object = await createEndedCall();
      expect(completions.toSorted()).toEqual(expectedCompletions);
      await vi.advanceTimersByTimeAsync(HOUR_MS);
      expect(completions.toSorted()).toEqual(expectedCompletions);
      expect(object.call.isDelivered).toBe(false);
      faults = {};
      await vi.advanceTimersByTimeAsync(2 * HOUR_MS);
      expect(completions.toSorted()).toEqual(EFFECTS);
      expect(await object.countStoredKeys()).toBe(0);
    });
  });

  test.each(EFFECTS)("does not repeat completed tasks on a restart after %s fails", async (name) => {
    faults[name] = "reject";
    const object = await createEndedCall();
    faults = {};
    await object.restart();
    await vi.advanceTimersByTimeAsync(HOUR_MS);
    expect(completions.toSorted()).toEqual(EFFECTS);
    expect(await object.countStoredKeys()).toBe(0);
  });

  test("increases the retry delay from 2 seconds to a maximum of 1 hour", async () => {
    faults.memory = "reject";
    await createEndedCall();
    await vi.advanceTimersByTimeAsync(12 * HOUR_MS);
    const times = getAttemptTimes("memory");
    const delays = times.slice(1).map((time, index) => time - times[index]!);
    expect(delays[0]).toBe(2_000);
    expect(delays.at(-1)).toBeGreaterThanOrEqual(0.9 * HOUR_MS);
    expect(Math.max(...delays)).toBeLessThanOrEqual(HOUR_MS);
  });

  test("a failed deletion of the call's storage is retried without repeating a task", async () => {
    const object = createCallObject();
    vi.spyOn(object.storage, "deleteAll").mockRejectedValueOnce(new Error("Storage is unavailable"));
    await createEndedCall(object);
    await vi.advanceTimersByTimeAsync(HOUR_MS);
    expect(await object.countStoredKeys()).toBe(0);
    expect(completions.toSorted()).toEqual(EFFECTS);
  });
});

describe("the call's alarm", () => {
  test("ends an unanswered call after 30 minutes, and not on an earlier alarm after a restart", async () => {
    const object = createCallObject();
    await object.call.startRinging({});
    await object.restart();
    await object.call.onAlarm();
    await vi.advanceTimersByTimeAsync(HOUR_MS / 2 - 1);
    expect(attempts).toEqual([]);
    await vi.advanceTimersByTimeAsync(1_000);
    expect(object.call.record.outcome).toBe("no-answer");
    expect(completions.toSorted()).toEqual(EFFECTS);
  });

  test("ends a call 15 seconds after a disconnect", async () => {
    const { call } = createCallObject("web");
    await call.start({});
    call.active!.transportManager.attach(new FakeTransport()).onDisconnect();
    await vi.advanceTimersByTimeAsync(14_999);
    expect(call.record.status).toBe("live");
    await vi.advanceTimersByTimeAsync(1);
    expect(call.record.outcome).toBe("dropped");
  });

  test("ends a call at maxMinutes although its user reconnects every second", async () => {
    const { call } = createCallObject("web");
    await call.start({});
    const { transportManager } = call.active!;
    let handlers = transportManager.attach(new FakeTransport());
    for (let second = 0; second < 60; second++) {
      handlers.onDisconnect();
      handlers = transportManager.attach(new FakeTransport());
      await vi.advanceTimersByTimeAsync(1_000);
    }
    expect(call.record.outcome).toBe("time-limit");
  });
});
