import { expect, test } from "vitest";
import { createElseEdge } from "../../../support/edges.ts";
import { buildEndNode, buildGeneratedNode, buildQuestionNode, buildVoiceDocument } from "../documents.ts";
import { buildConsentDocument, buildQuestionDocument, NEXT_LINE } from "./documents.ts";
import { createUserFrames } from "./fake-audio.ts";
import { API_URL, startTestCall, WORD_MS } from "./harness.ts";

const ACCOUNT = { type: "string", options: ["checking", "savings"] };

async function startAccountCall(variable = {}) {
  const call = await startTestCall(buildQuestionDocument("Which account?", { ...ACCOUNT, ...variable }));
  await call.waitForLine("Which account?");
  return call;
}

async function startTwoQuestionCall(secondQuestion: string) {
  const nodes = [
    buildQuestionNode("first", "Ready?", { require: ["ready"] }),
    buildQuestionNode("second", secondQuestion),
    buildEndNode("done"),
  ];
  const variables = [{ name: "ready", type: "boolean" }];
  const call = await startTestCall(
    buildVoiceDocument(nodes, [createElseEdge("first", "second"), createElseEdge("second", "done")], { variables }),
  );
  await call.waitForLine("Ready?");
  return call;
}

test("rolls back a turn when the user continues in the first second of the reply", async () => {
  const call = await startAccountCall();
  await call.say("checking", 800, "no sorry savings");
  await call.waitForLine(NEXT_LINE);
  expect(call.transcript).toEqual([
    "agent: Which account?",
    "caller: checking no sorry savings",
    `agent: ${NEXT_LINE}`,
  ]);
  expect(call.record).toMatchObject({ path: ["ask", "next"], variables: { value: "savings" }, timings: [{ turn: 1 }] });
  expect(call.getEvents("caller")).toMatchObject([{ endpointing: { rollbackCount: 1 } }]);
  expect(call.getEvents("variables")).toMatchObject([{ values: { value: "savings" } }]);
  const userCaptions = [...call.transport.captions.values()].filter(({ role }) => role === "caller");
  expect(userCaptions).toMatchObject([{ text: "checking no sorry savings" }]);
});

test("treats speech after the first second of the reply as a new turn", async () => {
  const call = await startAccountCall();
  await call.say("checking", 1_500, "that is everything");
  await call.waitForEnd();
  expect(call.getEvents("caller").map(({ text }) => text)).toEqual(["checking", "that is everything"]);
});

test("treats an immediate answer to a fully played short question as a new turn", async () => {
  const call = await startTwoQuestionCall("Sure?");
  await call.say("yes");
  await call.waitForLine("Sure?");
  await call.say("yes");
  await call.waitForEnd();
  expect(call.record.path).toEqual(["first", "second", "done"]);
});

test("treats an answer that starts just before the end of a short reply as a new turn", async () => {
  const call = await startTwoQuestionCall("Which day then?");
  await call.say("yes");
  await call.waitForText("Which day");
  await call.say(WORD_MS - 160, "friday");
  await call.waitForEnd();
  expect(call.getEvents("caller").map(({ text }) => text)).toEqual(["yes", "friday"]);
});

test("does not roll back a turn, and resumes its reply, after a cough in the first second", async () => {
  const call = await startAccountCall();
  await call.say("savings", 600);
  await call.sendNoise(300);
  await call.waitForLine(NEXT_LINE);
  expect(call.getEvents("caller")).toMatchObject([{ text: "savings" }]);
  expect(call.getEvents("caller")[0].endpointing.rollbackCount).toBeUndefined();
  expect(call.getEvents("false-interruption")).toMatchObject([{ reason: "noise", paused: true }]);
});

test("does not merge the reply's echo into the user turn", async () => {
  const call = await startAccountCall();
  await call.say("savings", 500, "you very");
  await call.waitForLine(NEXT_LINE);
  expect(call.transcript).toEqual(["agent: Which account?", "caller: savings", `agent: ${NEXT_LINE}`]);
  expect(call.getEvents("false-interruption")).toMatchObject([{ reason: "echo" }]);
});

test("appends a late STT word to the transcript without interrupting the reply if the decision is unchanged", async () => {
  const call = await startAccountCall();
  await call.say("savings");
  await call.sendFrames(createUserFrames(WORD_MS, "please", "quiet"));
  await call.waitForLine(NEXT_LINE);
  expect(call.transcript[1]).toBe("caller: savings please");
  expect(call.transport.clearTimes).toEqual([]);
});

test("rolls back the turn when a late STT word changes the extracted value", async () => {
  const call = await startTestCall(buildQuestionDocument("How many?", { type: "integer" }));
  await call.waitForLine("How many?");
  await call.say("forty two");
  await call.sendFrames(createUserFrames(WORD_MS, "thousand", "quiet"));
  await call.waitForLine(NEXT_LINE);
  expect(call.record.variables).toEqual({ value: 42_000 });
});

test("rolls back a transition to an end node", async () => {
  const call = await startTestCall(buildConsentDocument("Do you agree?"));
  await call.waitForLine("Do you agree?");
  await call.say("no", 900, "actually i mean yes");
  await call.waitForLine(NEXT_LINE);
  expect(call.transport.playedText).toMatch(/^Do you agree\?Good[a-z ]*\|Thank/);
  expect(call.record).toMatchObject({ outcome: null, path: ["ask", "send", "sent"] });
});

test("retains the outcome when the user speaks during the end message and hangs up", async () => {
  const call = await startTestCall(buildConsentDocument("Do you agree?"));
  await call.waitForLine("Do you agree?");
  await call.say("no thanks", 600, "bye");
  call.handlers.onHangup();
  await call.waitForEnd();
  expect(call.record).toMatchObject({ outcome: "declined", variables: { agreed: false } });
});

test.each([
  ["a POST", {}],
  ["a GET with wait: false", { request: { method: "GET", body: undefined }, requestNode: { wait: false } }],
])("sends %s only after 700 ms of silence", async (_name, options) => {
  const call = await startTestCall(buildConsentDocument("Do you agree?", options));
  await call.waitForLine("Do you agree?");
  const endedAt = await call.say("yes");
  await call.waitForLine(NEXT_LINE);
  expect(call.requests.map(({ sentAt }) => sentAt - endedAt)).toEqual([700]);
});

test.each([300, 500, 660])("sends no POST for a confirmation that is retracted after %i ms", async (pauseMs) => {
  const call = await startTestCall(buildConsentDocument("Do you agree?"));
  await call.waitForLine("Do you agree?");
  await call.say("yes", pauseMs, "wait no");
  await call.sendSilence(6_000);
  expect(call.requests).toEqual([]);
  expect(call.getEvents("caller")).toMatchObject([{ text: "yes wait no" }]);
});

test('sends no POST when the user hangs up in the middle of "yes… but"', async () => {
  const call = await startTestCall(buildConsentDocument("Do you agree?"));
  await call.waitForLine("Do you agree?");
  await call.say("yes", 500, "but");
  call.handlers.onHangup();
  await call.waitForEnd();
  expect(call.requests).toEqual([]);
});

test("never rolls back a turn whose POST was sent", async () => {
  const call = await startTestCall(buildConsentDocument("Do you agree?"), { apiDelayMs: 2_000 });
  await call.waitForLine("Do you agree?");
  await call.say("yes", 800, "are you there");
  await call.waitForLine(NEXT_LINE);
  expect(call.requests).toHaveLength(1);
  expect(call.getEvents("caller")).toMatchObject([{ text: "yes" }, { text: "are you there", early: true }]);
});

test("sends a GET immediately, and discards its result when the turn is rolled back", async () => {
  const lookup = { id: "find", type: "request", request: { url: `${API_URL}?account={{ value }}` } };
  const document = buildVoiceDocument(
    [buildQuestionNode("ask", "Which account?", { require: ["value"] }), lookup, buildQuestionNode("next", NEXT_LINE)],
    [createElseEdge("ask", "find"), createElseEdge("find", "next")],
    { variables: [{ name: "value", ...ACCOUNT }] },
  );
  const call = await startTestCall(document, { apiDelayMs: 1_900 });
  await call.waitForLine("Which account?");
  const endedAt = await call.say("checking");
  await call.say(400, "no savings");
  await call.waitForLine(NEXT_LINE);
  const [first, second] = call.requests;
  expect(first!.sentAt - endedAt).toBeLessThan(300);
  expect(second!.url).toContain("savings");
  expect(second!.key).not.toBe(first!.key);
  expect(call.getEvents("tool")).toHaveLength(1);
  expect(call.record.path).toEqual(["ask", "find", "next"]);
});

test("does not run a model's POST tool for a turn that is rolled back", async () => {
  const tool = { type: "http", name: "refund", description: "Refunds", request: { url: API_URL, body: {} } };
  const document = buildVoiceDocument(
    [
      buildQuestionNode("ask", "Refund it?", { require: ["agreed"] }),
      buildGeneratedNode("do", "One moment please.", { tools: ["refund"] }),
      buildEndNode("no"),
    ],
    [{ from: "ask", to: "do", type: "equation", condition: "{{agreed}} == true" }, createElseEdge("ask", "no")],
    { tools: [tool], variables: [{ name: "agreed", type: "boolean" }] },
  );
  const call = await startTestCall(document);
  call.behavior.getToolCalls = () => [{ id: "1", name: "refund", args: "{}" }];
  await call.waitForLine("Refund it?");
  await call.say("yes", 660, "wait no");
  await call.sendSilence(6_000);
  expect(call.requests).toEqual([]);
});

test("transfers only after 700 ms of silence", async () => {
  const transfer = { id: "pass", type: "transfer", to: "+14155550199" };
  const document = buildVoiceDocument(
    [buildQuestionNode("ask", "Transfer you?", { require: ["agreed"] }), transfer],
    [createElseEdge("ask", "pass")],
    {
      variables: [{ name: "agreed", type: "boolean" }],
    },
  );
  const call = await startTestCall(document);
  await call.waitForLine("Transfer you?");
  const endedAt = await call.say("yes");
  await call.waitUntil(() => call.lifecycle.active!.session.runner.pendingTransfer);
  expect(Date.now() - endedAt).toBe(700);
});

test("stores an uncommitted turn in neither the checkpoint nor the log", async () => {
  const call = await startAccountCall();
  await call.say("checking", 600);
  const uncommitted = await call.readStorage();
  await call.sendSilence(1_000);
  expect(JSON.stringify(uncommitted?.events)).not.toContain("checking");
  expect(uncommitted?.state).toMatchObject({ checkpoint: { state: { node: "ask", turn: 0 } } });
  expect((await call.readStorage())?.state).toMatchObject({ checkpoint: { state: { node: "next", turn: 1 } } });
});

test("redacts a sensitive turn that was amended", async () => {
  const call = await startAccountCall({ sensitive: true });
  await call.say("savings", 600, "thank you");
  await call.waitForLine(NEXT_LINE);
  expect(JSON.stringify(call.record)).not.toContain("savings");
});
