import { expect, test } from "vitest";
import { createElseEdge } from "../../support/edges.ts";
import { waitUntil } from "../../support/wait-until.ts";
import {
  buildEndNode,
  buildGeneratedNode,
  buildGymDocument,
  buildPromptEdge,
  buildQuestionNode,
  buildVoiceDocument,
} from "../call/documents.ts";
import { filterEvents } from "../call/fixture.ts";
import { setUpCascadeFixture } from "./cascade/fixture.ts";

const fixture = setUpCascadeFixture();
const CASCADE_FALLBACK_SETTINGS = { provider: "openai", fallback: { provider: "cascade", voice: "apollo" } };
const OPENAI_FALLBACK_SETTINGS = { provider: "cascade", fallback: { provider: "openai" } };
const buildSupportDocument = (settings = {}) =>
  buildVoiceDocument(
    [
      buildQuestionNode("name", "Who is calling?"),
      buildQuestionNode("menu", "What about?"),
      buildGeneratedNode("billing", "Billing here."),
      buildEndNode("done"),
    ],
    [
      createElseEdge("name", "menu"),
      buildPromptEdge("menu", "Wants billing", "billing"),
      createElseEdge("billing", "done"),
    ],
    { settings },
  );
const EXPECTED_HISTORY = ["Who is calling?", "this is Ada", "What about?", "my card was charged twice"];
const hasFailedOver = (record: any) => filterEvents(record, "notice").some(({ code }) => code === "speech-failover");

/** Drops the current connection, then its replacement. */
async function dropConnectionTwice(sessions: { drop(): void }[]) {
  const { length } = sessions;
  sessions.at(-1)!.drop();
  (await waitUntil(() => sessions[length])).drop();
}

test.each([
  ["OpenAI", {}],
  ["OpenAI, which is also the Director's provider,", { model: "openai/gpt-6-luna" }],
] as const)(
  "when %s disconnects twice, the fallback classifies and replies at the same node with the same history",
  async (_name, director) => {
    fixture.cascade.registerIntent("my card was charged twice", { matches: "billing" });
    const caller = await fixture.startPhoneCall(buildSupportDocument({ director }), {
      speech: CASCADE_FALLBACK_SETTINGS,
    });
    await caller.waitForPlayedText("Who is calling?");
    await caller.say("this is Ada");
    await caller.waitForPlayedText("What about?");
    await fixture.waitForRecord(caller, ({ transcript }) => transcript.length === 3);
    await dropConnectionTwice(fixture.openai.sessions);
    await fixture.waitForRecord(caller, hasFailedOver);
    const responseCount = fixture.openai.responses.length;
    await caller.say("my card was charged twice");
    await caller.waitForPlayedText("Billing here.");

    const reply = fixture.cascade.responses.findLast(({ answer }) => answer?.text === "Billing here.");
    expect(reply?.prompt.context.map((item: any) => item.text).slice(-4)).toEqual(EXPECTED_HISTORY);
    expect(fixture.openai.responses.length).toBe(responseCount);
    expect((await fixture.waitForRecord(caller, ({ path }) => path.length > 2)).path).toEqual([
      "name",
      "menu",
      "billing",
    ]);
  },
);

test("when a cascade's TTS fails in the middle of a call, the fallback replies with the same history", async () => {
  fixture.cascade.registerIntent("my card was charged twice", { matches: "billing" });
  fixture.openai.registerIntent("my card was charged twice", { matches: "billing" });
  const caller = await fixture.startPhoneCall(buildSupportDocument(), { speech: OPENAI_FALLBACK_SETTINGS });
  await caller.waitForPlayedText("Who is calling?");
  await caller.say("this is Ada");
  await caller.waitForPlayedText("What about?");
  await fixture.waitForRecord(caller, ({ transcript }) => transcript.length === 3);
  fixture.cascade.faults.inject("refuse-voice", Number.POSITIVE_INFINITY);
  await caller.say("my card was charged twice");
  await caller.waitForPlayedText("Billing here.");

  const reply = fixture.openai.responses.findLast(({ answer }) => answer?.text === "Billing here.");
  expect(reply?.prompt.context.map((item: any) => item.text).slice(-4)).toEqual(EXPECTED_HISTORY);
  expect(
    (await fixture.waitForRecord(caller, (record) => hasFailedOver(record) && record.path.length > 2)).path,
  ).toEqual(["name", "menu", "billing"]);
});

test("uses the fallback's voice for the whole call when OpenAI rejects every connection", async () => {
  fixture.openai.faults.inject("refuse", Number.POSITIVE_INFINITY);
  const caller = await fixture.startWebCall(buildGymDocument(), { speech: CASCADE_FALLBACK_SETTINGS });
  await caller.waitForPlayedText("How old are you?");
  await caller.say("forty two");
  expect((await fixture.waitForRecord(caller)).outcome).toBe("adult");
  expect(fixture.cascade.syntheses.findLast(({ text }) => text === "How old are you?")?.voice).toBe("apollo");
});

test.each([
  ["STT", ["refuse-recogniser", "refuse-batch-stt"]],
  ["TTS", ["refuse-voice"]],
  ["LLM", ["refuse-chat"]],
] as const)("fails over when the cascade's %s fails", async (_component, faults) => {
  for (const fault of faults) fixture.cascade.faults.inject(fault, Number.POSITIVE_INFINITY);
  const caller = await fixture.startPhoneCall(
    buildVoiceDocument([buildGeneratedNode("hi", "Welcome."), buildEndNode("done")], [createElseEdge("hi", "done")]),
    // Without a named service, streaming STT could switch to OpenAI by itself before the turn.
    { speech: { ...OPENAI_FALLBACK_SETTINGS, recogniser: "workers-ai" } },
  );
  await caller.waitForPlayedText("Welcome.");
  await fixture.waitForRecord(caller, (record) => record.transcript.length);
  await caller.say("thank you");
  const record = await fixture.waitForRecord(caller);
  expect(record.outcome).toBe("done");
  expect(hasFailedOver(record)).toBe(true);
  expect(filterEvents(record, "notice")[0].message).toContain("status 503");
});
