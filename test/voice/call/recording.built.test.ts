import { expect, test } from "vitest";
import { transcribeAudio } from "../../mocks/audio/mock-stt.ts";
import { decodeToneBytes, ToneReader } from "../../mocks/audio/tones.ts";
import { createElseEdge } from "../../support/edges.ts";
import { waitUntil } from "../../support/wait-until.ts";
import { buildEndNode, buildGymDocument, buildQuestionNode, buildVoiceDocument, LONG_LINE } from "./documents.ts";
import { filterEvents, setUpCallFixture } from "./fixture.ts";

const fixture = setUpCallFixture();
/** Caller options for real-time speed, required because recordings use wall-clock timestamps. */
const REAL_TIME_OPTIONS = { speed: 1 };

const fetchRecording = (id: string, headers = {}) =>
  fetch(`${fixture.app.origin}/api/calls/${id}/recording`, {
    headers: { authorization: `Bearer ${fixture.app.token}`, ...headers },
  });

async function waitForRecording(id: string) {
  const response = await waitUntil(() => fetchRecording(id).then((attempt) => attempt.ok && attempt));
  const bytes = Buffer.from(await (response as Response).arrayBuffer());
  const frames = new Int16Array(Uint8Array.from(bytes.subarray(44)).buffer);
  const getTrack = (channel: number) => frames.filter((_, index) => index % 2 === channel);
  const agent = decodeToneBytes(new ToneReader().read(getTrack(1)).map(({ byte }) => byte));
  return { bytes, getTrack, caller: transcribeAudio(getTrack(0)), agent };
}

test("does not record unless settings.recording is true", async () => {
  const caller = await fixture.startPhoneCall(buildVoiceDocument([buildEndNode("done")]));
  await caller.waitForHangup();
  const { id, recorded } = await fixture.waitForRecord(caller);
  expect([recorded, (await fetchRecording(id)).status]).toEqual([false, 404]);
});

test.each(["twilio", "web"] as const)(
  "records a %s call on two channels, aligned with the event timestamps",
  async (transport) => {
    const caller = await fixture.startCall(transport, buildGymDocument({ recording: true }), REAL_TIME_OPTIONS);
    await caller.waitForPlayedText("How old are you?");
    await caller.say(["forty two", 100, "years old"]);
    await caller.waitForHangup();
    const record = await fixture.waitForRecord(caller);
    const recording = await waitForRecording(record.id);
    // A delay over 300 ms, as under CPU load, realigns the track and splits a word. recorder.test.ts covers that limit.
    expect(recording.caller).toMatch(/forty|two|years|old/);
    expect(recording.agent).toContain("How old are you?");
    expect(recording.agent).not.toMatch(/forty|years/);
    const lastSoundMs = recording.getTrack(0).findLastIndex((sample) => Math.abs(sample) > 500) / 8;
    expect(lastSoundMs).toBeGreaterThan(filterEvents(record, "agent")[0].atMs);
    expect(lastSoundMs).toBeLessThan(filterEvents(record, "caller")[0].atMs);

    const rangeResponse = await fetchRecording(record.id, { range: "bytes=40-9999" });
    expect([rangeResponse.status, Buffer.from(await rangeResponse.arrayBuffer())]).toEqual([
      206,
      recording.bytes.subarray(40, 10_000),
    ]);

    await waitUntil(async () => (await fixture.app.send("DELETE", `/calls/${record.id}`)).status < 300);
    expect((await (await fixture.app.bucket()).list({ prefix: `calls/${record.id}` })).objects).toEqual([]);
    expect((await fixture.app.send("GET", `/calls/${record.id}`)).status).toBe(404);
  },
);

test("omits a sensitive answer, its read-back and audio cleared by barge-in", async () => {
  const document = buildVoiceDocument(
    [
      buildQuestionNode("tour", LONG_LINE),
      { id: "pin", type: "collector", variable: "pin", firstMessage: "Your code?" },
      buildEndNode("done"),
    ],
    [createElseEdge("tour", "pin"), createElseEdge("pin", "done")],
    { variables: [{ name: "pin", type: "digits", sensitive: true }], settings: { recording: true } },
  );
  const caller = await fixture.startPhoneCall(document, REAL_TIME_OPTIONS);
  await caller.waitForPlayingText("every day of the week");
  await caller.interrupt("move along");
  await caller.waitForPlayedText("Your code?");
  await caller.say("seven seven three nine");
  const readBack = await caller.waitForPlayedText("Is that right?");
  await caller.say("yes");
  await caller.waitForHangup();
  const recording = await waitForRecording((await fixture.waitForRecord(caller)).id);
  expect(readBack.text).toMatch(/nine|9/);
  expect(recording.agent).toContain("We are open");
  expect(`${recording.caller} ${recording.agent}`).not.toMatch(/seven|nine|9|trainer/);
});
