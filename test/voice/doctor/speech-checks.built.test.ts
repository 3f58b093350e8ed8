import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import type { Check } from "../../../worker/voice/doctor/report.ts";
import { startCascade } from "../../mocks/cascade/server.ts";
import { startOpenAi } from "../../mocks/openai/server.ts";
import { type App, startApp } from "../../support/app.ts";
import { buildGymDocument } from "../call/documents.ts";

const STT_SERVICES = ["workers-ai", "deepgram", "openai"];
const [openai, cascade] = await Promise.all([startOpenAi(), startCascade()]);
let app: App;
beforeAll(async () => {
  app = await startApp({ ...openai.settings, ...cascade.settings, CARTESIA_API_KEY: "", ELEVENLABS_API_KEY: "" });
  await app.publish(buildGymDocument(), { name: "Front desk", speech: { recogniser: "openai" } });
});
afterEach(() => {
  for (const mock of [openai, cascade]) {
    mock.faults.clear();
    mock.latency.set("instant");
  }
});
afterAll(() => Promise.all([app.stop(), openai.stop(), cascade.stop()]));

/** Asserts that a streaming STT check passed. Under CPU load the measured delay can exceed 800 ms, which is a warning. */
function expectTranscribed({ name, status, detail }: Check, minDelayMs = 0): void {
  const delayMs = Number(detail.match(/arrived (\d+) ms/)?.[1]);
  const summary = `The last word arrived ${delayMs} ms after it ended.`;
  const expected = delayMs > 800 ? ["warning", `${summary} A delay over 800 ms slows every reply.`] : ["ok", summary];
  expect([status, detail], name).toEqual(expected);
  expect(delayMs, name).toBeGreaterThanOrEqual(minDelayMs);
}

async function runDoctor() {
  const { checks } = await app.ok("POST", "/doctor");
  const getCheck = (prefix: string) => checks.find(({ name }: { name: string }) => name.startsWith(prefix));
  return { getCheck, sttChecks: STT_SERVICES.map((service) => getCheck(`streaming speech-to-text (${service})`)) };
}

test("measures the latency of each streaming STT, the Director and TTS, and sends keyword hints", async () => {
  for (const mock of [openai, cascade]) mock.latency.set({ sttWord: 400 });
  const { getCheck, sttChecks } = await runDoctor();
  for (const check of sttChecks) expectTranscribed(check, 250);
  expect(cascade.sessions.map(({ keyterms }) => keyterms)).toEqual([["Callsheet"], ["Callsheet"]]);
  expect(openai.transcriptionSessions.map(({ input }) => input.transcription?.keywords)).toEqual([["Callsheet"]]);
  expect([...openai.getProtocolErrors(), ...cascade.getProtocolErrors()]).toEqual([]);
  expect(getCheck("cascade (workers-ai").detail).toMatch(/First audio .* \d+ ms\. The Director took \d+ ms .* 2500 ms/);
  expect(getCheck("openai (").detail).toContain("A reply after 10 turns had audio");
});

test("transcribes when every service rejects keyword hints", async () => {
  cascade.faults.inject("refuse-keyterms", Infinity);
  openai.faults.inject("refuse-keywords", Infinity);
  const { getCheck, sttChecks } = await runDoctor();
  for (const check of sttChecks.slice(1)) expectTranscribed(check);
  expect(sttChecks[0].status).toBe("warning");
  expect(sttChecks[0].detail).toContain("rejected the keyword hints");
  const batchChecks = ["openai (", "cascade (workers-ai", "cascade (deepgram"].map(getCheck);
  expect(batchChecks.map(({ status }) => status)).toEqual(["ok", "ok", "ok"]);
});

test.each(["empty-end-of-turn", "missing-fields"] as const)(
  "Flux returns a transcript despite the fault %s",
  async (fault) => {
    cascade.faults.inject(fault, Infinity);
    for (const check of (await runDoctor()).sttChecks) expectTranscribed(check);
  },
);

test("fails a streaming STT that stalls and names its workflows, and warns about a slow Director", async () => {
  cascade.latency.set({ chat: 3300 });
  cascade.faults.inject("stall", Infinity);
  openai.faults.inject("stall-transcription");
  const { getCheck, sttChecks } = await runDoctor();
  expect(getCheck("cascade (workers-ai")).toMatchObject({
    status: "warning",
    detail: expect.stringContaining("decided by the rules"),
  });
  expect(sttChecks).toMatchObject(Array(3).fill({ status: "failed", detail: expect.stringContaining("1500 ms") }));
  expect(sttChecks[2].detail).toContain("Referenced by: Front desk.");
});
