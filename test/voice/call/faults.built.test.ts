import { describe, expect, test } from "vitest";
import { WebSocket } from "ws";
import type { OpenAiFault } from "../../mocks/openai/provider.ts";
import { createElseEdge } from "../../support/edges.ts";
import { waitUntil } from "../../support/wait-until.ts";
import {
  buildBookingDocument,
  buildChaosDocument,
  buildEndNode,
  buildGeneratedNode,
  buildGymDocument,
  buildPromptEdge,
  buildQuestionNode,
  buildVoiceDocument,
} from "./documents.ts";
import { filterEvents, getTranscriptLines, setUpCallFixture } from "./fixture.ts";

const fixture = setUpCallFixture();

const buildChatDocument = () =>
  buildVoiceDocument(
    [buildGeneratedNode("hello", "Hello there."), buildGeneratedNode("more", "Tell me more."), buildEndNode("done")],
    [createElseEdge("hello", "more"), buildPromptEdge("more", "Is finished", "done")],
  );

describe("the speech provider", () => {
  test.each<OpenAiFault>(["refuse", "drop", "malformed-event", "failed-response", "hang-response"])(
    "reconnects after fault %s and plays the line",
    async (fault) => {
      fixture.openai.faults.inject(fault);
      const caller = await fixture.startPhoneCall(buildChatDocument());
      await caller.waitForPlayedText("Hello there.");
      const record = await fixture.waitForRecord(caller, ({ transcript }) => transcript.length);
      expect(getTranscriptLines(record)).toEqual(["agent: Hello there."]);
      expect(filterEvents(record, "notice").map(({ code }) => code)).toContain("speech-failed");
    },
  );

  test("completes the call after a whitespace-only reply", async () => {
    fixture.openai.llm.handler = ({ instructions }) => (instructions.includes("Wrap up") ? { text: " " } : undefined);
    const caller = await fixture.startPhoneCall(buildVoiceDocument([{ id: "done", type: "end", prompt: "Wrap up." }]));
    await caller.waitForHangup();
    expect((await fixture.waitForRecord(caller)).outcome).toBe("completed");
  });

  test.each([
    ["rate-limit-response", 3, ["speech-slower"]],
    ["incomplete-response", 1, []],
  ] as const)("recovers from fault %s %i time(s) without reconnecting", async (fault, count, expectedNotices) => {
    fixture.openai.faults.inject(fault, count);
    const caller = await fixture.startWebCall(
      buildVoiceDocument([{ id: "done", type: "end", prompt: 'Say "Thanks."' }]),
    );
    await caller.waitForHangup();
    const record = await fixture.waitForRecord(caller);
    expect([record.outcome, caller.transcript]).toEqual(["completed", "Thanks."]);
    expect(filterEvents(record, "notice").map(({ code }) => code)).toEqual(expectedNotices);
  });

  test("uses fallback transcription when input transcription fails", async () => {
    fixture.openai.faults.inject("failed-transcript", Infinity);
    const caller = await fixture.startPhoneCall(buildChatDocument());
    await caller.waitForPlayedText("Hello there.");
    await caller.say("good morning");
    await caller.waitForPlayedText("Tell me more.");
    expect(getTranscriptLines(await fixture.waitForRecord(caller, ({ transcript }) => transcript[1]))[1]).toBe(
      "caller: good morning",
    );
  });

  test.each(["twilio", "web"] as const)(
    "when unavailable, sends a %s caller the end message in spoken form",
    async (transport) => {
      fixture.openai.faults.inject("refuse", Infinity);
      const variables = [{ name: "day", type: "date", default: "2027-01-05" }];
      const caller = await fixture.startCall(
        transport,
        buildVoiceDocument([buildEndNode("done", "See you on {{day}}.")], [], { variables }),
      );
      await caller.waitForHangup();
      expect(caller.transcript).toMatch(/^See you on Tuesday, January 5th/);
    },
  );

  test("receives the full history after a reconnect", async () => {
    const caller = await fixture.startPhoneCall(buildChatDocument());
    await caller.waitForPlayedText("Hello there.");
    await caller.say("good morning");
    await caller.waitForPlayedText("Tell me more.");
    fixture.openai.sessions.at(-1)!.drop();
    await caller.say("it is a long story");
    await caller.waitForPlayedText("Tell me more.");
    const { prompt } = fixture.openai.responses.findLast(({ answer }) => answer?.text === "Tell me more.")!;
    expect(prompt.context.map((item: any) => item.text)).toEqual([
      "Hello there.",
      "good morning",
      "Tell me more.",
      "it is a long story",
    ]);
  });

  test.each(["twilio", "telnyx", "web"] as const)(
    "when it rejects every connection, a %s caller receives the error message",
    async (transport) => {
      fixture.openai.faults.inject("refuse", Infinity);
      const caller = await fixture.startCall(transport, {
        ...buildChatDocument(),
        settings: { errorMessage: "We are <down> & out." },
      });
      await caller.waitForHangup();
      expect(caller.transcript).toBe("We are <down> & out.");
      const record = await fixture.waitForRecord(caller);
      expect([record.outcome, filterEvents(record, "notice")[0].message]).toEqual([
        "error",
        "OpenAI responded to the WebSocket upgrade with status 503",
      ]);
    },
  );
});

describe("invalid input", () => {
  test("rejects a webhook with an invalid or missing signature and starts no call", async () => {
    const { number } = await fixture.publishWithNumber("twilio", buildGymDocument());
    const initialSessionCount = fixture.openai.sessions.length;
    for (const carrier of ["twilio", "telnyx"]) {
      for (const headers of [
        {},
        { "X-Twilio-Signature": "AAAA", "telnyx-signature-ed25519": "AAAA", "telnyx-timestamp": "1" },
      ]) {
        const body = new URLSearchParams({ CallSid: "CA1", To: number });
        const response = await fetch(`${fixture.app.origin}/api/phone/${carrier}/voice`, {
          method: "POST",
          headers,
          body,
        });
        expect([response.status, ((await response.json()) as any).error.code]).toEqual([403, "bad-signature"]);
      }
    }
    expect(fixture.openai.sessions).toHaveLength(initialSessionCount);
  });

  test("plays a message for a number that has no workflow", async () => {
    const caller = fixture.dialNumber("twilio", "+14155559999");
    await caller.waitForHangup();
    expect(caller.transcript).toBe("This number is not connected to a workflow.");
  });

  test("closes a second media stream with or without a valid token, and continues the call", async () => {
    const caller = await fixture.startPhoneCall(buildGymDocument());
    await caller.waitForPlayedText("How old are you?");
    const { url, parameters } = caller.streams[0]!;
    for (const token of ["wrong", parameters.token]) {
      const socket = new WebSocket(url);
      const mediaFormat = { encoding: "audio/x-mulaw", sampleRate: 8000 };
      const start = { streamSid: "MZ2", callSid: caller.callSid, customParameters: { token }, mediaFormat };
      socket.on("open", () => socket.send(JSON.stringify({ event: "start", start })));
      expect(await new Promise((resolve) => socket.on("close", resolve))).toBe(1008);
    }
    await caller.say("twenty");
    await caller.waitForPlayedText("At 20");
  });

  test("rejects a WebSocket with an invalid call token", async () => {
    const { socketUrl } = await fixture.app.ok(
      "POST",
      `/workflows/${await fixture.app.publish(buildGymDocument())}/calls`,
      {
        channel: "web",
      },
    );
    const socket = new WebSocket(socketUrl.replace(/token=.*/, "token=wrong"));
    expect(await new Promise((resolve) => socket.on("error", resolve))).toMatchObject({
      message: expect.stringContaining("403"),
    });
  });

  test.each(["twilio", "telnyx", "web"] as const)(
    "reports malformed frames from %s, and then accepts DTMF input",
    async (transport) => {
      const caller = await fixture.startCall(transport, buildGymDocument());
      await caller.waitForPlayedText("How old are you?");
      for (const frame of ["{", "null", '{"event":"media"}', '{"type":"text","text":7}', "x".repeat(300_000)])
        caller.sendRaw(frame);
      caller.press("20#");
      await caller.waitForHangup();
      const record = await fixture.waitForRecord(caller);
      const errors =
        "messages" in caller ? caller.messages.filter(({ type }) => type === "error") : filterEvents(record, "notice");
      expect([record.outcome, errors[0].message]).toEqual(["adult", "A text frame must be JSON"]);
    },
  );
});

test.each([
  ["object restart", "twilio"],
  ["object restart", "web"],
  ["carrier drop", "telnyx"],
  ["carrier drop", "web"],
  ["provider drop", "telnyx"],
  ["tool timeout", "twilio"],
] as const)("completes a call with one request after the fault %s over %s", async (fault, transport) => {
  const isTimeout = fault === "tool timeout";
  const api = fixture.app.script({ until: () => !isTimeout });
  const document = { ...buildChaosDocument(api.url, isTimeout ? 1_000 : 10_000), settings: {} };
  const caller = await fixture.startCall(transport, document);
  await caller.waitForPlayedText("How many seats?");
  await caller.say("seven");
  await caller.waitForPlayedText("Is that all?");
  await fixture.waitForRecord(caller, ({ transcript }) => transcript.length === 3);
  if (fault === "provider drop") for (const session of fixture.openai.sessions) session.drop();
  if (fault === "carrier drop") caller.drop();
  if (fault === "object restart") await fixture.app.abortDurableObject("CALL", fixture.getCallId(caller));
  if (fault === "carrier drop" || fault === "object restart") await caller.waitForPlayedText("Is that all?");
  await caller.say("yes");
  await caller.waitForHangup();
  const record = await fixture.waitForRecord(caller);
  expect(record).toMatchObject({
    outcome: "done",
    path: ["seats", "book", "sure", "done"],
    variables: { seats: 7, all: true },
  });
  expect(getTranscriptLines(record).slice(0, 2)).toEqual(["agent: How many seats?", "caller: seven"]);
  expect(filterEvents(record, "tool").map(({ reason }) => reason)).toEqual([isTimeout ? "timeout" : undefined]);
  expect(api.requests).toHaveLength(1);
});

test("records a background request that a restart interrupted and does not retry it", async () => {
  const api = fixture.app.script({ until: () => false }, {});
  const call = await fixture.app.dial(buildBookingDocument({ url: api.url, body: {} }, { wait: false }));
  await call.say("four");
  await waitUntil(() => api.requests.length);
  await fixture.app.abortDurableObject("CALL", call.callId);
  await call.say("no");
  const record = await fixture.waitForRecord(call.callId);
  expect([api.requests.length, filterEvents(record, "tool").map(({ reason }) => reason)]).toEqual([
    1,
    ["outcome-unknown"],
  ]);
});

test("continues a live call during a D1 outage and writes its record afterward", async () => {
  const caller = await fixture.startPhoneCall(
    buildVoiceDocument([buildQuestionNode("ask", "Ready?"), buildEndNode("done")], [createElseEdge("ask", "done")]),
  );
  await caller.waitForPlayedText("Ready?");
  await fixture.app.db.exec("alter table calls rename to calls_away");
  await caller.say("yes");
  await caller.waitForHangup();
  const { id, outcome } = await fixture.waitForRecord(caller);
  await fixture.app.abortDurableObject("CALL", id);
  await fixture.app.db.exec("alter table calls_away rename to calls");
  await waitUntil(() => fixture.app.db.prepare("select id from calls where id = ?").bind(id).first());
  expect([outcome, (await fixture.waitForRecord(id)).transcript.length]).toEqual(["done", 3]);
});
