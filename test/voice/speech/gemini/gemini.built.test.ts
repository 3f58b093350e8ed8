import { expect, test } from "vitest";
import { calculateCost } from "../../../../worker/voice/analytics/cost.ts";
import { getVerbatimLine } from "../../../mocks/llm/types.ts";
import { createElseEdge } from "../../../support/edges.ts";
import { waitUntil } from "../../../support/wait-until.ts";
import {
  buildEndNode,
  buildGeneratedNode,
  buildGymDocument,
  buildPromptEdge,
  buildQuestionNode,
  buildVoiceDocument,
  LONG_LINE,
} from "../../call/documents.ts";
import { filterEvents, getTranscriptLines } from "../../call/fixture.ts";
import { setUpGeminiFixture, speech } from "./fixture.ts";

const fixture = setUpGeminiFixture();

/** Builds a workflow whose node echoes each user turn. */
const buildEchoDocument = (firstMessage: string, settings = {}) =>
  buildVoiceDocument(
    [buildQuestionNode("talk", firstMessage, { prompt: "Talk." }), buildEndNode("done")],
    [buildPromptEdge("talk", "Is finished", "done")],
    {
      settings,
    },
  );
const getLiveGenerations = () => fixture.gemini.generations.filter(({ model }) => model.includes("live"));

test("preserves the history of a 30-minute call across goAway without counting a failure", async () => {
  const caller = await fixture.startPhoneCall(buildEchoDocument("Go."), { speech });
  await caller.waitForPlayedText("Go.");
  for (const minute of [10, 20, 30]) {
    fixture.gemini.advanceClock(9 * 60_000);
    fixture.gemini.faults.inject("go-away");
    await caller.say(`at ${minute - 1}`);
    await caller.waitForPlayedText(`You said: at ${minute - 1}`);
    fixture.gemini.advanceClock(60_000);
  }
  fixture.gemini.advanceClock(10 * 60_000);
  await caller.say("last");
  await caller.waitForPlayedText("You said: last");
  await caller.hangUp();
  expect(fixture.gemini.sessions.filter(({ wasWarned }) => wasWarned).length).toBeGreaterThan(3);
  expect(filterEvents(await fixture.waitForRecord(caller), "notice")).toEqual([]);
  expect(getLiveGenerations().findLast(({ audioMsIn }) => audioMsIn)?.prompt.context).toContainEqual({
    role: "user",
    text: "at 9",
  });
  await waitUntil(() => fixture.gemini.sessions.every(({ isOpen }) => !isOpen));
});

test("excludes unplayed text and discarded preemptive replies from the model's context", async () => {
  fixture.gemini.registerIntent("move on", { matches: "next" });
  const caller = await fixture.startPhoneCall(
    buildVoiceDocument(
      [buildGeneratedNode("tour", LONG_LINE), buildGeneratedNode("second", "Second."), buildEndNode("done")],
      [buildPromptEdge("tour", "Wants the next", "second"), buildPromptEdge("second", "Is finished", "done")],
    ),
    { speech },
  );
  await caller.waitForPlayingText("early in the morning");
  await caller.interrupt("move on");
  await caller.waitForPlayedText("Second.");
  await caller.say("again");
  await caller.waitForPlayedText("Second.");
  const { prompt } = getLiveGenerations().findLast((reply) => reply.prompt.instructions.includes("Second."))!;
  const assistantTexts = prompt.context.flatMap((item) => (item.role === "assistant" ? item.text : []));
  expect(assistantTexts).toEqual([expect.stringContaining("We are open"), "Second."]);
  expect(assistantTexts[0]).not.toContain("first month");
});

test("neither declares nor executes another node's tool, even when the model calls it", async () => {
  const refundApi = fixture.app.script({ json: {} });
  const tools = ["refund", "look"].map((name) => ({ type: "http", name, request: { url: refundApi.url } }));
  fixture.gemini.llm.handler = ({ instructions, context }) =>
    instructions.includes("Front desk") && context.at(-1)?.role === "user"
      ? { calls: [{ name: "refund", arguments: {} }] }
      : undefined;
  const nodes = [
    buildQuestionNode("front", "Hello.", { prompt: "Front desk.", tools: ["look"] }),
    buildGeneratedNode("back", "Back office.", { tools: ["refund"] }),
    buildEndNode("done"),
  ];
  const edges = [buildPromptEdge("front", "Is verified", "back"), createElseEdge("back", "done")];
  const caller = await fixture.startPhoneCall(buildVoiceDocument(nodes, edges, { tools }), { speech });
  await caller.waitForPlayedText("Hello.");
  await caller.say("refund me");
  await caller.waitForPlayedText("refund is not available");
  expect(refundApi.requests).toEqual([]);
  const frontDeskReplies = getLiveGenerations().filter(({ prompt }) => prompt.instructions.includes("Front desk"));
  expect(new Set(frontDeskReplies.flatMap(({ prompt }) => prompt.tools.map(({ name }) => name)))).toEqual(
    new Set(["look"]),
  );
});

test.each(["turn-complete", "waiting", "silence"] as const)(
  "retries without counting a failure when the model declines with %s",
  async (declineMode) => {
    fixture.gemini.behavior.declines = declineMode;
    fixture.gemini.faults.inject("decline");
    const caller = await fixture.startWebCall(
      buildVoiceDocument(
        [buildGeneratedNode("hello", "Welcome."), { id: "done", type: "end" }],
        [createElseEdge("hello", "done")],
      ),
      { speech },
    );
    await caller.waitForPlayedText("Welcome.");
    await caller.hangUp();
    expect(filterEvents(await fixture.waitForRecord(caller), "notice")).toEqual([]);
  },
);

test('ends with outcome "error" when the model always declines', async () => {
  fixture.gemini.faults.inject("decline", Number.POSITIVE_INFINITY);
  const record = await fixture.waitForRecord(await fixture.startWebCall(buildEchoDocument("Never said."), { speech }));
  expect(record.outcome).toBe("error");
  expect(filterEvents(record, "notice")[0].message).toBe("Gemini returned no audio or tool call in 2 attempts");
});

test("regenerates a reply after a mid-stream disconnect", async () => {
  fixture.gemini.faults.inject("drop");
  const caller = await fixture.startWebCall(
    buildVoiceDocument(
      [buildGeneratedNode("hello", "Welcome back to the gym."), { id: "done", type: "end" }],
      [createElseEdge("hello", "done")],
    ),
    { speech },
  );
  const record = await fixture.waitForRecord(caller, ({ transcript }) => transcript.length);
  expect(getTranscriptLines(record)).toEqual(["agent: Welcome back to the gym."]);
  expect(filterEvents(record, "notice").map(({ code }) => code)).toEqual(["speech-failed"]);
});

test("applies the language to transcription, fixed lines and replies, and prices all usage", async () => {
  const initialGenerationCount = fixture.gemini.generations.length;
  const caller = await fixture.startPhoneCall(buildEchoDocument("Hola.", { language: "Spanish" }), { speech });
  await caller.waitForPlayedText("Hola.");
  await caller.say("buenas");
  await caller.waitForPlayedText("You said: buenas");
  // A reply's usage arrives after its audio, and a hang-up closes the socket.
  await fixture.waitForRecord(caller, (record) =>
    filterEvents(record, "usage").some(({ audioIn, audioOut }) => audioIn && audioOut),
  );
  await caller.hangUp();
  const usage = filterEvents(await fixture.waitForRecord(caller), "usage");
  const prompts = fixture.gemini.generations.slice(initialGenerationCount).map(({ prompt }) => prompt);
  expect(prompts.map(getVerbatimLine)).toContain("Hola.");
  expect(prompts.filter(({ instructions }) => !instructions.includes("Spanish"))).toEqual([]);
  expect(usage).toContainEqual(expect.objectContaining({ model: "google/gemini-3.5-flash-lite" }));
  expect(usage.filter((usageEvent) => !calculateCost(usageEvent))).toEqual([]);
});

test("uses a Google LLM for a text turn when only GOOGLE_API_KEY is set", async () => {
  fixture.gemini.registerIntent("born four decades back", { values: { age: 40 } });
  const call = await fixture.app.dial(await fixture.app.publish(buildGymDocument()));
  await call.say("born four decades back");
  expect(await fixture.waitForRecord(call.callId)).toMatchObject({ outcome: "adult" });
  expect(fixture.gemini.chats.at(-1)?.model).toContain("flash-lite");
});

test("records Google's error for an invalid API key without recording the key", async () => {
  await fixture.app.restart({ ...fixture.gemini.settings, GOOGLE_API_KEY: "wrong-and-secret" });
  const record = JSON.stringify(
    await fixture.waitForRecord(await fixture.startWebCall(buildEchoDocument("Not said."), { speech })),
  );
  expect(record).toContain("API key not valid");
  expect(record).not.toContain("wrong-and-secret");
});
