import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decodeToPcm, encodeFromPcm } from "../../../worker/voice/audio/codec.ts";
import { createConverter } from "../../../worker/voice/audio/converter.ts";
import { type AudioFormat, getBytesPerMs } from "../../../worker/voice/audio/format.ts";

type Rate = AudioFormat["rate"];

const RATES = [8000, 16000, 24000, 48000] as const;
const PAIRS = RATES.flatMap((from) => RATES.filter((to) => to !== from).map((to) => [from, to] as const));
const AMPLITUDE = 30000;

function generateTone(hertz: number, rate: number) {
  return Int16Array.from(
    { length: rate / 5 },
    (_, index) => AMPLITUDE * Math.sin((2 * Math.PI * hertz * index) / rate),
  );
}

function resample(samples: Int16Array, from: Rate, to: Rate) {
  const convert = createConverter({ encoding: "pcm16", rate: from }, { encoding: "pcm16", rate: to });
  return decodeToPcm(convert(encodeFromPcm(samples, "pcm16")), "pcm16");
}

/**
 * Returns the levels at `hertz`, at all other frequencies and in total over the last 100 ms, in dB relative to the
 * input.
 */
function measureLevels(samples: Int16Array, hertz: number, rate: number) {
  const steadySamples = [...samples.subarray(-rate / 10)];
  const computeMean = (weight: (sample: number, angle: number) => number) =>
    steadySamples.reduce((sum, sample, index) => sum + weight(sample, (2 * Math.PI * hertz * index) / rate), 0) /
    steadySamples.length;
  const signalPower =
    2 * (computeMean((s, angle) => s * Math.sin(angle)) ** 2 + computeMean((s, angle) => s * Math.cos(angle)) ** 2);
  const totalPower = computeMean((sample) => sample ** 2);
  const toDecibels = (power: number) => 10 * Math.log10(Math.abs(power) / (AMPLITUDE ** 2 / 2));
  return {
    signalDb: toDecibels(signalPower),
    residualDb: toDecibels(totalPower - signalPower),
    totalDb: toDecibels(totalPower),
  };
}

test.each(PAIRS)("%i to %i Hz preserves the passband level and suppresses images", (from, to) => {
  for (const nyquistFraction of [0.05, 0.25, 0.6, 0.85]) {
    const hertz = (nyquistFraction * Math.min(from, to)) / 2;
    const output = resample(generateTone(hertz, from), from, to);
    expect(output.length).toBe(to / 5);
    expect(Math.abs(measureLevels(output, hertz, to).signalDb)).toBeLessThan(0.1);
    expect(measureLevels(output, hertz, to).residualDb).toBeLessThan(-65);
  }
});

test.each(PAIRS.filter(([from, to]) => from > to))(
  "%i to %i Hz suppresses aliasing above the Nyquist frequency",
  (from, to) => {
    for (let hertz = to / 2 + 10; hertz < from / 2; hertz += 370) {
      expect(measureLevels(resample(generateTone(hertz, from), from, to), hertz, to).totalDb).toBeLessThan(-65);
    }
  },
);

test("clips a full-scale step without integer overflow", () => {
  const output = resample(new Int16Array(400).fill(32767), 8000, 24000);
  expect(Math.min(...output.subarray(90))).toBeGreaterThan(29000);
});

test("produces identical output for any chunk boundaries", async () => {
  const format = fc.record({ encoding: fc.constantFrom("mulaw", "alaw", "pcm16"), rate: fc.constantFrom(...RATES) });
  const chunkSizes = fc.array(fc.nat(333), { maxLength: 6 });
  const property = fc.property(format, format, chunkSizes, (from, to, sizes) => {
    const input = encodeFromPcm(generateTone(997, from.rate), from.encoding);
    const expected = Buffer.from(createConverter(from, to)(input));
    for (const pattern of [[20 * getBytesPerMs(from)], [...sizes, 1, 160]]) {
      const convert = createConverter(from, to);
      const chunks = [];
      for (let offset = 0, chunkIndex = 0; offset < input.length; chunkIndex++) {
        const size = pattern[chunkIndex % pattern.length]!;
        chunks.push(convert(input.subarray(offset, offset + size)));
        offset += size;
      }
      expect(Buffer.concat(chunks).equals(expected)).toBe(true);
      if (to.encoding === "pcm16") expect(chunks.every((chunk) => chunk.length % 2 === 0)).toBe(true);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 150 });
});
