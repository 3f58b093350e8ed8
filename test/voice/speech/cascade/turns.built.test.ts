import { beforeEach, expect, test } from "vitest";
import { calculateCost } from "../../../../worker/voice/analytics/cost.ts";
import { registerWordlessClip } from "../../../mocks/audio/clips.ts";
import { getLastUserTurn } from "../../../mocks/llm/types.ts";
import { createElseEdge } from "../../../support/edges.ts";
import { waitUntil } from "../../../support/wait-until.ts";
import {
  buildEndNode,
  buildGeneratedNode,
  buildGymDocument,
  buildPromptEdge,
  buildQuestionNode,
  buildVoiceDocument,
} from "../../call/documents.ts";
import { filterEvents, getTranscriptLines } from "../../call/fixture.ts";
import { setUpCascadeFixture } from "./fixture.ts";

const fixture = setUpCascadeFixture();
const speech = { provider: "cascade" };
const echoDocument = buildVoiceDocument(
  [buildQuestionNode("talk", "Go ahead.", { prompt: "Chat." }), buildEndNode("done")],
  [buildPromptEdge("talk", "Is done", "done")],
);

/**
 * Baseline Flux session count for `waitForFluxSession`. Tests that need the STT connection must call it, because the
 * greeting does not wait for the connection.
 */
let initialSessionCount = 0;
const waitForFluxSession = () => waitUntil(() => fixture.cascade.sessions[initialSessionCount]);
beforeEach(() => {
  initialSessionCount = fixture.cascade.sessions.length;
});

test("plays the greeting and buffers the first answer while STT is connecting", async () => {
  const unblockConnections = fixture.cascade.blockConnections();
  const caller = await fixture.startPhoneCall(buildGymDocument(), { speech });
  await caller.waitForPlayedText("How old are you?");
  await caller.say("forty two");
  unblockConnections();
  await caller.waitForPlayedText("At 42 you can join today.");
});

test("merges STT turns split by a pause, and carries no text into the next turn", async () => {
  const caller = await fixture.startPhoneCall(echoDocument, { speech: { ...speech, patienceMs: 900 } });
  await caller.waitForPlayedText("Go ahead.");
  await caller.say(["I would like", 600, "a table", 260, "for two"]);
  await caller.waitForPlayedText("You said: I would like a table for two");
  await caller.say("by the window");
  await caller.waitForPlayedText(/^You said: by the window$/);
});

test("replies to a turn with low end-of-turn confidence and does not merge it with the next turn", async () => {
  fixture.cascade.faults.inject("unsure", 2);
  const caller = await fixture.startPhoneCall(echoDocument, { speech });
  await caller.waitForPlayedText("Go ahead.");
  await caller.say("well you see");
  await caller.waitForPlayedText("You said: well you see");
  await caller.say("it is late");
  await caller.waitForPlayedText(/^You said: it is late$/);
});

test("excludes speech during DTMF input from STT and from the next turn", async () => {
  const menuDocument = buildVoiceDocument(
    [buildQuestionNode("menu", "Key in 55."), ...echoDocument.nodes],
    [buildPromptEdge("menu", "Keys", "talk", { digits: "55" }), ...echoDocument.edges],
  );
  const caller = await fixture.startPhoneCall(menuDocument, { speech });
  await caller.waitForPlayedText("Key in 55.");
  caller.press("5");
  await caller.say(["where is it", 200]);
  caller.press("5");
  await caller.waitForPlayedText("Go ahead.");
  await caller.say("that was all");
  await caller.waitForPlayedText(/^You said: that was all$/);
  const flux = fixture.cascade.sessions.at(-1)!;
  expect(await waitUntil(() => flux.turns.length > 0 && flux.turns)).toEqual(["that was all"]);
});

test("records no turn or failure for audio with an empty transcript", async () => {
  const caller = await fixture.startPhoneCall(buildGymDocument(), { speech });
  await caller.waitForPlayedText("How old are you?");
  const flux = await waitForFluxSession();
  await registerWordlessClip("mumble grumble");
  await caller.say(["mumble grumble", 1_500]);
  await waitUntil(() => flux.receivedMs > 1000);
  await caller.say("forty two");
  const record = await fixture.waitForRecord(caller);
  expect(getTranscriptLines(record).filter((line) => line.startsWith("caller"))).toEqual(["caller: forty two"]);
  expect(filterEvents(record, "notice")).toEqual([]);
});

test("preserves the full transcript when STT disconnects mid-turn", async () => {
  const caller = await fixture.startPhoneCall(echoDocument, { speech });
  await caller.waitForPlayedText("Go ahead.");
  const flux = await waitForFluxSession();
  const utterance = "my name is Ada and I am calling about the bill that came on Monday morning";
  const playback = caller.say(utterance);
  await waitUntil(() => flux.receivedMs > 1000);
  flux.drop();
  await playback;
  await caller.waitForPlayedText(`You said: ${utterance}`);
});

test("generates preemptive replies concurrently with the Director and synthesizes only the committed one past its first clause", async () => {
  const { cascade } = fixture;
  cascade.registerIntent("it is about my bill", { matches: "billing" });
  const getSynthesizedTexts = () =>
    cascade.syntheses.map(({ text }) => text).filter((text) => /^(Menu|Bill)/.test(text));
  const caller = await fixture.startPhoneCall(
    buildVoiceDocument(
      [
        buildGeneratedNode("menu", "Menu first. Menu second.", { firstMessage: "Hello there." }),
        buildGeneratedNode("billing", "Billing first. Billing second."),
        buildEndNode("done"),
      ],
      [buildPromptEdge("menu", "Wants billing", "billing"), createElseEdge("billing", "done")],
      { settings: { director: { timeoutMs: 15_000 } } },
    ),
    { speech },
  );
  await caller.waitForPlayedText("Hello there.");
  cascade.llm.handler = async ({ schema }) =>
    void (schema && (await waitUntil(() => getSynthesizedTexts().length >= 2)));
  const initialResponseCount = cascade.responses.length;
  await caller.say("it is about my bill");
  await caller.waitForPlayedText("Billing second.");
  expect(getSynthesizedTexts().toSorted()).toEqual(["Billing first.", "Billing second.", "Menu first."]);
  const turns = cascade.responses.slice(initialResponseCount).map(({ prompt }) => getLastUserTurn(prompt.context));
  expect(turns).toEqual(Array(3).fill("it is about my bill"));
  expect((await fixture.waitForRecord(caller, ({ timings }) => timings.length)).timings.at(-1)?.guess).toBe("right");
});

test("makes no LLM request for fixed lines, and prices STT seconds and TTS characters", async () => {
  const initialResponseCount = fixture.cascade.responses.length;
  const caller = await fixture.startWebCall(buildGymDocument(), { speech });
  await caller.waitForPlayedText("How old are you?");
  await caller.say("fifty");
  const record = await fixture.waitForRecord(caller);
  const usage = filterEvents(record, "usage");
  const seconds = usage.reduce((sum, event) => sum + (event.seconds ?? 0), 0);
  expect(fixture.cascade.responses.length).toBe(initialResponseCount);
  expect(seconds * 1000).toBeCloseTo(fixture.cascade.sessions.at(-1)!.receivedMs, -2.5);
  expect(usage).toContainEqual(expect.objectContaining({ characters: "How old are you?".length }));
  expect(usage.map(calculateCost).every((cost) => cost! > 0)).toBe(true);
});

const bilingualDocument = buildVoiceDocument(
  [
    buildQuestionNode("ask", "Which language?", { require: ["tongue"] }),
    buildQuestionNode("age", "Hola, su edad?", { prompt: 'Say "Gracias."' }),
    buildEndNode("done"),
  ],
  [createElseEdge("ask", "age"), buildPromptEdge("age", "Is done", "done")],
  {
    variables: [{ name: "tongue", type: "string", options: ["English", "Spanish"] }],
    settings: { language: "{{ tongue }}" },
  },
);

test.each(["workers-ai", "deepgram", "cartesia", "elevenlabs"])(
  "applies a language change to STT and %s TTS from the next line",
  async (tts) => {
    const { sessions, syntheses } = fixture.cascade;
    const caller = await fixture.startPhoneCall(bilingualDocument, {
      speech: { ...speech, recogniser: "deepgram", synthesiser: tts },
    });
    await caller.waitForPlayedText("Which language?");
    await caller.say("Spanish");
    await caller.waitForPlayedText("Hola, su edad?");
    await caller.say("treinta");
    await caller.waitForPlayedText("Gracias.");
    const getTtsLanguage = (line: string) => syntheses.findLast(({ text }) => text === line)?.language;
    expect(["Which language?", "Hola, su edad?", "Gracias."].map(getTtsLanguage)).toEqual(["en", "es", "es"]);
    expect(sessions.slice(-2).map(({ query, isOpen }) => ({ ...query, isOpen }))).toMatchObject([
      { model: "flux-general-en", isOpen: false },
      { model: "flux-general-multi", language_hint: "es", isOpen: true },
    ]);
  },
);

test.each([
  ["French", {}, 'Aura does not support language "French"; supported: en, es. Choose Cartesia'],
  ["pt-BR", { recogniser: "deepgram" }, 'Aura does not support language "pt-BR"; supported: en, es. Choose Cartesia'],
])(
  "ends a call in unsupported language %s with an error that suggests a provider",
  async (language, overrides, expectedMessage) => {
    const caller = await fixture.startPhoneCall(buildGymDocument({ language }), {
      speech: { ...speech, ...overrides },
    });
    await caller.waitForHangup();
    const record = await fixture.waitForRecord(caller);
    expect(record.outcome).toBe("error");
    expect(filterEvents(record, "notice")[0].message).toContain(expectedMessage);
  },
);
