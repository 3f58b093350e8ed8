import { expect, test } from "vitest";
import { createElseEdge } from "../../support/edges.ts";
import { waitUntil } from "../../support/wait-until.ts";
import { buildEndNode, buildQuestionNode, buildVoiceDocument } from "./documents.ts";
import { getTranscriptLines, setUpCallFixture } from "./fixture.ts";

const fixture = setUpCallFixture();

/** Builds a workflow that extracts `secret` from the history two turns after the caller says it. */
const buildDeferredExtractionDocument = (variable: object) =>
  buildVoiceDocument(
    [
      buildQuestionNode("open", "How can I help?"),
      buildQuestionNode("more", "Anything else?"),
      { id: "read", type: "condition", extract: ["secret"] },
      buildEndNode("done"),
    ],
    [createElseEdge("open", "more"), createElseEdge("more", "read"), createElseEdge("read", "done")],
    { variables: [{ name: "secret", sensitive: true, ...variable }] },
  );

const buildCollectorDocument = (type: string) =>
  buildVoiceDocument(
    [
      buildQuestionNode("open", "How can I help?"),
      { id: "get", type: "collector", variable: "secret", firstMessage: "What is it?", confirm: false },
      buildQuestionNode("more", "Anything else?"),
      buildEndNode("done"),
    ],
    [createElseEdge("open", "get"), createElseEdge("get", "more"), createElseEdge("more", "done")],
    { variables: [{ name: "secret", type, sensitive: true }] },
  );

test.each([
  ["digits", "40077", "four double oh seven seven"],
  ["phone", "+1 415 555 2671", "415 555 2671"],
  ["email", "jo_b@example.com", "jo underscore b at example dot com"],
])("redacts the spoken form of a sensitive %s value in other turns", async (type, value, spokenForm) => {
  const call = await fixture.app.dial(buildCollectorDocument(type));
  for (const text of [`it is about ${spokenForm}`, value, `did you get ${spokenForm}`]) await call.say(text);
  expect(
    getTranscriptLines(await fixture.waitForRecord(call.callId)).filter((line) => line.startsWith("caller")),
  ).toEqual(Array(3).fill("caller: [sensitive]"));
});

test("redacts only the turn from which a later node extracts a sensitive value", async () => {
  fixture.openai.registerIntent("no thanks", { values: { secret: "48291" } });
  const call = await fixture.app.dial(buildDeferredExtractionDocument({ type: "digits" }));
  await call.say("my code is four eight two nine one");
  await call.say("no thanks");
  const record = await fixture.waitForRecord(call.callId);
  expect(record.variables).toEqual({ secret: "[sensitive]" });
  expect([getTranscriptLines(record)[1], getTranscriptLines(record)[3]]).toEqual([
    "caller: [sensitive]",
    "caller: no thanks",
  ]);
});

test("redacts all turns when no single turn matches the sensitive value", async () => {
  fixture.openai.registerIntent("no thanks", { values: { secret: "1985-05-04" } });
  const call = await fixture.app.dial(buildDeferredExtractionDocument({ type: "date", max: "today" }));
  await call.say("I was born on May the fourth, 1985");
  await call.say("no thanks");
  const record = await fixture.waitForRecord(call.callId);
  expect(record.variables).toEqual({ secret: "[sensitive]" });
  expect(JSON.stringify(record)).not.toMatch(/fourth/);
});

test("persists the redaction of an already stored turn across a restart", async () => {
  const call = await fixture.app.dial(buildCollectorDocument("digits"));
  await call.say("it is about card 99175308");
  await call.say("99175308");
  await fixture.app.db.exec("alter table calls rename to calls_away");
  await call.say("no");
  await fixture.app.abortDurableObject("CALL", call.callId);
  await fixture.app.db.exec("alter table calls_away rename to calls");
  await waitUntil(() => fixture.app.db.prepare("select id from calls where id = ?").bind(call.callId).first());
  expect(JSON.stringify(await fixture.waitForRecord(call.callId))).not.toContain("99175308");
});

test("does not store a sensitive input of a voicemail message in plaintext", async () => {
  const variables = [{ name: "code", type: "digits", input: true, sensitive: true }];
  const { workflowId, number } = await fixture.publishWithNumber(
    "twilio",
    buildVoiceDocument([buildEndNode("done")], [], { variables }),
  );
  const { callId } = await fixture.app.ok("POST", `/workflows/${workflowId}/calls`, {
    channel: "phone",
    from: number,
    to: "+14155550142",
    variables: { code: "77310946" },
    machine: { message: "Your code is {{ code }}." },
  });
  expect(await fixture.app.callDurableObject("CALL", callId, "readForTest", "call/setup/0000000")).not.toContain(
    "77310946",
  );
  const callee = fixture.trackCaller(fixture.carriers.outboundCalls.at(-1)!.answer({ answeredBy: "machine_end_beep" }));
  await callee.waitForHangup();
  expect(callee.transcript).toBe("Your code is 77310946.");
});

test("rejects a call with sensitive variables when CALLSHEET_SECRET_KEY is unset", async () => {
  await fixture.app.restart({ CALLSHEET_SECRET_KEY: "" });
  const id = await fixture.app.publish(buildCollectorDocument("digits"));
  const { status, body } = await fixture.app.send("POST", `/workflows/${id}/calls`, { channel: "text" });
  expect([status, body.error.message]).toEqual([409, expect.stringContaining("CALLSHEET_SECRET_KEY")]);
});
