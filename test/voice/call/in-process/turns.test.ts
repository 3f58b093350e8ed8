import { expect, test } from "vitest";
import { createElseEdge } from "../../../support/edges.ts";
import {
  buildBookingDocument,
  buildEndNode,
  buildGeneratedNode,
  buildGymDocument,
  buildPromptEdge,
  buildQuestionNode,
  buildVoiceDocument,
  LONG_LINE,
} from "../documents.ts";
import { API_URL, startTestCall } from "./harness.ts";

const buildTwoQuestionDocument = (first: object, second: object, ...otherNodes: object[]) =>
  buildVoiceDocument(
    [first, second, buildEndNode("done"), ...otherNodes],
    [createElseEdge("first", "second"), createElseEdge("second", "done")],
  );
const ANNOUNCEMENT_NODE = buildQuestionNode("first", LONG_LINE, { wait: false });
const CONSENT_NODE = buildQuestionNode("second", "May I charge you?");

test("merges speech during reply generation into the turn and plays the next node's line once", async () => {
  const call = await startTestCall(
    buildTwoQuestionDocument(buildQuestionNode("first", "Ready?"), buildGeneratedNode("second", "And your name?")),
  );
  await call.waitForLine("Ready?");
  await call.say("yes");
  await call.waitUntil(() => call.providerLog.replies.length);
  await call.say(300, "sure");
  await call.waitForLine("And your name?");
  expect(call.transport.playedText).toBe("Ready?And your name?");
  expect(call.transcript).toEqual(["agent: Ready?", "caller: yes sure", "agent: And your name?"]);
  expect(call.record.node).toBe("second");
});

test("does not treat speech before a question has played as its answer", async () => {
  const call = await startTestCall(buildTwoQuestionDocument(ANNOUNCEMENT_NODE, CONSENT_NODE));
  await call.waitForText("every day");
  await call.say("yes i want that one");
  await call.waitForLine("May I charge you?");
  expect(call.record.node).toBe("second");
  expect(call.getEvents("caller")).toMatchObject([{ early: true }]);
});

test("triggers a global before the question has played", async () => {
  const operatorNode = { ...buildEndNode("person"), global: { type: "keywords", keywords: ["operator"] } };
  const call = await startTestCall(buildTwoQuestionDocument(ANNOUNCEMENT_NODE, CONSENT_NODE, operatorNode));
  await call.waitForText("every day");
  await call.say("operator");
  await call.waitForEnd();
  expect(call.transport.playedText).not.toContain("charge");
  expect(call.record.outcome).toBe("person");
});

test("plays a line with bargeIn false to completion, then processes the turn", async () => {
  const call = await startTestCall(
    buildTwoQuestionDocument(
      buildQuestionNode("first", LONG_LINE, { bargeIn: false }),
      buildQuestionNode("second", "Next."),
    ),
  );
  await call.waitForText("every day");
  await call.say("skip this");
  await call.waitForLine("Next.");
  expect(call.transport.playedText).toBe(`${LONG_LINE}Next.`);
});

test("does not interrupt the end message on user speech", async () => {
  const call = await startTestCall(buildVoiceDocument([buildEndNode("done", LONG_LINE)]));
  await call.waitForText("every day");
  await call.say("bye");
  await call.waitForEnd();
  expect(call.transport.playedText).toBe(LONG_LINE);
});

test('ends with outcome "silence" after the idle reminders', async () => {
  const call = await startTestCall(buildGymDocument({ silence: { seconds: 3, reminders: 2 } }));
  await call.waitForEnd();
  expect(call.transport.playedText.match(/still there/g)).toHaveLength(2);
  expect(call.record.outcome).toBe("silence");
});

test("plays filler during a slow request, and neither stalls nor resends the request on barge-in", async () => {
  const document = buildBookingDocument({ url: API_URL, body: {} }, { filler: LONG_LINE });
  const call = await startTestCall(document, { apiDelayMs: 5_000 });
  await call.waitForLine("How many seats?");
  await call.say("four");
  await call.waitForText("every day");
  await call.say("hello are you there");
  await call.waitForLine("Booked for 4. Anything else?");
  expect(call.requests).toHaveLength(1);
  expect(call.record.node).toBe("booked");
  expect(call.getEvents("caller")).toHaveLength(2);
  expect(call.getEvents("tool")).toMatchObject([{ ok: true }]);
});

test("completes and records a pending request after the user hangs up", async () => {
  const call = await startTestCall(buildBookingDocument({ url: API_URL, body: {} }), { apiDelayMs: 2_000 });
  await call.waitForLine("How many seats?");
  await call.say("four");
  await call.waitUntil(() => call.requests.length);
  call.handlers.onHangup();
  await call.waitForEnd();
  expect(call.record.outcome).toBe("hang-up");
  expect(call.getEvents("tool")).toMatchObject([{ result: { ok: true } }]);
});

test("selects an edge immediately on a DTMF digit and submits a value on #", async () => {
  const call = await startTestCall(
    buildVoiceDocument(
      [
        buildQuestionNode("menu", "Press one for orders."),
        { id: "order", type: "collector", variable: "order", firstMessage: "Your order number?", confirm: false },
        buildEndNode("done"),
      ],
      [buildPromptEdge("menu", "Orders", "order", { digits: "1" }), createElseEdge("order", "done")],
      { variables: [{ name: "order", type: "digits" }] },
    ),
  );
  await call.waitForLine("Press one for orders.");
  call.handlers.onDtmf("1");
  await call.sendSilence(100);
  expect(call.record.node).toBe("order");
  await call.waitForLine("Your order number?");
  for (const digit of "00417#") call.handlers.onDtmf(digit);
  await call.sendSilence(100);
  expect(call.record.variables).toEqual({ order: "00417" });
});

test("ends the call at maxMinutes", async () => {
  const call = await startTestCall(buildGymDocument({ maxMinutes: 0.6, silence: { seconds: 60, reminders: 1 } }));
  await call.waitForEnd();
  expect(call.record).toMatchObject({ outcome: "time-limit", durationMs: 36_000 });
});

test("does not use a preemptive reply whose prompt references a variable set in this turn", async () => {
  const document = buildVoiceDocument(
    [
      buildQuestionNode("ask", "How many?", { require: ["seats"] }),
      buildGeneratedNode("echo", "That is {{seats}} seats."),
      buildEndNode("done"),
    ],
    [createElseEdge("ask", "echo"), createElseEdge("echo", "done")],
    { variables: [{ name: "seats", type: "integer", default: 1 }] },
  );
  const call = await startTestCall(document, { acceptsAudio: true, hasStreamingStt: false });
  await call.waitForLine("How many?");
  await call.say("seven");
  await call.waitForLine("seats.");
  expect(call.transport.playedText).toBe("How many?That is 7 seats.");
});

test.each(["dropStream", "restartObject"] as const)(
  "resumes with its cooldowns and history after %s",
  async (fault) => {
    const call = await startTestCall(buildGymDocument());
    await call.waitForLine("How old are you?");
    await call.say("how much");
    await call.waitForLine("Your age, please?");
    await call[fault]();
    await call.waitForLine("Your age, please?");
    await call.say("how much");
    await call.waitForLine("Your age, please?");
    await call.say("fifty");
    await call.waitForEnd();
    expect(call.record.path).toEqual(["ask", "price", "ask", "adult"]);
    expect(call.transport.playedText.match(/thirty/g)).toHaveLength(1);
    expect(call.transcript.slice(0, 2)).toEqual(["agent: How old are you?", "caller: how much"]);
  },
);

test.each([
  ["POST", 1, "That failed with outcome-unknown."],
  ["GET", 2, "Booked for 4."],
])("when a restart interrupts a %s request, sends it %i time(s) in total", async (method, requestCount, line) => {
  const call = await startTestCall(buildBookingDocument({ url: API_URL, method }), { apiDelayMs: 3_000 });
  await call.waitForLine("How many seats?");
  await call.say("four");
  await call.waitUntil(() => call.requests.length && call.record.node === "book");
  await call.sendSilence(100);
  await call.restartObject();
  await call.waitForText(line);
  expect(call.requests).toHaveLength(requestCount);
  expect(new Set(call.requests.map(({ key }) => key)).size).toBe(1);
});

test("ends the call when a client exceeds the typed turn limit", async () => {
  const call = await startTestCall(
    buildVoiceDocument(
      [buildQuestionNode("ask", "Hm?", { reprompt: " " }), buildEndNode("done")],
      [buildPromptEdge("ask", "Is finished", "done")],
    ),
  );
  await call.waitForLine("Hm?");
  await call.waitUntil(() => {
    for (const digit of "1#2#3#4#") call.handlers.onDtmf(digit);
    return call.transport.hasEnded;
  });
  expect(call.record.outcome).toBe("error");
  expect(call.getEvents("notice").at(-1).message).toBe("The call reached the maximum of 500 typed turns on a socket.");
});
