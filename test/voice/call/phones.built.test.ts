import { describe, expect, test } from "vitest";
import { createElseEdge, createErrorEdge } from "../../support/edges.ts";
import { waitUntil } from "../../support/wait-until.ts";
import { buildEndNode, buildQuestionNode, buildVoiceDocument } from "./documents.ts";
import { FAST_CALLER_OPTIONS, filterEvents, setUpCallFixture } from "./fixture.ts";

const fixture = setUpCallFixture();

const buildTransferDocument = (node: object, edges: object[] = []) =>
  buildVoiceDocument(
    [
      { id: "pass", type: "transfer", to: "+14155550199", message: "Putting you through now.", ...node },
      buildEndNode("failed", "Nobody came: {{error.reason}}."),
      buildEndNode("survey"),
    ],
    [createErrorEdge("pass", "failed"), ...edges],
  );
const warmTransferDocument = buildTransferDocument({
  mode: "warm",
  briefing: "A caller from {{call.from}} <needs> help.",
});

describe.each(["twilio", "telnyx"] as const)("on %s", (carrier) => {
  async function runCall(document: object, ...dialResults: unknown[]) {
    const caller = await fixture.startPhoneCall(document, { carrier, dialResults });
    await caller.waitForHangup();
    return { caller, record: await fixture.waitForRecord(caller) };
  }

  test("dials a cold transfer after its message has played, with the caller's own caller id", async () => {
    const { caller, record } = await runCall(buildTransferDocument({}));
    expect(caller.playedLines).toMatchObject([{ text: "Putting you through now.", complete: true }]);
    expect([caller.dials.map(({ to }) => to), caller.streams.length]).toEqual([["+14155550199"], 1]);
    expect(caller.dials[0]!.verb.attributes.callerId).toBeUndefined();
    expect(record.outcome).toBe("transferred");
  });

  test("uses the workflow's number as a transfer's caller id when the caller is anonymous", async () => {
    const { number } = await fixture.publishWithNumber(carrier, buildTransferDocument({}));
    const caller = fixture.dialNumber(carrier, number, { from: "Anonymous" });
    await caller.waitForHangup();
    expect(caller.dials.map(({ verb }) => verb.attributes.callerId)).toEqual([number]);
  });

  test("follows the else edge after an answered transfer", async () => {
    const { caller, record } = await runCall(buildTransferDocument({}, [createElseEdge("pass", "survey")]));
    expect([caller.playedLines.at(-1)?.text, record.outcome]).toEqual(["Goodbye from survey.", "survey"]);
  });

  test.each([
    ["busy", "busy"],
    ["no-answer", "no-answer"],
    [{ presses: "2" }, "declined"],
    ["hangs-up", "declined"],
    ["voicemail", "voicemail"],
  ])("follows the error edge when a warm transfer ends as %j, with reason %s", async (result, reason) => {
    const { caller, record } = await runCall(warmTransferDocument, result);
    expect([caller.playedLines.at(-1)?.text, record.outcome]).toEqual([`Nobody came: ${reason}.`, "failed"]);
  });

  test("plays the briefing and bridges a warm transfer on DTMF acceptance, with ringback for the caller", async () => {
    const { caller, record } = await runCall(warmTransferDocument, { presses: "1" });
    const [dial] = caller.dials;
    expect(dial).toMatchObject({ bridged: true, verb: { attributes: { answerOnBridge: "true" } } });
    expect(dial!.briefingLines.join(" ")).toMatch(/^A caller from .* <needs> help\. Press 1 to take it\.$/);
    expect([caller.streams.length, record.outcome]).toEqual([1, "transferred"]);
  });

  test('records outcome "hang-up" when the caller hangs up during the briefing', async () => {
    const { caller, record } = await runCall(warmTransferDocument, "caller-hangs-up");
    expect([caller.dials[0]!.bridged, record.outcome]).toEqual([false, "hang-up"]);
  });

  describe("an outbound call", () => {
    const reminderDocument = buildVoiceDocument(
      [buildQuestionNode("ask", "Hello {{name}}, can you come?"), buildEndNode("done")],
      [createElseEdge("ask", "done")],
      {
        variables: [{ name: "name", type: "string", input: true }],
      },
    );

    async function startOutboundCall(overrides: object = {}) {
      const { workflowId, number } = await fixture.publishWithNumber(carrier, reminderDocument);
      const body = { channel: "phone", from: number, to: "(415) 555-0142", variables: { name: "Sam" }, ...overrides };
      const sendCallRequest = (bodyOverrides = {}) =>
        fixture.app.send("POST", `/workflows/${workflowId}/calls`, { ...body, ...bodyOverrides });
      const initialCallCount = fixture.carriers.outboundCalls.length;
      const response = await sendCallRequest();
      return {
        response,
        sendCallRequest,
        id: response.body.callId,
        getOutboundCalls: () => fixture.carriers.outboundCalls.slice(initialCallCount),
      };
    }

    test("runs the workflow with its variables and dials once per idempotency key", async () => {
      const { id, sendCallRequest, getOutboundCalls } = await startOutboundCall({ idempotencyKey: "visit-7" });
      expect((await sendCallRequest()).body).toEqual({ callId: id });
      await fixture.app.abortDurableObject("CALL", id);
      const callee = fixture.trackCaller(getOutboundCalls()[0]!.answer(FAST_CALLER_OPTIONS));
      await callee.waitForPlayedText("Hello Sam, can you come?");
      await getOutboundCalls()[0]!.postStatus("ringing");
      await callee.say("yes");
      await callee.waitForHangup();
      await getOutboundCalls()[0]!.postStatus("completed");
      expect(await fixture.waitForRecord(id)).toMatchObject({ outcome: "done", to: "+14155550142" });
      expect([(await sendCallRequest()).body, (await sendCallRequest({ to: "+14155550143" })).status]).toEqual([
        { callId: id },
        409,
      ]);
      expect(getOutboundCalls()).toHaveLength(1);
    });

    test("retains the first final status despite duplicate and out-of-order status webhooks", async () => {
      const { id, getOutboundCalls } = await startOutboundCall();
      for (const status of ["busy", "ringing", "busy", "initiated", "completed"])
        await getOutboundCalls()[0]!.postStatus(status);
      expect(await fixture.waitForRecord(id)).toMatchObject({ outcome: "busy", transcript: [] });
    });

    test.each([
      [{}, "machine", ""],
      [{ message: "Please call us, {{name}}." }, "voicemail", "Please call us, Sam."],
    ])("handles an answering machine with options %j and ends as %s", async (machine, outcome, expectedTranscript) => {
      const { id, getOutboundCalls } = await startOutboundCall({ machine });
      const callee = fixture.trackCaller(
        getOutboundCalls()[0]!.answer({ ...FAST_CALLER_OPTIONS, answeredBy: "machine_end_beep" }),
      );
      await callee.waitForHangup();
      expect([callee.transcript, (await fixture.waitForRecord(id)).outcome]).toEqual([expectedTranscript, outcome]);
    });

    test("responds with 502 and writes a record when the carrier rejects the call", async () => {
      fixture.carriers.faults.inject("refuse");
      const { response } = await startOutboundCall({ to: "+14155550166" });
      expect([response.status, response.body.error.code]).toEqual([502, "carrier-refused"]);
      await waitUntil(async () =>
        (await fixture.app.ok("GET", "/calls?outcome=failed")).items.some(({ to }: any) => to === "+14155550166"),
      );
    });
  });
});

test("decodes out-of-order A-law frames from Telnyx", async () => {
  const document = buildVoiceDocument(
    [buildQuestionNode("ask", "Go ahead."), buildEndNode("done")],
    [createElseEdge("ask", "done")],
  );
  const caller = await fixture.startPhoneCall(document, { carrier: "telnyx", codec: "PCMA", reorderSeed: 5 });
  await caller.waitForPlayedText("Go ahead.");
  await caller.say("the quick brown fox jumps over the lazy dog");
  await caller.waitForHangup();
  expect(filterEvents(await fixture.waitForRecord(caller), "caller")[0].text).toBe(
    "the quick brown fox jumps over the lazy dog",
  );
});

test("rejects an invalid or unregistered phone number and names the field", async () => {
  const { workflowId, number } = await fixture.publishWithNumber("twilio", buildVoiceDocument([buildEndNode("done")]));
  const getErrorMessage = async (body: object) =>
    (await fixture.app.send("POST", `/workflows/${workflowId}/calls`, { channel: "phone", ...body })).body.error
      .message;
  expect(await getErrorMessage({ from: number, to: "soon" })).toBe('to: "soon" is not a phone number.');
  expect(await getErrorMessage({ from: "+14155550111", to: number })).toMatch(
    /^from: \+14155550111 is not a registered number/,
  );
});
