import { describe, expect, test } from "vitest";
import { resolvePackagePath } from "../../../cli/package-root.ts";
import { encodeFromPcm } from "../../../worker/voice/audio/codec.ts";
import { createConverter } from "../../../worker/voice/audio/converter.ts";
import { type AudioFormat, getBytesPerMs } from "../../../worker/voice/audio/format.ts";
import { loadSileroVad } from "../../../worker/voice/call/input/silero-vad.ts";
import { advanceTracker, INITIAL_TRACKER_STATE } from "../../../worker/voice/call/input/speech-tracker.ts";
import { EAGER_END_OF_TURN_MS, type VadContext, type VadState } from "../../../worker/voice/call/input/vad.ts";
import { collectStaticImports } from "../../support/static-imports.ts";
import {
  applyGain,
  computeRms,
  concatSignals,
  generateNoise,
  generateSignal,
  generateSilence,
  generateTones,
  mixSignals,
  SAMPLES_PER_MS,
  synthesizeSpeech,
} from "../audio/signals.ts";

const PHONE_FORMAT: AudioFormat = { encoding: "mulaw", rate: 8000 };
const WEB_FORMAT: AudioFormat = { encoding: "pcm16", rate: 24000 };
const IDLE: VadContext = { isAgentSpeaking: false, isSpeechExpected: false };
const AGENT_SPEAKING: VadContext = { isAgentSpeaking: true, isSpeechExpected: false };
const TURN_OPEN: VadContext = { isAgentSpeaking: false, isSpeechExpected: true };
const PADDING_MS = 1000;

const createVad = await loadSileroVad();
const sentence = await synthesizeSpeech("I would like to book an appointment");
const sentenceEndMs = PADDING_MS + sentence.length / SAMPLES_PER_MS;

type TimedState = VadState & { positionMs: number };

function runVad(
  signal: Int16Array,
  context = IDLE,
  format = PHONE_FORMAT,
  chunkSize = 20 * getBytesPerMs(format),
): TimedState[] {
  const audio = createConverter({ encoding: "pcm16", rate: 8000 }, format)(encodeFromPcm(signal, "pcm16"));
  const vad = createVad(format);
  return Array.from({ length: Math.ceil(audio.length / chunkSize) }, (_, index) => ({
    ...vad.push(audio.subarray(index * chunkSize, (index + 1) * chunkSize), context),
    positionMs: ((index + 1) * chunkSize) / getBytesPerMs(format),
  }));
}

function padSignal(signal: Int16Array): Int16Array {
  return concatSignals(generateSilence(PADDING_MS), signal, generateSilence(PADDING_MS));
}

function findOnset(states: TimedState[]): TimedState | undefined {
  return states.find((state) => state.isSpeaking);
}

describe.each([
  ["mu-law", PHONE_FORMAT],
  ["A-law", { encoding: "alaw", rate: 8000 }],
  ["24 kHz PCM", WEB_FORMAT],
] satisfies [string, AudioFormat][])("%s", (_, format) => {
  test("reports the start and end of speech, and clears isSpeaking after EAGER_END_OF_TURN_MS", () => {
    const states = runVad(padSignal(sentence), IDLE, format);
    const onset = findOnset(states)!;
    expect(onset.positionMs - PADDING_MS).toBeLessThanOrEqual(160);
    expect(Math.abs(onset.speechStartMs - PADDING_MS)).toBeLessThan(50);

    const offset = states[states.findLastIndex((state) => state.isSpeaking) + 1]!;
    expect(Math.abs(offset.speechEndMs - sentenceEndMs)).toBeLessThan(30);
    expect(offset.positionMs - offset.speechEndMs).toBeGreaterThanOrEqual(EAGER_END_OF_TURN_MS);
    expect(offset.positionMs - offset.speechEndMs).toBeLessThan(EAGER_END_OF_TURN_MS + 20);
  });

  // The model's result depends on a word's offset in the 32 ms frame. It misses "wait" over the agent at one offset.
  test.each([
    ["no", 0],
    ["yes", 0],
    ["two", 0],
    ["stop", 0],
    ["wait", 1],
  ])('detects "%s" at -20 dB, and during agent playback at all but %i of 4 offsets', async (word, maxMissCount) => {
    const signal = padSignal(await synthesizeSpeech(word));
    expect(findOnset(runVad(applyGain(signal, -20), IDLE, format))).toBeDefined();
    const missedOffsets = [0, 8, 16, 24].filter((offsetMs) => {
      const onset = findOnset(runVad(concatSignals(generateSilence(offsetMs), signal), AGENT_SPEAKING, format));
      return !onset || onset.positionMs - PADDING_MS - offsetMs > 300;
    });
    expect(missedOffsets.length).toBeLessThanOrEqual(maxMissCount);
  });
});

test("detects speech that starts at the first sample", () => {
  expect(findOnset(runVad(sentence))!.positionMs).toBeLessThanOrEqual(200);
});

test("detects speech with unchanged latency after a long silence that suspends inference", () => {
  const states = runVad(concatSignals(sentence, generateSilence(30_000), sentence));
  const startMs = sentence.length / SAMPLES_PER_MS + 30_000;
  const onset = findOnset(states.filter((state) => state.positionMs > startMs))!;
  expect(onset.positionMs - startMs).toBeLessThanOrEqual(160);
});

test("reports a continuation as pending before it is confirmed", () => {
  const states = runVad(concatSignals(sentence, generateSilence(400), sentence), TURN_OPEN);
  const startMs = sentence.length / SAMPLES_PER_MS + 400;
  const first = states.find((state) => state.positionMs > startMs && (state.isOnsetPending || state.isSpeaking))!;
  expect(first).toMatchObject({ isOnsetPending: true, isSpeaking: false });
  expect(first.positionMs - startMs).toBeLessThanOrEqual(80);
});

test("ignores echo at -30 dB during agent playback", () => {
  const echo = padSignal(applyGain(sentence, -30));
  expect(findOnset(runVad(echo, AGENT_SPEAKING))).toBeUndefined();
  expect(findOnset(runVad(echo, { isAgentSpeaking: true, isSpeechExpected: true }))).toBeUndefined();
});

test.each([
  { gainDb: 18, maxOnsetMs: 300 },
  // Nearly a square wave.
  { gainDb: 30, maxOnsetMs: 400 },
])("detects speech clipped by $gainDb dB of gain during agent playback", ({ gainDb, maxOnsetMs }) => {
  const states = runVad(padSignal(applyGain(sentence, gainDb)), AGENT_SPEAKING);
  expect(findOnset(states)!.positionMs - PADDING_MS).toBeLessThanOrEqual(maxOnsetMs);
  expect(Math.abs(states.at(-1)!.speechEndMs - sentenceEndMs)).toBeLessThan(50);
});

test.each([1, 2, 3])("detects the start and end of speech in noise at 10 dB SNR (seed %i)", (seed) => {
  const noise = generateNoise(6000, computeRms(sentence) / Math.sqrt(10), seed);
  const states = runVad(mixSignals(padSignal(sentence), noise));
  expect(Math.abs(findOnset(states)!.speechStartMs - PADDING_MS)).toBeLessThan(100);
  expect(Math.abs(states.at(-1)!.speechEndMs - sentenceEndMs)).toBeLessThan(200);
  expect(states.at(-1)).toMatchObject({ isSpeaking: false, isOnsetPending: false });
});

test("detects low-level speech with a DC offset", () => {
  const signal = padSignal(applyGain(sentence, -20)).map((sample) => sample + 1000);
  expect(findOnset(runVad(signal, IDLE, WEB_FORMAT))!.positionMs - PADDING_MS).toBeLessThanOrEqual(300);
});

test("empty chunks and chunks that split a sample do not change the result", () => {
  const { speechStartMs, speechEndMs } = runVad(padSignal(sentence), IDLE, WEB_FORMAT).at(-1)!;
  expect(runVad(padSignal(sentence), IDLE, WEB_FORMAT, 333).at(-1)).toMatchObject({ speechStartMs, speechEndMs });
  expect(createVad(WEB_FORMAT).push(new Uint8Array(), IDLE)).toMatchObject({
    isSpeaking: false,
    isOnsetPending: false,
  });
});

const DTMF_DIGITS = [697, 770, 852, 941].flatMap((row) => [1209, 1336, 1477].map((column) => [row, column]));
const CHORDS = [262, 349, 392, 262, 440, 349].map((root) => [root, root * 1.26, root * 1.5, root * 2]);

describe.each([
  ["white noise", generateNoise(4000, 3000)],
  ["clipped noise", generateNoise(4000, 60_000)],
  ["mains hum", generateTones(4000, [60, 120, 180], 2000)],
  ["ringback", generateTones(2000, [440, 480], 4000)],
  ["DTMF", concatSignals(...DTMF_DIGITS.flatMap((pair) => [generateTones(120, pair, 7000), generateSilence(100)]))],
  ["chords", concatSignals(...CHORDS.map((chord) => generateTones(500, chord, 2000)))],
  ["clicks", generateSignal(4000, (seconds) => (seconds % 0.5 < 0.002 ? 20_000 : 0))],
])("%s", (_, signal) => {
  test.each([IDLE, AGENT_SPEAKING, TURN_OPEN])(
    "is not classified as speech at stream start or after silence, with %j",
    (context) => {
      expect(findOnset(runVad(signal, context))).toBeUndefined();
      expect(findOnset(runVad(padSignal(signal), context))).toBeUndefined();
    },
  );

  test("does not extend the turn when it starts after speech", () => {
    const states = runVad(
      concatSignals(generateSilence(PADDING_MS), sentence, generateSilence(300), signal),
      TURN_OPEN,
    );
    expect(states.at(-1)!.speechEndMs - sentenceEndMs).toBeLessThan(1000);
    expect(states.at(-1)!.isSpeaking).toBe(false);
  });
});

describe("advanceTracker", () => {
  /** Runs frames of `[probability, levelDb]` on a line with a noise floor of -70 dBFS. */
  function runTracker(frames: [number, number][], context: VadContext): VadState[] {
    let state = INITIAL_TRACKER_STATE;
    return frames.map(([probability, levelDb], index) => {
      const endMs = (index + 1) * 32;
      const frame = { startMs: endMs - 32, endMs, audibleEndMs: endMs, probability, levelDb, noiseFloorDb: -70 };
      state = advanceTracker(state, frame, context);
      return state;
    });
  }

  function repeatFrame(count: number, probability: number, levelDb: number): [number, number][] {
    return Array.from({ length: count }, () => [probability, levelDb]);
  }

  test("clears the pending state of an onset whose speech probability remains ambiguous", () => {
    const states = runTracker(repeatFrame(30, 0.4, -45), TURN_OPEN);
    expect(states[0]).toMatchObject({ isOnsetPending: true });
    expect(states.at(-1)).toMatchObject({ isOnsetPending: false, isSpeaking: false });
  });

  test("a filled pause continues an open turn, but does not start one", () => {
    const frames = [...repeatFrame(10, 0.99, -18), ...repeatFrame(10, 0, -70), ...repeatFrame(8, 0.15, -22)];
    expect(runTracker(frames, TURN_OPEN).at(-1)!.isSpeaking).toBe(true);
    expect(runTracker(frames, IDLE).at(-1)!.isSpeaking).toBe(false);
  });

  test("low-level speech after loud speech does not extend speechEndMs", () => {
    const states = runTracker([...repeatFrame(10, 0.99, -15), ...repeatFrame(10, 0.99, -55)], TURN_OPEN);
    expect(states.at(-1)).toMatchObject({ isSpeaking: false, speechEndMs: 320 });
  });
});

test("importing the VAD does not load the weights", () => {
  const { files } = collectStaticImports(resolvePackagePath("worker/voice/call/input/silero-vad.ts"));
  expect(files).toContain(resolvePackagePath("worker/voice/audio/silero/model.ts"));
  expect(files).not.toContain(resolvePackagePath("worker/voice/audio/silero/silero-weights.ts"));
});
