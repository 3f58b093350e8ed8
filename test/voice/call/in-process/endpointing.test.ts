import { describe, expect, test } from "vitest";
import { createElseEdge } from "../../../support/edges.ts";
import {
  buildEndNode,
  buildGeneratedNode,
  buildPromptEdge,
  buildQuestionNode,
  buildVoiceDocument,
} from "../documents.ts";
import { buildQuestionDocument, NEXT_LINE } from "./documents.ts";
import { createUserFrames } from "./fake-audio.ts";
import { BATCH_DELAY_MS, FIRST_AUDIO_DELAY_MS } from "./fake-services.ts";
import { startTestCall, WORD_MS } from "./harness.ts";

const ACCOUNT = { type: "string", options: ["checking", "savings"] };
const PHONE_GROUPS = ["my number is", 900, "four one five", 1_500, "five five five", 2_400, "two six seven one"];

describe.each([
  ["streaming STT", true, 300],
  ["batch transcription", false, 400 + BATCH_DELAY_MS],
])("with %s", (_name, hasStreamingStt, maxLatencyMs) => {
  test("replies to a complete value after the minimum endpointing delay", async () => {
    const call = await startTestCall(buildQuestionDocument("Which account?", ACCOUNT), { hasStreamingStt });
    await call.waitForLine("Which account?");
    const endedAt = await call.say("savings");
    await call.waitForLine(NEXT_LINE);
    expect(call.transport.startTimes[1]! - endedAt).toBeLessThan(maxLatencyMs);
    expect(call.record.timings[0]!.replyMs).toBe(call.transport.startTimes[1]! - endedAt);
    expect(call.getEvents("caller")).toMatchObject([{ endpointing: { completeness: "complete", delayMs: 200 } }]);
  });

  test("does not end the turn, play a comfort tone or generate a reply at pauses between phone number digit groups", async () => {
    const document = buildQuestionDocument("Your number?", { type: "phone" }, { prompt: "Ask for the number." });
    const call = await startTestCall(document, { hasStreamingStt, acceptsAudio: true });
    await call.waitForLine("Your number?");
    await call.say(...PHONE_GROUPS.slice(0, -1));
    expect(call.providerLog.replies).toEqual([]);
    await call.say(PHONE_GROUPS.at(-1)!);
    await call.waitForLine(NEXT_LINE);
    expect(call.transport.playedText).toBe(`Your number?${NEXT_LINE}`);
    expect(call.record.variables).toEqual({ value: "+14155552671" });
  });

  test("ends an incomplete turn after maxEndpointingDelayMs", async () => {
    const speech = { maxEndpointingDelayMs: 2_000 };
    const call = await startTestCall(buildQuestionDocument("Your number?", { type: "phone" }), {
      hasStreamingStt,
      speech,
    });
    await call.waitForLine("Your number?");
    const endedAt = await call.say("four one five");
    await call.waitForLine("Your number?");
    expect(call.transport.startTimes[1]! - endedAt).toBeGreaterThanOrEqual(2_000);
    expect(call.transport.startTimes[1]! - endedAt).toBeLessThan(2_100);
  });

  test("ends the turn when the transport stops sending audio", async () => {
    const call = await startTestCall(buildQuestionDocument("Which account?", ACCOUNT), { hasStreamingStt });
    await call.waitForLine("Which account?");
    await call.say("savings");
    await call.waitUntil(() => call.record.node === "next", null);
    expect(call.record.variables).toEqual({ value: "savings" });
  });

  test("detects an answer in continuous noise", async () => {
    const call = await startTestCall(buildQuestionDocument("Which account?", ACCOUNT), { hasStreamingStt });
    const [noiseFrame] = createUserFrames(20);
    await call.waitForLine("Which account?");
    await call.sendNoise(4_000);
    const endedAt = await call.say("savings");
    await call.waitUntil(() => call.transport.playedText.includes(NEXT_LINE), noiseFrame);
    expect(call.transport.startTimes[1]! - endedAt).toBeLessThan(hasStreamingStt ? 1_500 : 6_000);
    expect(call.transcript.slice(0, 2)).toEqual(["agent: Which account?", "caller: savings"]);
    expect(call.transport.clearTimes).toEqual([]);
  });

  test('ends with outcome "silence" in continuous noise', async () => {
    const settings = { silence: { seconds: 4, reminders: 1 } };
    const call = await startTestCall(buildQuestionDocument("Which account?", ACCOUNT, {}, settings), {
      hasStreamingStt,
    });
    await call.waitUntil(() => call.record.outcome, createUserFrames(20)[0]);
    expect(call.record.outcome).toBe("silence");
    expect(call.transcript).toEqual(["agent: Which account?", "agent: Are you still there?", "agent: Which account?"]);
  });

  test("commits a turn that the user finished just before hanging up", async () => {
    const call = await startTestCall(buildQuestionDocument("Which account?", ACCOUNT), { hasStreamingStt });
    await call.waitForLine("Which account?");
    await call.say("savings", 160);
    call.handlers.onHangup();
    await call.waitForEnd();
    expect(call.record).toMatchObject({ outcome: "hang-up", variables: { value: "savings" } });
  });

  test("ends a turn after 60 s of transcribed speech", async () => {
    const call = await startTestCall(buildQuestionDocument("Go ahead.", { type: "string" }), { hasStreamingStt });
    await call.waitForLine("Go ahead.");
    await call.say(Array(210).fill("talk").join(" "));
    expect(call.getEvents("caller")[0].text.split(" ").length).toBeGreaterThan(195);
  });
});

test("does not reply before the configured speech.patienceMs", async () => {
  const call = await startTestCall(buildQuestionDocument("Which account?", ACCOUNT), { speech: { patienceMs: 900 } });
  await call.waitForLine("Which account?");
  const endedAt = await call.say("savings");
  await call.waitForLine(NEXT_LINE);
  expect(call.transport.startTimes[1]! - endedAt).toBe(900);
});

test("waits for a slow STT instead of replying to a stale transcript", async () => {
  const call = await startTestCall(buildQuestionDocument("Which account?", ACCOUNT));
  call.stt.delayMs = 700;
  await call.waitForLine("Which account?");
  await call.say("checking no savings");
  await call.waitForLine(NEXT_LINE);
  expect(call.record.variables).toEqual({ value: "savings" });
  expect(call.transport.clearTimes).toEqual([]);
});

test("transcribes the whole utterance in a batch when the STT stream drops in mid-turn", async () => {
  const call = await startTestCall(buildQuestionDocument("Your number?", { type: "phone" }));
  await call.waitForLine("Your number?");
  await call.say("four one five", 600, "five");
  call.stt.failStream();
  await call.say("five five", 800, "two six seven one");
  await call.waitForLine(NEXT_LINE);
  expect(call.record.variables).toEqual({ value: "+14155552671" });
});

test("does not end a turn when STT transcribes speech that the VAD did not detect", async () => {
  const call = await startTestCall(buildQuestionDocument("Your number?", { type: "phone" }));
  await call.waitForLine("Your number?");
  await call.say("four one five", 2_000);
  await call.sendFrames(["five", "five", "five"].flatMap((word) => createUserFrames(WORD_MS, word, "quiet")));
  await call.say(2_000, "two six seven one");
  await call.waitForLine(NEXT_LINE);
  expect(call.transport.playedText).toBe(`Your number?${NEXT_LINE}`);
});

test("discards speech truncated by a hang-up", async () => {
  const call = await startTestCall(buildQuestionDocument("Which account?", ACCOUNT));
  await call.waitForLine("Which account?");
  await call.say("savings");
  call.handlers.onHangup();
  await call.waitForEnd();
  expect(call.record.variables).toEqual({});
});

test("passes the node's options and speech.keywords to the STT", async () => {
  const call = await startTestCall(buildQuestionDocument("Which account?", ACCOUNT), {
    speech: { keywords: ["Roth IRA"] },
  });
  await call.waitForLine("Which account?");
  await call.say("savings");
  expect(call.stt.streams.map(({ keywords }) => keywords)).toEqual([["checking", "savings", "Roth IRA"]]);
});

test("sends the STT no audio between utterances", async () => {
  const call = await startTestCall(buildQuestionDocument("Which account?", ACCOUNT));
  await call.waitForLine("Which account?");
  await call.say(3_000, "savings", 6_000);
  expect(call.stt.streams).toMatchObject([{ isOpen: false }]);
  expect(call.stt.streams[0]!.frameCount * 20).toBeLessThan(2_200);
});

describe("preemptive generation", () => {
  const document = buildVoiceDocument(
    [
      buildQuestionNode("ask", "Go ahead."),
      { id: "talk", type: "conversation", prompt: "Chat." },
      buildEndNode("done"),
    ],
    [createElseEdge("ask", "talk"), buildPromptEdge("talk", "Is finished", "done")],
  );

  test("starts realtime reply generation from the audio before the transcript is complete", async () => {
    const call = await startTestCall(document, { acceptsAudio: true });
    await call.waitForLine("Go ahead.");
    const endedAt = await call.say("i would like a blue one");
    await call.waitForLine("You said i would like a blue one.");
    expect(call.providerLog.replies).toEqual([{ turn: "i would like a blue one", isFromAudio: true }]);
    expect(call.transport.startTimes[1]! - endedAt).toBe(140 + FIRST_AUDIO_DELAY_MS);
    expect(call.record.timings).toMatchObject([{ guess: "right" }]);
  });

  test.each([true, false])("discards a reply to a partial utterance (acceptsAudio: %s)", async (acceptsAudio) => {
    const call = await startTestCall(document, { acceptsAudio });
    await call.waitForLine("Go ahead.");
    await call.say("i would like a table", 460, "for two people");
    await call.waitForLine("people.");
    expect(call.transport.playedText).toBe("Go ahead.You said i would like a table for two people.");
  });

  test("generates only the selected reply when the Director decides by rules", async () => {
    const nodes = [
      buildQuestionNode("ask", "Which account?", { require: ["value"], prompt: "Ask again." }),
      buildGeneratedNode("next", "Done."),
    ];
    const variables = [{ name: "value", ...ACCOUNT }];
    const call = await startTestCall(buildVoiceDocument(nodes, [createElseEdge("ask", "next")], { variables }));
    await call.waitForLine("Which account?");
    await call.say("savings");
    await call.waitForLine("Done.");
    expect(call.providerLog.replies).toHaveLength(1);
  });
});
