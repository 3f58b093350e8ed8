import { expect, test } from "vitest";
import type { AudioFormat } from "../../../worker/voice/audio/format.ts";
import { createSeededRandom } from "../latency.ts";
import { registerClip, type TimedWord } from "./clip-registry.ts";
import { registerWordlessClip } from "./clips.ts";
import { computeLevel, createInputDecoder, FRAME_LENGTH, joinSamples, SAMPLES_PER_MS } from "./dsp.ts";
import { transcribeAudio } from "./mock-stt.ts";
import { MockVad } from "./mock-vad.ts";
import { generateCough, mixNoise } from "./noise.ts";
import { StreamingRecognizer } from "./streaming-recognizer.ts";
import { synthesizeScript } from "./utterance.ts";

const PHONE: AudioFormat = { encoding: "mulaw", rate: 8000 };
const WORDS: TimedWord[] = [
  ["four", 400, 800],
  ["one", 800, 1200],
  ["nine", 1900, 2400],
];

/**
 * Generates a harmonic frequency sweep for each entry of `WORDS`, mixed with background noise above the energy
 * threshold.
 */
function generateRecording(): Int16Array {
  const random = createSeededRandom(1);
  let phase = 0;
  return Int16Array.from({ length: 2700 * SAMPLES_PER_MS }, (_, index) => {
    const ms = index / SAMPLES_PER_MS;
    phase += (2 * Math.PI * (110 + ms / 25)) / 8000;
    const isWord = WORDS.some(([, startMs, endMs]) => ms >= startMs && ms < endMs);
    const voice = [3, 4, 5, 6, 7].reduce((sum, harmonic) => sum + Math.cos(harmonic * phase), 0);
    return (isWord ? 2000 * voice : 0) + 1000 * (random() - 0.5);
  });
}

const recording = generateRecording();

test("returns each word in the frame that completes it, in noise at 10 dB SNR", () => {
  using _registration = registerClip(recording, WORDS);
  const random = createSeededRandom(2);
  const noise = Int16Array.from({ length: 9000 }, () => 2000 * (random() - 0.5));
  const gain = computeLevel(recording.subarray(3200, 9600)) / computeLevel(noise) / 10 ** 0.5;
  const input = mixNoise(joinSamples([new Int16Array(800), recording, new Int16Array(8000)]), noise, gain);
  const recognizer = new StreamingRecognizer();
  const words = [];
  for (let start = 0; start < input.length; start += FRAME_LENGTH) {
    for (const { word, endMs } of recognizer.push(input.subarray(start, start + FRAME_LENGTH))) {
      words.push([word, endMs, recognizer.positionMs]);
    }
  }
  expect(words).toEqual(WORDS.map(([word, , endMs]) => [word, endMs + 100, endMs + 100]));
  expect(recognizer.lastSoundMs).toBe(2500);
});

test("omits a word whose start or end is missing", () => {
  using _registration = registerClip(recording, WORDS);
  expect(transcribeAudio(recording.subarray(600 * SAMPLES_PER_MS))).toBe("one nine");
  expect(transcribeAudio(recording.subarray(0, 2200 * SAMPLES_PER_MS))).toBe("four one");
});

test("recognizes clipped audio", () => {
  using _registration = registerClip(recording, WORDS);
  expect(transcribeAudio(mixNoise(recording, recording, 9))).toBe("four one nine");
});

test("returns no words for a clip after its registration is disposed", () => {
  registerClip(recording, WORDS)[Symbol.dispose]();
  expect(transcribeAudio(recording)).toBe("");
});

test("returns no words for a cough or a wordless clip", async () => {
  await registerWordlessClip("mumble grumble");
  const parts = [generateCough(), await synthesizeScript(["mumble grumble", 200, "hello"], PHONE)];
  expect(transcribeAudio(createInputDecoder(PHONE)(Buffer.concat(parts)))).toBe("hello");
});

test("the VAD mock ends speech by the word timings despite line noise", () => {
  using _registration = registerClip(recording, WORDS);
  const vadEvents = new MockVad().pushAudio(joinSamples([recording, new Int16Array(8000)]), 500);
  expect(vadEvents.filter(({ type }) => type === "stopped").map(({ atMs }) => atMs)).toEqual([1700, 2900]);
});
