import { once } from "node:events";
import type { RealtimeClientEvent, RealtimeResponseCreateParams } from "openai/resources/realtime/realtime";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { QuotaExceededError } from "../../../worker/outbound/provider-error.ts";
import type { HistoryEntry } from "../../../worker/voice/history.ts";
import { computeLineTokenLimit, RealtimeAudioResponses } from "../../../worker/voice/speech/openai/audio-responses.ts";
import { RealtimeContext } from "../../../worker/voice/speech/openai/context.ts";
import { createLimitError } from "../../../worker/voice/speech/openai/errors.ts";
import { RealtimeResponses } from "../../../worker/voice/speech/openai/responses.ts";
import { startOpenAi } from "../../mocks/openai/server.ts";

const openai = await startOpenAi();
afterAll(() => openai.stop());

const { signal } = new AbortController();
const history: HistoryEntry[] = [
  { role: "agent", text: "How can I help?" },
  { role: "caller", text: "When do you open?" },
];

async function connectToMock() {
  const { OPENAI_BASE_URL, OPENAI_API_KEY } = openai.settings;
  const headers = { authorization: `Bearer ${OPENAI_API_KEY}` };
  const socket = new WebSocket(`${OPENAI_BASE_URL}/realtime?model=gpt-realtime-2.1`, { headers });
  const requests: RealtimeResponseCreateParams[] = [];
  function sendEvent(event: RealtimeClientEvent): void {
    if (event.type === "response.create" && event.response) requests.push(event.response);
    socket.send(JSON.stringify(event));
  }
  const onRateLimit = vi.fn();
  const responses = new RealtimeResponses(sendEvent, onRateLimit);
  const audioResponses = new RealtimeAudioResponses(responses, new RealtimeContext(sendEvent), onRateLimit);
  socket.on("message", (data) => responses.receive(JSON.parse(String(data))));
  await once(socket, "open");
  onTestFinished(() => {
    socket.close();
    openai.faults.clear();
    openai.llm.handler = undefined;
    expect(openai.getProtocolErrors()).toEqual([]);
  });
  const output = { transcript: "", hasAudio: false };
  const sink = { audio: () => (output.hasAudio = true), text: (delta: string) => (output.transcript += delta) };
  return {
    requests,
    output,
    onRateLimit,
    generateReply: () => audioResponses.generateReply({ instructions: "Reply.", tools: [], history }, sink, signal),
    synthesizeText: (text: string) => audioResponses.synthesizeText(text, sink, signal),
  };
}

const EXPECTED_REPLY = { transcript: "You said: When do you open?", hasAudio: true };

test("requests audio explicitly, with a token limit", async () => {
  const { generateReply, output, requests, onRateLimit } = await connectToMock();
  await generateReply();
  expect(requests).toMatchObject([{ output_modalities: ["audio"], max_output_tokens: expect.any(Number) }]);
  expect([output, onRateLimit.mock.calls]).toEqual([EXPECTED_REPLY, []]);
});

test("synthesizes a text-only reply, and serializes the history into one message for later replies", async () => {
  const { generateReply, output, requests } = await connectToMock();
  openai.faults.inject("text-only-response", Infinity);
  await generateReply();
  expect([output, requests.length]).toEqual([EXPECTED_REPLY, 2]);
  await generateReply();
  expect([output.transcript, requests.length]).toEqual([EXPECTED_REPLY.transcript.repeat(2), 3]);
});

test("retries an incomplete reply with the history as one message and no token limit", async () => {
  const { generateReply, output, requests } = await connectToMock();
  openai.faults.inject("incomplete-response");
  await generateReply();
  expect([output, requests[1]?.max_output_tokens]).toEqual([EXPECTED_REPLY, "inf"]);
  expect(openai.responses.at(-1)?.prompt.context).toMatchObject([
    { role: "user", text: expect.stringContaining("How can I help?") },
    { role: "user", text: "When do you open?" },
  ]);
});

test("rejects a reply or a fixed line that is incomplete twice", async () => {
  const { generateReply, synthesizeText, requests } = await connectToMock();
  openai.faults.inject("incomplete-response", Infinity);
  await expect(generateReply()).rejects.toThrow("incomplete twice");
  await expect(synthesizeText("Hello.")).rejects.toThrow("no audio twice");
  expect(requests).toHaveLength(4);
});

test.each(["", " "])("resolves a reply whose text is %j", async (text) => {
  const { generateReply, output } = await connectToMock();
  openai.llm.handler = () => ({ text });
  openai.faults.inject("text-only-response", Infinity);
  expect([await generateReply(), output.transcript.trim()]).toEqual([[], ""]);
});

test("accepts a tool call with no audio", async () => {
  const { generateReply, requests } = await connectToMock();
  openai.llm.handler = () => ({ calls: [{ name: "get_hours", arguments: {} }] });
  expect([await generateReply(), requests.length]).toMatchObject([[{ name: "get_hours" }], 1]);
});

test.each([700, 4_000])("does not truncate a fixed line of %i characters", async (length) => {
  const { synthesizeText, output } = await connectToMock();
  const line = "these terms apply to you ".repeat(length / 25).trim();
  await synthesizeText(line);
  expect([output.transcript, openai.responses.at(-1)?.status]).toEqual([line, "completed"]);
});

test("sets the token limit to allow 1 s of audio per digit of a fixed line", () => {
  expect(computeLineTokenLimit("7".repeat(100))).toBeGreaterThan(100 * 20);
});

test("reports and retries rate_limit_exceeded", async () => {
  const { generateReply, output, onRateLimit } = await connectToMock();
  openai.faults.inject("rate-limit-response");
  await generateReply();
  expect([output, onRateLimit.mock.calls]).toMatchObject([EXPECTED_REPLY, [[{ retryAfterMs: 150 }]]]);
});

test("does not retry insufficient_quota", async () => {
  const { generateReply, onRateLimit } = await connectToMock();
  openai.faults.inject("insufficient-quota");
  await expect(generateReply()).rejects.toThrow(QuotaExceededError);
  expect(onRateLimit).not.toHaveBeenCalled();
});

test("reports a nearly exhausted limit from rate_limits.updated, and finishes the reply", async () => {
  const { generateReply, output, onRateLimit } = await connectToMock();
  openai.faults.inject("low-rate-limit");
  await generateReply();
  expect([output, onRateLimit.mock.calls.length]).toEqual([EXPECTED_REPLY, 1]);
});

test("parses a delay with several units from a rate limit's message", () => {
  const message = "Limit 1000, Used 1000. Please try again in 1m26.4s. Visit the docs.";
  expect(createLimitError({ code: "rate_limit_exceeded", message })).toMatchObject({ retryAfterMs: 86_400 });
});
