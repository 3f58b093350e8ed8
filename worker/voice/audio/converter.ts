import { decodeToPcm, encodeFromPcm } from "./codec.ts";
import { type AudioFormat, getBytesPerSample } from "./format.ts";
import { createResampler } from "./resampler.ts";

/**
 * Creates a stateful converter for one stream. Input chunks can split a sample; output chunks contain whole samples.
 */
export function createConverter(from: AudioFormat, to: AudioFormat): (chunk: Uint8Array) => Uint8Array {
  if (from.encoding === to.encoding && from.rate === to.rate) return createAligner(getBytesPerSample(from.encoding));
  const decodeSamples = createSampleDecoder(from, to.rate);
  return (chunk) => encodeFromPcm(decodeSamples(chunk), to.encoding);
}

/** Decodes one stream to linear samples at `rate`. A chunk may end inside a sample. */
export function createSampleDecoder(from: AudioFormat, rate: number): (chunk: Uint8Array) => Int16Array {
  const align = createAligner(getBytesPerSample(from.encoding));
  const resample = createResampler(from.rate, rate);
  return (chunk) => resample(decodeToPcm(align(chunk), from.encoding));
}

function createAligner(sampleBytes: number): (chunk: Uint8Array) => Uint8Array {
  let remainder = new Uint8Array();
  return (chunk) => {
    if (remainder.length === 0 && chunk.length % sampleBytes === 0) return chunk;
    const bytes = new Uint8Array(remainder.length + chunk.length);
    bytes.set(remainder);
    bytes.set(chunk, remainder.length);
    const alignedLength = bytes.length - (bytes.length % sampleBytes);
    remainder = bytes.slice(alignedLength);
    return bytes.subarray(0, alignedLength);
  };
}
