import { expect, test } from "vitest";
import { decodeToPcm, encodeFromPcm } from "../../../worker/voice/audio/codec.ts";

const allSamples = Int16Array.from({ length: 65536 }, (_, index) => index - 32768);

test("G.711 produces the standard codes for silence and full scale", () => {
  const samples = Int16Array.of(0, 32767, -32768);
  expect([...encodeFromPcm(samples, "mulaw")]).toEqual([0xff, 0x80, 0x00]);
  expect([...encodeFromPcm(samples, "alaw")]).toEqual([0xd5, 0xaa, 0x2a]);
  expect([...decodeToPcm(Uint8Array.of(0xff, 0x80, 0x00), "mulaw")]).toEqual([0, 32124, -32124]);
  expect([...decodeToPcm(Uint8Array.of(0xd5, 0xaa, 0x2a), "alaw")]).toEqual([8, 32256, -32256]);
});

test.each(["mulaw", "alaw"] as const)("%s round-trips every sample within half a quantization step", (encoding) => {
  const decoded = decodeToPcm(encodeFromPcm(allSamples, encoding), encoding);
  const outliers = allSamples.filter((sample, index) => Math.abs(decoded[index]! - sample) > Math.abs(sample) / 32 + 8);
  expect([...outliers]).toEqual([]);
});

test.each(["mulaw", "alaw"] as const)("%s is lossless on a second round trip", (encoding) => {
  const levels = decodeToPcm(
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
    encoding,
  );
  expect(decodeToPcm(encodeFromPcm(levels, encoding), encoding)).toEqual(levels);
});

test("PCM is little-endian and is read from any offset of a larger buffer", () => {
  expect([...encodeFromPcm(Int16Array.of(9, 0x0102, -2).subarray(1), "pcm16")]).toEqual([2, 1, 0xfe, 0xff]);
  expect([...decodeToPcm(Buffer.from([9, 2, 1, 0xfe, 0xff, 9]).subarray(1), "pcm16")]).toEqual([0x0102, -2]);
});
