import { expect, test, vi } from "vitest";
import { createFixture, type FakeSocket, OPENAI, setUpFakeClock } from "./fixture.ts";

setUpFakeClock();

const EVENT_PREFIX = "conversation.item.input_audio_transcription";

async function acknowledgeUpdate(socket: FakeSocket): Promise<void> {
  socket.receive({ type: "session.updated" });
  await vi.advanceTimersByTimeAsync(0);
}

async function connectFixture() {
  const fixture = createFixture(OPENAI);
  const socket = await fixture.connect();
  await acknowledgeUpdate(socket);
  return {
    ...fixture,
    socket,
    sendDelta: (item_id: string, delta: string) => socket.receive({ type: `${EVENT_PREFIX}.delta`, item_id, delta }),
    sendCommitted: (item_id: string) => socket.receive({ type: "input_audio_buffer.committed", item_id }),
    sendCompleted: (item_id: string, transcript: string, usage?: object) =>
      socket.receive({ type: `${EVENT_PREFIX}.completed`, item_id, transcript, usage }),
    getSentMessages: (type: string) => socket.messages.filter((message) => message.type === type),
  };
}

test("buffers audio and flush requests until the session is configured", async () => {
  const { openStream, sockets } = createFixture(OPENAI);
  const stream = openStream();
  stream.pushAudio(100);
  stream.flush();
  const socket = await sockets[0]!.acceptUpgrade();
  expect(socket.messages).toMatchObject([
    { session: { type: "transcription", audio: { input: { format: { type: "audio/pcmu" }, turn_detection: null } } } },
  ]);
  await acknowledgeUpdate(socket);
  const types = socket.messages.slice(1).map(({ type }) => type.split(".")[1]);
  expect(types).toEqual([...Array(5).fill("append"), "commit"]);
});

test("caps transcribedMs below the end of speech on delta events, and advances it to the commit offset on the completed event", async () => {
  const { openStream, sendDelta, sendCommitted, sendCompleted } = await connectFixture();
  const stream = openStream();
  stream.pushAudio(1000);
  sendDelta("a", "ten");
  stream.pushAudio(140);
  stream.flush();
  sendCommitted("a");
  stream.pushAudio(900);
  sendDelta("a", " thirty");
  sendCompleted("a", "Ten thirty.");
  expect(stream.transcripts).toEqual([
    { text: "ten", transcribedMs: 400 },
    { text: "ten thirty", transcribedMs: 1000 },
    { text: "Ten thirty.", transcribedMs: 1140 },
  ]);
});

test("estimates the position from the word delay of earlier utterances", async () => {
  const { openStream, sendDelta, sendCommitted, sendCompleted } = await connectFixture();
  const positionsMs = ["a", "b"].map((itemId) => {
    const stream = openStream();
    stream.pushAudio(1140);
    stream.flush();
    sendCommitted(itemId);
    stream.pushAudio(80);
    sendDelta(itemId, "yes");
    sendCompleted(itemId, "yes");
    stream.close();
    return stream.transcripts[0]?.transcribedMs;
  });
  expect(positionsMs).toEqual([620, 960]);
});

test("does not confirm a segment until all preceding segments are complete", async () => {
  const { openStream, sendCommitted, sendCompleted } = await connectFixture();
  const stream = openStream();
  for (const itemId of ["a", "b"]) {
    stream.pushAudio(500);
    stream.flush();
    sendCommitted(itemId);
  }
  sendCompleted("b", "two");
  sendCompleted("a", "one");
  expect(stream.transcripts).toEqual([
    { text: "two", transcribedMs: 0 },
    { text: "one two", transcribedMs: 1000 },
  ]);
});

test("reports a stall, and no progress, when a commit is never completed", async () => {
  const { openStream, sendCommitted } = await connectFixture();
  const stream = openStream();
  stream.pushAudio(5000);
  stream.flush();
  sendCommitted("a");
  stream.pushAudio(1480);
  expect(stream.errors).toEqual([]);
  stream.pushAudio(40);
  expect([stream.transcripts, stream.errors]).toEqual([[], [expect.stringContaining("within 1500 ms")]]);
});

test("reports a failed transcription of the current utterance", async () => {
  const { openStream, sendCommitted, socket } = await connectFixture();
  const stream = openStream();
  stream.pushAudio(200);
  stream.flush();
  sendCommitted("a");
  socket.receive({ type: `${EVENT_PREFIX}.failed`, item_id: "a", error: { code: "server_error", message: "secret" } });
  expect(stream.errors).toEqual(["openai/gpt-live-transcribe failed with error server_error"]);
});

test("does not commit less than 100 ms of audio", async () => {
  const { openStream, getSentMessages } = await connectFixture();
  const stream = openStream();
  stream.pushAudio(80);
  stream.flush();
  stream.close();
  expect([
    getSentMessages("input_audio_buffer.commit").length,
    getSentMessages("input_audio_buffer.clear").length,
  ]).toEqual([0, 1]);
});

test("excludes a closed stream's late transcript from the next stream", async () => {
  const { openStream, sendDelta, sendCommitted, sendCompleted } = await connectFixture();
  const first = openStream();
  first.pushAudio(500);
  first.close();
  const second = openStream();
  second.pushAudio(700);
  sendDelta("a", "my");
  sendCommitted("a");
  sendDelta("a", " number");
  sendDelta("b", "yes");
  sendCompleted("a", "my number");
  expect([first.transcripts, second.transcripts]).toEqual([[], [{ text: "yes", transcribedMs: 100 }]]);
});

test("continues without keywords after they are rejected", async () => {
  const { openStream, getSentMessages, socket, sendDelta } = await connectFixture();
  const stream = openStream(["<b>savings</b>"]);
  socket.receive({ type: "error", error: { code: "invalid_value", param: "session.audio.input.transcription" } });
  sendDelta("a", "savings");
  expect([stream.errors, stream.transcripts[0]?.text]).toEqual([[], "savings"]);
  openStream(["checking"]);
  const sentKeywords = getSentMessages("session.update").map(
    ({ session }) => session.audio.input.transcription.keywords,
  );
  expect(sentKeywords).toEqual([undefined, ["b savings /b"]]);
});

test("reconnects with the baseline options when the first session.update is rejected", async () => {
  const { connect, sockets } = createFixture(OPENAI);
  (await connect()).receive({ type: "error", error: { code: "unknown_parameter", param: "session.audio" } });
  await vi.advanceTimersByTimeAsync(0);
  expect((await sockets[1]!.acceptUpgrade()).messages[0].session.audio.input).toEqual({
    format: { type: "audio/pcm", rate: 24000 },
    transcription: { model: "gpt-live-transcribe" },
    turn_detection: null,
  });
});

test("reports the vendor's usage, and the remaining unreported audio duration on close", async () => {
  const { stt, openStream, sendCommitted, sendCompleted, usages } = await connectFixture();
  const stream = openStream();
  stream.pushAudio(800);
  stream.flush();
  sendCommitted("a");
  sendCompleted("a", "yes", { type: "duration", seconds: 1 });
  stream.pushAudio(600);
  stream.close();
  stt.close();
  expect(usages).toMatchObject([{ model: "openai/gpt-live-transcribe", seconds: 1 }, { seconds: 0.6 }]);
});
