import { expect, test, vi } from "vitest";
import type { SpeechSettings } from "../../../../worker/voice/speech/settings.ts";
import {
  ALL_SERVICES,
  createFixture,
  createTurnInfo,
  DEEPGRAM,
  OPENAI,
  setUpFakeClock,
  WORKERS_AI,
} from "./fixture.ts";

setUpFakeClock();

const THIRD_PARTIES = { ...DEEPGRAM, ...OPENAI };

test.each<[SpeechSettings, string, string | undefined, object]>([
  [{ provider: "openai" }, "en", "workers-ai.test", ALL_SERVICES],
  [{ provider: "openai" }, "es", "openai.test", ALL_SERVICES],
  [{}, "en", "openai.test", THIRD_PARTIES],
  [{ provider: "gemini" }, "en", "workers-ai.test", ALL_SERVICES],
  [{ provider: "gemini" }, "es", undefined, ALL_SERVICES],
  [{ provider: "gemini" }, "en", undefined, THIRD_PARTIES],
  [{ provider: "gemini", synthesiser: "deepgram" }, "en", undefined, THIRD_PARTIES],
  [{ provider: "gemini", fallback: { provider: "openai" } }, "en", "openai.test", THIRD_PARTIES],
  [{ provider: "cascade" }, "es", undefined, ALL_SERVICES],
  [{ provider: "cascade", synthesiser: "deepgram" }, "es", "deepgram.test", ALL_SERVICES],
  [{ provider: "gemini", recogniser: "deepgram" }, "en", "deepgram.test", ALL_SERVICES],
  [{ provider: "openai", recogniser: "deepgram" }, "pl", undefined, ALL_SERVICES],
  [{ provider: "openai", recogniser: "none" }, "en", undefined, ALL_SERVICES],
])("with %j in language %s, connects to %s", (settings, language, expectedHost, env) => {
  const { isAvailable, sockets } = createFixture(env, { settings, language: () => language });
  expect(isAvailable()).toBe(expectedHost !== undefined);
  expect(sockets.map(({ url }) => url.host)).toEqual(expectedHost ? [expectedHost] : []);
});

test("reports a named service's missing key once, and uses no other service", () => {
  const { isAvailable, notices } = createFixture(WORKERS_AI, { settings: { recogniser: "deepgram" } });
  expect([isAvailable(), isAvailable()]).toEqual([false, false]);
  expect(notices).toEqual([expect.stringMatching(/^speech-slower: .*DEEPGRAM_API_KEY/)]);
});

test("sends the audio buffered while connecting", async () => {
  const { openStream, sockets } = createFixture(WORKERS_AI);
  const stream = openStream();
  stream.pushAudio(1800);
  const socket = await sockets[0]!.acceptUpgrade();
  expect(socket.audioByteCount).toBe(1800 * 16);
  socket.receive(createTurnInfo("Update", 0, "hello", 1680));
  expect([stream.transcripts, stream.errors]).toEqual([[{ text: "hello", transcribedMs: 1680 }], []]);
});

test("discards the audio of a stream closed while connecting", async () => {
  const { openStream, sockets } = createFixture(WORKERS_AI);
  const stream = openStream();
  stream.pushAudio(200);
  stream.close();
  expect((await sockets[0]!.acceptUpgrade()).audioByteCount).toBe(0);
});

test("fails a stream whose socket does not open, and closes the socket if it opens later", async () => {
  const { openStream, sockets } = createFixture(WORKERS_AI);
  const stream = openStream();
  stream.pushAudio(3000);
  expect(stream.errors).toEqual(["Workers AI did not connect within 3000 ms"]);
  expect((await sockets[0]!.acceptUpgrade()).isOpen).toBe(false);
});

test("opens another socket for the next stream after a language change", async () => {
  let language = "en";
  const fixture = createFixture(DEEPGRAM, { settings: { recogniser: "deepgram" }, language: () => language });
  const socket = await fixture.connect();
  const stream = fixture.openStream();
  language = "Spanish";
  fixture.stt.prewarm();
  expect(socket.isOpen).toBe(true);
  stream.close();
  fixture.openStream();
  expect(socket.isOpen).toBe(false);
  expect(fixture.sockets[1]!.url.search).toMatch(/model=flux-general-multi.*language_hint=es/);
});

test("reports a disconnect once, ignores later messages and reconnects after a delay", async () => {
  const { connect, openStream, sockets, notices } = createFixture(WORKERS_AI);
  const socket = await connect();
  const stream = openStream();
  socket.close();
  socket.dispatchEvent(new Event("error"));
  socket.receive(createTurnInfo("Update", 0, "late", 240));
  expect([stream.errors.length, stream.transcripts, sockets.length, notices]).toEqual([1, [], 1, []]);
  vi.advanceTimersByTime(500);
  expect(sockets).toHaveLength(2);
});

test("fails over after two consecutive failures, and stops when all services have failed", async () => {
  const { stt, sockets, notices, isAvailable } = createFixture(ALL_SERVICES);
  stt.prewarm();
  for (let index = 0; index < 4; index++) {
    await sockets[index]!.rejectUpgrade(503);
    vi.advanceTimersByTime(500);
  }
  vi.advanceTimersByTime(60_000);
  expect(isAvailable()).toBe(false);
  expect(sockets.map(({ url }) => url.host)).toEqual([
    ...Array(2).fill("workers-ai.test"),
    ...Array(2).fill("openai.test"),
  ]);
  expect(notices).toEqual([
    expect.stringMatching(/^speech-slower: Workers AI .* 503\. .*continues on OpenAI/),
    expect.stringMatching(/^speech-slower: OpenAI .* 503\. .*without streaming/),
  ]);
});

test.each([
  ["a transcribed utterance resets", true, 0],
  ["an utterance with no transcript does not reset", false, 1],
])("%s the failure count", async (_title, hasTranscript, expectedNoticeCount) => {
  const { connect, openStream, notices } = createFixture(WORKERS_AI);
  (await connect()).close();
  const socket = await connect();
  const stream = openStream();
  stream.pushAudio(240);
  if (hasTranscript) socket.receive(createTurnInfo("EndOfTurn", 0, "yes", 240));
  stream.close();
  socket.close();
  expect(notices).toHaveLength(expectedNoticeCount);
});

test("retries a rejected upgrade with the baseline options without closing the stream", async () => {
  const { openStream, sockets, notices } = createFixture(WORKERS_AI, { callKeywords: ["savings"] });
  const stream = openStream();
  stream.pushAudio(200);
  await sockets[0]!.rejectUpgrade(400);
  const socket = await sockets[1]!.acceptUpgrade();
  expect([socket.url.searchParams.get("keyterm"), socket.url.searchParams.get("sample_rate")]).toEqual([null, "16000"]);
  expect(socket.audioByteCount).toBeGreaterThan(190 * 32);
  expect([stream.errors, notices]).toEqual([[], []]);
});

test("stops reconnecting when the baseline options are rejected too", async () => {
  const { stt, sockets, isAvailable } = createFixture(WORKERS_AI);
  stt.prewarm();
  for (let index = 0; index < 3; index++) {
    await sockets[index]!.rejectUpgrade(400);
    vi.advanceTimersByTime(500);
  }
  expect([isAvailable(), sockets.length]).toEqual([false, 3]);
});

test("allows a reconnect after disconnect(), but not after close(), which clears all timers", async () => {
  const { stt, connect, isAvailable } = createFixture(WORKERS_AI);
  const first = await connect();
  stt.disconnect();
  const second = await connect();
  expect([first.isOpen, second.isOpen]).toEqual([false, true]);
  stt.close();
  expect([second.isOpen, isAvailable(), vi.getTimerCount()]).toEqual([false, false, 0]);
});
