import { beforeAll, expect, test } from "vitest";
import { createConverter } from "../../../worker/voice/audio/converter.ts";
import type { AudioFormat } from "../../../worker/voice/audio/format.ts";
import { createSeededRandom } from "../latency.ts";
import { synthesizeClip } from "./clips.ts";
import { createInputDecoder, SAMPLES_PER_MS } from "./dsp.ts";
import { transcribeAudio } from "./mock-stt.ts";
import { MockVad } from "./mock-vad.ts";
import { decodeToneBytes, synthesizeTones, ToneReader } from "./tones.ts";
import { type Script, synthesizeScript, type Voice } from "./utterance.ts";

const PHONE: AudioFormat = { encoding: "mulaw", rate: 8000 };
const LONG_PHRASE = "I would like to book a visit on Tuesday at three";
const PHRASES = [
  "yes",
  "yes please",
  "no",
  "forty two",
  "forty three",
  LONG_PHRASE,
  LONG_PHRASE.replace("three", "ten"),
];

/** Synthesizes `script`, offset by a partial frame and converted through two codecs and three sample rates. */
async function synthesizeTranscoded(script: Script, voice?: Voice) {
  const browser: AudioFormat = { encoding: "pcm16", rate: 48000 };
  const intermediate: AudioFormat = { encoding: "alaw", rate: 24000 };
  const audio = await synthesizeScript([103, script, 100].flat(), browser, voice);
  return createInputDecoder(PHONE)(createConverter(intermediate, PHONE)(createConverter(browser, intermediate)(audio)));
}

beforeAll(() => Promise.all(PHRASES.map(synthesizeClip)), 60_000);

test.each(PHRASES)("distinguishes '%s' from similar phrases after transcoding, attenuation and noise", async (text) => {
  const random = createSeededRandom(1);
  const samples = await synthesizeTranscoded(text);
  for (const other of PHRASES) if (other !== text) await synthesizeClip(other);
  expect(transcribeAudio(samples.map((sample) => sample * 0.6 + 200 * (random() - 0.5)))).toBe(text);
});

test.each(["flite", "tones"] as const)(
  "transcribes only the complete words of a partial %s utterance",
  async (voice) => {
    const samples = await synthesizeTranscoded(LONG_PHRASE, voice);
    expect(transcribeAudio(samples.subarray(0, samples.length / 2))).toMatch(/^I would like to book( a)?$/);
    expect(transcribeAudio(samples.subarray(samples.length / 2))).toMatch(/^(visit )?on Tuesday at three$/);
  },
);

test("transcribes clips separated by a pause and adjacent clips", async () => {
  expect(transcribeAudio(await synthesizeTranscoded(["no", 300, "forty three", "yes please"]))).toBe(
    "no forty three yes please",
  );
});

test("returns an empty transcript for noise", () => {
  const random = createSeededRandom(2);
  expect(transcribeAudio(Int16Array.from({ length: 6000 }, () => 8000 * (random() - 0.5)))).toBe("");
});

test("decodes any text from 20 ms tones at any stream offset and chunk alignment", () => {
  const text = "Hello,  Zoë: 1100 £ — all good? 予約 ~~";
  const audio = new Uint8Array(synthesizeTones(text, 20, 24000).buffer);
  const samples = createInputDecoder(PHONE)(createConverter({ encoding: "pcm16", rate: 24000 }, PHONE)(audio));
  for (let shift = 0; shift < 40; shift++) {
    const reader = new ToneReader();
    const bytes = [];
    for (let offset = shift; offset < samples.length; offset += 157)
      bytes.push(...reader.read(samples.subarray(offset, offset + 157)));
    expect(decodeToneBytes(bytes.map(({ byte }) => byte))).toBe(text);
  }
});

test("MockVad ends speech silenceMs after the last audible frame and ignores shorter pauses", async () => {
  const samples = createInputDecoder(PHONE)(await synthesizeScript([200, "forty two", 450, "yes please", 600], PHONE));
  const [started, stopped, ...others] = new MockVad().pushAudio(samples, 500);
  expect(Math.abs(started!.atMs - 200)).toBeLessThanOrEqual(20);
  expect(Math.abs(stopped!.atMs - (samples.length / SAMPLES_PER_MS - 100))).toBeLessThanOrEqual(10);
  expect(others).toEqual([]);
});
