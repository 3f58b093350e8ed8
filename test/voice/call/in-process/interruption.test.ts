import { describe, expect, test } from "vitest";
import { createElseEdge } from "../../../support/edges.ts";
import { buildEndNode, buildPromptEdge, buildQuestionNode, buildVoiceDocument } from "../documents.ts";
import { buildConsentDocument, DISCLOSURE, NEXT_LINE } from "./documents.ts";
import { startTestCall } from "./harness.ts";

const MENU = "Say billing for your bill, sales for a new plan, or support for anything else that you need.";
const menuDocument = buildVoiceDocument(
  [buildQuestionNode("menu", MENU), buildEndNode("billing"), buildEndNode("sales")],
  [
    buildPromptEdge("menu", "Billing", "billing", { examples: ["billing"] }),
    buildPromptEdge("menu", "Sales", "sales", { examples: ["sales"] }),
  ],
);

describe.each([true, false])("with hasStreamingStt: %s", (hasStreamingStt) => {
  test.each([
    ["noise", ""],
    ["hesitation", "um"],
    ["backchannel", "uh huh"],
    ["backchannel", "okay"],
    ["premature-answer", "yes"],
    ["premature-answer", "no"],
    ["premature-answer", "i agree"],
    ["echo", "ninety dollars"],
  ])("resumes from the start of the clause after a false interruption: %s %j", async (reason, utterance) => {
    const call = await startTestCall(buildConsentDocument(DISCLOSURE), { hasStreamingStt });
    await call.waitForText("costs ninety");
    await (utterance ? call.say(utterance) : call.sendNoise(400));
    await call.waitForLine("Do you agree?");
    const [, resumed] = call.transport.playedText.split("|");
    expect(resumed!.trim()).toBe(DISCLOSURE.slice(DISCLOSURE.indexOf("The plan")));
    expect(call.transcript).toEqual([`agent: ${DISCLOSURE}`]);
    expect(call.getEvents("false-interruption")).toMatchObject([{ reason, paused: true }]);
    expect(call.providerLog.syntheses.filter((text) => text === DISCLOSURE)).toHaveLength(1);
    expect(call.requests).toEqual([]);
  });

  test.each(["yes", "uh huh"])("ignores %j during a disclosure with bargeIn: false", async (utterance) => {
    const call = await startTestCall(buildConsentDocument(DISCLOSURE, { node: { bargeIn: false } }), {
      hasStreamingStt,
    });
    await call.waitForText("and renews");
    await call.say(utterance);
    await call.waitForLine("Do you agree?");
    await call.sendSilence(3_000);
    expect(call.transport.playedText).toBe(DISCLOSURE);
    expect(call.record.variables).toEqual({});
  });

  test("accepts a confirmation that starts during playback of the question", async () => {
    const call = await startTestCall(buildConsentDocument(DISCLOSURE), { hasStreamingStt });
    await call.waitForText("Do you a");
    await call.say("yes");
    await call.waitForLine(NEXT_LINE);
    expect(call.requests).toMatchObject([{ body: { agreed: true } }]);
  });

  test("accepts an option that the user repeats from the menu", async () => {
    const call = await startTestCall(menuDocument, { hasStreamingStt });
    await call.waitForText("billing for");
    await call.say("billing");
    await call.waitForEnd();
    expect(call.record.outcome).toBe("billing");
  });
});

test("pauses on VAD onset and records only the played text", async () => {
  const call = await startTestCall(menuDocument);
  await call.waitForText("a new plan");
  const startedAt = Date.now();
  await call.say("i want sales");
  await call.waitForEnd();
  expect(call.transport.clearTimes).toEqual([startedAt + 100]);
  expect(call.getEvents("agent")[0]).toMatchObject({
    interrupted: true,
    text: expect.stringMatching(/a new( plan,?)?$/),
  });
});

test("does not pause a line when audio starts just before its end", async () => {
  const call = await startTestCall(buildConsentDocument(DISCLOSURE));
  await call.waitForText("you agre");
  await call.sendNoise(200);
  await call.sendSilence(2_000);
  expect(call.transport.playedText).toBe(DISCLOSURE);
});

test("ignores a confirmation that precedes the question clause of a single-sentence line", async () => {
  const call = await startTestCall(buildConsentDocument("The plan costs ninety dollars a month, do you agree?"));
  await call.waitForText("ninety");
  await call.say("yeah");
  await call.waitForLine("do you agree?");
  expect(call.record.variables).toEqual({});
});

test("ignores a confirmation during the last sentence of an announcement that precedes a question", async () => {
  const nodes = [
    buildQuestionNode("notice", "This call is recorded for training.", { wait: false }),
    buildQuestionNode("ask", "May I charge you?"),
    buildEndNode("done"),
  ];
  const call = await startTestCall(
    buildVoiceDocument(nodes, [createElseEdge("notice", "ask"), createElseEdge("ask", "done")]),
  );
  await call.waitForText("recorded for");
  await call.say("yes");
  await call.waitForLine("May I charge you?");
  expect(call.record.node).toBe("ask");
  expect(call.getEvents("caller")).toEqual([]);
});

test("treats a backchannel that continues into a sentence as a turn", async () => {
  const call = await startTestCall(menuDocument);
  await call.waitForText("your bill");
  await call.say("okay", 400, "i want sales");
  await call.waitForEnd();
  expect(call.transcript[1]).toBe("caller: okay i want sales");
});

test("stops pausing on noise after two false interruptions, but still interrupts on transcribed speech", async () => {
  const call = await startTestCall(menuDocument);
  for (let iteration = 0; iteration < 2; iteration++) {
    await call.waitForText("Say billing");
    await call.sendNoise(200);
  }
  await call.waitForText("your bill");
  await call.sendNoise(200);
  await call.sendSilence(1_000);
  expect(call.getEvents("false-interruption").map(({ paused }) => paused)).toEqual([true, true, false]);
  await call.say("i really want billing please");
  expect(call.transport.clearTimes).toHaveLength(3);
  await call.waitForEnd();
  expect(call.record.outcome).toBe("billing");
});

test("treats a question interrupted at the start of playback as unplayed", async () => {
  const call = await startTestCall(buildConsentDocument("Do you agree?"));
  await call.waitUntil(() => call.transport.isPlaying);
  await call.say("yes i think so too");
  await call.waitForLine("Do you agree?");
  expect(call.getEvents("caller")).toMatchObject([{ early: true }]);
  expect(call.requests).toEqual([]);
});

test("completes playback 2 s after a line's audio ends if its final mark is not received", async () => {
  const call = await startTestCall(buildVoiceDocument([buildEndNode("done", "Goodbye.")]));
  call.transport.onMark = () => {};
  await call.waitForLine("Goodbye.");
  await call.sendSilence(1_700);
  expect(call.record.outcome).toBeNull();
  await call.sendSilence(400);
  expect(call.record.outcome).toBe("done");
});

test("plays a comfort tone when a request is pending for 3 s", async () => {
  const call = await startTestCall(buildConsentDocument("Do you agree?"), { apiDelayMs: 4_000 });
  await call.waitForLine("Do you agree?");
  await call.say("yes");
  await call.waitForLine(NEXT_LINE);
  expect(call.transport.playedText).toBe(`Do you agree?♪${NEXT_LINE}`);
});

test("discards an open spoken turn on DTMF input", async () => {
  const document = buildVoiceDocument(
    [buildQuestionNode("menu", "Press one."), buildEndNode("one")],
    [buildPromptEdge("menu", "One", "one", { digits: "1" })],
  );
  const call = await startTestCall(document);
  await call.waitForLine("Press one.");
  await call.say("let me see");
  call.handlers.onDtmf("1");
  await call.waitForEnd();
  expect(call.getEvents("caller")).toMatchObject([{ text: "1", keypad: true }]);
});
