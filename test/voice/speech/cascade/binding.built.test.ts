import { afterAll, beforeAll, expect, test } from "vitest";
import { startWebCall } from "../../../mocks/callers/web.ts";
import { type CascadeMock, startCascade } from "../../../mocks/cascade/server.ts";
import { type App, startApp } from "../../../support/app.ts";
import { createElseEdge } from "../../../support/edges.ts";
import { waitUntil } from "../../../support/wait-until.ts";
import {
  buildEndNode,
  buildGeneratedNode,
  buildPromptEdge,
  buildQuestionNode,
  buildVoiceDocument,
} from "../../call/documents.ts";
import { FAST_CALLER_OPTIONS, filterEvents } from "../../call/fixture.ts";

let cascade: CascadeMock;
let app: App;
let workflowId: string;

beforeAll(async () => {
  cascade = await startCascade();
  cascade.registerIntent("my card was charged twice", { matches: "billing" });
  const { WORKERS_AI_BASE_URL: baseUrl, WORKERS_AI_API_KEY: key } = cascade.settings;
  app = await startApp({}, undefined, { workersAi: { baseUrl, key } });
  workflowId = await app.publish(
    buildVoiceDocument(
      [buildQuestionNode("menu", "What about?"), buildGeneratedNode("billing", "Billing here."), buildEndNode("done")],
      [buildPromptEdge("menu", "Wants billing", "billing"), createElseEdge("billing", "done")],
    ),
  );
});
afterAll(() => Promise.all([app.stop(), cascade.stop()]));

test("runs STT, the Director, the LLM and TTS through the AI binding with no API key", async () => {
  const { socketUrl } = await app.ok("POST", `/workflows/${workflowId}/calls`, { channel: "web" });
  const caller = await startWebCall(socketUrl, FAST_CALLER_OPTIONS);
  await caller.waitForPlayedText("What about?");
  await caller.say("my card was charged twice");
  await caller.waitForPlayedText("Billing here.");
  await caller.hangUp();
  expect([cascade.sessions.length, cascade.getProtocolErrors()]).toEqual([1, []]);
  expect(new Set(app.bindingProxy?.requests.map(({ model }) => model))).toEqual(
    new Set(["@cf/deepgram/flux", "@cf/deepgram/aura-2-en", "@cf/google/gemma-4-26b-a4b-it"]),
  );
});

test("runs the Director and the LLM of a text call through the AI binding", async () => {
  const { callId } = await app.ok("POST", `/workflows/${workflowId}/calls`, { channel: "text" });
  const turn = await app.ok("POST", `/calls/${callId}/turns`, { text: "my card was charged twice" });
  expect(turn).toMatchObject({ node: "billing", director: "model" });
  expect(JSON.stringify(turn.said)).toContain("Billing here.");
});

test("reports the cascade as the default speech provider", async () => {
  expect(await app.ok("GET", "/settings")).toMatchObject({ defaultSpeech: "cascade" });
});

test.each(["rate-limit-voice", "rate-limit-chat"] as const)("recovers from %s three times", async (fault) => {
  const line = "Thanks for calling. Have a good day.";
  const id = await app.publish(buildVoiceDocument([{ id: "done", type: "end", prompt: `Say "${line}"` }]));
  cascade.faults.inject(fault, 3);
  const { callId, socketUrl } = await app.ok("POST", `/workflows/${id}/calls`, { channel: "web" });
  const caller = await startWebCall(socketUrl, FAST_CALLER_OPTIONS);
  await caller.waitForHangup();
  const record = await waitUntil(() => app.ok("GET", `/calls/${callId}`).then((call) => call.outcome && call));
  expect([record.outcome, caller.transcript.trim()]).toEqual(["completed", line]);
  expect(filterEvents(record, "notice").map(({ code }) => code)).toEqual(["speech-slower"]);
});
