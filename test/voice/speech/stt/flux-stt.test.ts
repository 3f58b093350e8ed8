import { expect, test, vi } from "vitest";
import { FluxTranscript, type TurnInfo } from "../../../../worker/voice/speech/stt/flux-transcript.ts";
import { createFixture, createTurnInfo, DEEPGRAM, setUpFakeClock, WORKERS_AI } from "./fixture.ts";

setUpFakeClock();

/** The utterance starts at 2,000 ms. */
test.each<[string, TurnInfo[], string, number]>([
  [
    "joins turns, and replaces each turn's interim text",
    [
      createTurnInfo("Update", 0, "four", 3000),
      createTurnInfo("EndOfTurn", 0, "forty", 4000),
      createTurnInfo("StartOfTurn", 1, "to", 4800),
      createTurnInfo("Update", 1, "two", 5000),
    ],
    "forty two",
    3000,
  ],
  [
    "keeps the text when EndOfTurn is empty",
    [createTurnInfo("Update", 0, "yes", 3000), createTurnInfo("EndOfTurn", 0, "", 3400)],
    "yes",
    1400,
  ],
  [
    "tolerates missing fields",
    [{ audio_window_end: 2.24 }, { transcript: "one" }, { event: "EndOfTurn" }, { transcript: "two" }, {}],
    "one two",
    240,
  ],
  [
    "keeps a turn whose EndOfTurn is missing",
    [createTurnInfo("Update", 0, "one", 3000), createTurnInfo("Update", 1, "two", 4000)],
    "one two",
    2000,
  ],
  [
    "never decreases transcribedMs",
    [createTurnInfo("Update", 0, "one", 3000), createTurnInfo("Update", 0, "one", 2800)],
    "one",
    1000,
  ],
  [
    "omits a late turn of the previous utterance",
    [createTurnInfo("EndOfTurn", 0, "hello", 1500), createTurnInfo("Update", 1, "two", 3000)],
    "two",
    1000,
  ],
  [
    "omits the previous utterance's words from a turn that spans both",
    [createTurnInfo("Update", 0, "hello there", 1500), createTurnInfo("Update", 0, "Hello there, two", 3000)],
    "two",
    1000,
  ],
])("FluxTranscript %s", (_title, messages, text, transcribedMs) => {
  const transcript = new FluxTranscript();
  transcript.startUtterance(2000);
  expect(messages.map((message) => transcript.receive(message)).at(-1)).toEqual({ text, transcribedMs });
});

test("FluxTranscript retains an ended turn's confidence across subsequent empty updates", () => {
  const transcript = new FluxTranscript();
  transcript.receive({ ...createTurnInfo("EndOfTurn", 0, "yes", 800), end_of_turn_confidence: 0.8 });
  const update = { ...createTurnInfo("Update", 1, "", 1040), end_of_turn_confidence: 0.1 };
  expect(transcript.receive(update)).toEqual({ text: "yes", transcribedMs: 1040, endOfTurnConfidence: 0.8 });
});

test("sends Workers AI 8 kHz PCM, with the call's keywords in the query and no Configure", async () => {
  const fixture = createFixture(WORKERS_AI, { settings: { keywords: ["Acme"] }, callKeywords: ["savings", "acme"] });
  const socket = await fixture.connect();
  fixture.openStream(["checking"]).pushAudio(20);
  const query = { encoding: "linear16", sample_rate: "8000", keyterm: "Acme savings" };
  expect(Object.fromEntries(socket.url.searchParams)).toMatchObject(query);
  expect([socket.messages, socket.audioByteCount]).toEqual([[], 320]);
});

test("sends Deepgram mu-law, and Configure on each keyword change until one fails", async () => {
  const fixture = createFixture(DEEPGRAM, { settings: { recogniser: "deepgram", keywords: ["Acme"] } });
  const socket = await fixture.connect();
  for (const keywords of [["savings"], ["savings"], []]) fixture.openStream(keywords).close();
  socket.receive({ type: "ConfigureFailure" });
  const stream = fixture.openStream(["checking"]);
  stream.pushAudio(20);
  expect(socket.messages).toEqual([
    { type: "Configure", keyterms: ["savings", "Acme"] },
    { type: "Configure", keyterms: ["Acme"] },
  ]);
  expect([socket.url.searchParams.get("encoding"), socket.audioByteCount, stream.errors]).toEqual(["mulaw", 160, []]);
});

test("reconnects without keywords after an Error that precedes any transcript", async () => {
  const { connect, sockets } = createFixture(WORKERS_AI, { callKeywords: ["savings"] });
  (await connect()).receive({ type: "Error", code: "INVALID_QUERY_PARAMETER" });
  expect(sockets.map(({ url }) => url.searchParams.get("keyterm"))).toEqual(["savings", null]);
});

test("reports updates with unchanged text, and does not time out while they arrive", async () => {
  const { connect, openStream } = createFixture(WORKERS_AI);
  const socket = await connect();
  const stream = openStream();
  for (let count = 1; count <= 250; count++) {
    stream.pushAudio(240);
    socket.receive(createTurnInfo("Update", 0, "yes", count * 240));
  }
  expect([stream.transcripts.length, stream.transcripts.at(-1)?.transcribedMs, stream.errors]).toEqual([
    250,
    60_000,
    [],
  ]);
});

test("reports a stall when the position stops advancing", async () => {
  const { connect, openStream } = createFixture(WORKERS_AI);
  const socket = await connect();
  const stream = openStream();
  stream.pushAudio(600);
  socket.receive(createTurnInfo("Update", 0, "my", 240));
  stream.pushAudio(1480);
  socket.receive(createTurnInfo("Update", 0, "my", 240));
  expect(stream.errors).toEqual([]);
  stream.pushAudio(2000);
  expect([stream.errors, socket.isOpen]).toEqual([[expect.stringContaining("no audio for 1500 ms")], false]);
});

test("omits the vendor's description from an error", async () => {
  const { connect, openStream } = createFixture(WORKERS_AI);
  const socket = await connect();
  const stream = openStream();
  socket.receive({ type: "Error", code: "bad key sk-123", description: "my card number is" });
  expect(stream.errors).toEqual(["workers-ai/@cf/deepgram/flux failed with an error"]);
});

test("sends and bills only keep-alives between utterances", async () => {
  const { stt, connect, openStream, usages } = createFixture(WORKERS_AI);
  const socket = await connect();
  const first = openStream();
  first.pushAudio(1200);
  socket.receive(createTurnInfo("EndOfTurn", 0, "yes", 1200));
  first.close();
  first.pushAudio(30_000);
  const second = openStream();
  const keepAliveMs = socket.audioByteCount / 16 - 1200;
  expect(keepAliveMs).toBe(9 * 20);
  second.pushAudio(480);
  socket.receive(createTurnInfo("Update", 1, "no", 1200 + keepAliveMs + 480));
  expect(second.transcripts).toEqual([{ text: "no", transcribedMs: 480 }]);
  stt.close();
  expect(usages.map(({ seconds }) => seconds)).toEqual([1.2, 0.66]);
  expect(vi.getTimerCount()).toBe(0);
});

test("ends an open turn with silence before the next utterance", async () => {
  const { connect, openStream } = createFixture(WORKERS_AI);
  const socket = await connect();
  const first = openStream();
  first.pushAudio(480);
  socket.receive(createTurnInfo("Update", 0, "my", 480));
  first.close();
  const second = openStream();
  const separator = socket.audioFrames.at(-1)!;
  expect([separator.length / 16, separator.some(Boolean)]).toEqual([1100, false]);
  second.pushAudio(480);
  socket.receive(createTurnInfo("EndOfTurn", 0, "my number", 1280));
  socket.receive(createTurnInfo("Update", 1, "yes", 1580 + 480));
  expect([first.transcripts.length, second.transcripts]).toEqual([1, [{ text: "yes", transcribedMs: 480 }]]);
});
