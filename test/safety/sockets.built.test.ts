import { once } from "node:events";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { createTwilioCarrier } from "../mocks/callers/twilio.ts";
import { WebhookClient } from "../mocks/callers/webhooks.ts";
import { createElseEdge } from "../support/edges.ts";
import { waitUntil } from "../support/wait-until.ts";
import { buildEndNode, buildQuestionNode, buildVoiceDocument } from "../voice/call/documents.ts";
import { setUpCallFixture } from "../voice/call/fixture.ts";
import { browserFrames, carrierFrames, TWILIO_START } from "./frames.ts";
import { captureLogs } from "./logs.ts";

const fixture = setUpCallFixture();
const SAMPLE_OPTIONS = { seed: 20270103, numRuns: 400 };

/** Workflow that reprompts until the caller enters 77. */
const loopingWorkflow = buildVoiceDocument(
  [buildQuestionNode("ask", "Your number?", { require: ["code"] }), buildEndNode("done")],
  [{ from: "ask", to: "done", type: "equation", condition: "{{code}} == 77" }, createElseEdge("ask", "ask")],
  { variables: [{ name: "code", type: "integer" }] },
);

async function connectSocket(url: string, headers = {}) {
  const socket = new WebSocket(url, { headers });
  const messages: any[] = [];
  socket.on("message", (data, isBinary) => isBinary || messages.push(JSON.parse(String(data))));
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  return { socket, messages };
}

async function startWebCall(document: object = loopingWorkflow) {
  return fixture.app.ok("POST", `/workflows/${await fixture.app.publish(document)}/calls`, { channel: "web" });
}

test("a web call handles 400 random frames without an exception, and ends with outcome hang-up", async () => {
  const logs = captureLogs();
  const { callId, socketUrl } = await startWebCall();
  const { socket, messages } = await connectSocket(socketUrl);
  for (const frame of await fc.sample(browserFrames, SAMPLE_OPTIONS)) socket.send(frame);
  socket.send('{"type":"hangup"}');
  expect((await fixture.waitForRecord(callId)).outcome).toBe("hang-up");
  expect(messages).toContainEqual({
    type: "error",
    code: "malformed",
    message: expect.stringContaining("4000 characters"),
  });
  expect(logs).toEqual([]);
});

test("a phone call handles 400 random frames, and logs one malformed-frame notice", async () => {
  const logs = captureLogs();
  const { number } = await fixture.publishWithNumber("twilio", loopingWorkflow);
  const url = `${fixture.app.origin}/api/phone/twilio/voice`;
  const { body } = await new WebhookClient(createTwilioCarrier({ callSid: "CA1" }), { url, to: number }).post(url, {});
  const [, streamUrl, token] = body.match(/<Stream url="(.+?)".*name="token" value="(.+?)"/s)!;
  const { socket } = await connectSocket(streamUrl!);
  socket.send(JSON.stringify(TWILIO_START).replace("right", token!));
  for (const frame of await fc.sample(carrierFrames, SAMPLE_OPTIONS)) socket.send(frame);
  socket.send('{"event":"stop"}');
  const { outcome, events } = await fixture.waitForRecord(streamUrl!.split("/").at(-2)!);
  expect([outcome, events.filter((event: any) => event.code === "malformed-frame").length]).toEqual(["hang-up", 1]);
  expect(logs).toEqual([]);
});

test("a socket token is invalid for other calls, and receives only ended after its call ends", async () => {
  const [firstCall, secondCall] = [await startWebCall(), await startWebCall()];
  await expect(connectSocket(firstCall.socketUrl.replace(firstCall.callId, secondCall.callId))).rejects.toThrow("403");
  for (const { callId } of [firstCall, secondCall]) await fixture.app.ok("POST", `/calls/${callId}/hangup`);
  const { socket, messages } = await connectSocket(firstCall.socketUrl);
  await waitUntil(() => socket.readyState === WebSocket.CLOSED);
  expect(messages).toEqual([{ type: "ended" }]);
});

test("a widget sets only public variables, and receives no prompt, variable or tool result", async () => {
  const api = fixture.app.script({ json: { note: "hidden result" } });
  const document = buildVoiceDocument(
    [
      { id: "look", type: "request", request: { url: api.url }, map: { note: "note" } },
      buildQuestionNode("ask", "Hello {{ name }}.", { prompt: "hidden prompt" }),
      buildEndNode("done"),
    ],
    [createElseEdge("look", "ask"), createElseEdge("ask", "done")],
    {
      variables: [
        { name: "name", type: "string", input: true, public: true },
        { name: "note", type: "string", input: true },
      ],
    },
  );
  const id = await fixture.app.publish(document, { sharing: { enabled: true, origins: ["*"] } });
  const startPublicCall = (variables: object) =>
    fixture.app.send("POST", `/public/workflows/${id}/calls`, { variables }, null);
  expect((await startPublicCall({ note: "mine" })).status).toBe(400);
  const { body } = await startPublicCall({ name: "{{ note }}" });
  const { socket, messages } = await connectSocket(body.socketUrl);
  await waitUntil(() => messages.some(({ text }) => text === "Hello {{ note }}."));
  socket.send('{"type":"hangup"}');
  await waitUntil(() => messages.some(({ type }) => type === "ended"));
  expect(JSON.stringify([body, messages])).not.toContain("hidden");
});
