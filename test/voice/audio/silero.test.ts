import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { expect, test } from "vitest";
import {
  CONTEXT_SIZE,
  FRAME_SIZE,
  loadSileroWeights,
  SAMPLE_RATE,
  SileroModel,
} from "../../../worker/voice/audio/silero/model.ts";
import { readBranchTensors } from "../../../worker/voice/audio/silero/onnx-reader.ts";
import { readOnnxModel } from "../../../worker/voice/audio/silero/silero-weights.ts";
import { unpackWeights } from "../../../worker/voice/audio/silero/weights.ts";
import { applyGain, concatSignals, generateNoise, generateSilence, synthesizeSpeech } from "./signals.ts";

const weights = await loadSileroWeights();
const speech = await synthesizeSpeech("My phone number is four one nine");

function splitFrames(signal: Int16Array): Float32Array[] {
  const samples = Float32Array.from(signal, (sample) => sample / 32768);
  return Array.from({ length: Math.floor(samples.length / FRAME_SIZE) }, (_, index) =>
    samples.subarray(index * FRAME_SIZE, (index + 1) * FRAME_SIZE),
  );
}

async function predictWithOnnxRuntime(frames: Float32Array[]): Promise<number[]> {
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(readOnnxModel());
  const sr = new Tensor("int64", [BigInt(SAMPLE_RATE)], []);
  let state: Tensor = new Tensor("float32", new Float32Array(2 * 128), [2, 1, 128]);
  let samples = new Float32Array(CONTEXT_SIZE);
  const probabilities: number[] = [];
  for (const frame of frames) {
    samples = Float32Array.of(...samples.subarray(-CONTEXT_SIZE), ...frame);
    const result = await session.run({ input: new Tensor("float32", samples, [1, samples.length]), state, sr });
    state = result.stateN as Tensor;
    probabilities.push(result.output!.data[0] as number);
  }
  await session.release();
  return probabilities;
}

test("the forward pass matches onnxruntime on silence, speech, noise and clipped speech", async () => {
  const frames = splitFrames(
    concatSignals(generateSilence(300), speech, generateNoise(1000, 2000), applyGain(speech, 30), generateSilence(500)),
  );
  const expected = await predictWithOnnxRuntime(frames);
  const model = new SileroModel(weights);
  const errors = frames.map((frame, index) => Math.abs(model.predict(frame) - expected[index]!));

  expect(Math.max(...expected)).toBeGreaterThan(0.99);
  expect(Math.min(...expected)).toBeLessThan(0.01);
  expect(Math.max(...errors)).toBeLessThan(1e-4);
});

test("interleaved streams do not affect each other", () => {
  const frames = splitFrames(speech);
  const noiseFrame = splitFrames(generateNoise(32, 8000))[0]!;
  const isolatedModel = new SileroModel(weights);
  const expected = frames.map((frame) => isolatedModel.predict(frame));

  const speechModel = new SileroModel(weights);
  const noiseModel = new SileroModel(weights);
  const actual = frames.map((frame) => {
    noiseModel.predict(noiseFrame);
    return speechModel.predict(frame);
  });
  expect(actual).toEqual(expected);
});

test("every load returns the same weights", async () => {
  expect(await loadSileroWeights()).toBe(weights);
});

test("truncated weights and a truncated ONNX file are rejected", () => {
  expect(() => unpackWeights(new ArrayBuffer(8))).toThrow("Silero weights contain 2 values");
  expect(() => readBranchTensors(Uint8Array.of(0x08, 0x80), "else_branch")).toThrow("ends inside a varint");
});
