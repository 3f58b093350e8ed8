import type { AudioFormat } from "./format.ts";

type Encoding = AudioFormat["encoding"];

/** G.711 bias added to mu-law magnitudes, so that every segment starts at a power of two. */
const MULAW_BIAS = 0x84;
const MAX_MULAW_MAGNITUDE = 0x7fff - MULAW_BIAS;
/** XOR mask for A-law encoding, which inverts alternate bits. */
const ALAW_MASK = 0x55;

const COMPRESSORS = { mulaw: compressMulaw, alaw: compressAlaw };
const EXPANSION_TABLES = {
  mulaw: Int16Array.from({ length: 256 }, (_, byte) => expandMulaw(byte)),
  alaw: Int16Array.from({ length: 256 }, (_, byte) => expandAlaw(byte)),
};

/**
 * Decodes `bytes` to 16-bit PCM and drops a trailing partial sample. Use `createConverter` for a stream whose chunks
 * can split a sample.
 */
export function decodeToPcm(bytes: Uint8Array, encoding: Encoding): Int16Array {
  if (encoding === "pcm16") {
    // Copy `bytes`, because an `Int16Array` view requires an even byte offset.
    return new Int16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1);
  }
  const table = EXPANSION_TABLES[encoding];
  const samples = new Int16Array(bytes.length);
  for (let index = 0; index < bytes.length; index++) samples[index] = table[bytes[index] as number] as number;
  return samples;
}

export function encodeFromPcm(samples: Int16Array, encoding: Encoding): Uint8Array {
  if (encoding === "pcm16") return new Uint8Array(samples.slice().buffer);
  const compress = COMPRESSORS[encoding];
  const bytes = new Uint8Array(samples.length);
  for (let index = 0; index < samples.length; index++) bytes[index] = compress(samples[index] as number);
  return bytes;
}

/**
 * Returns the G.711 segment of `magnitude`: the position of its highest set bit above the eighth. A G.711 byte consists
 * of a sign bit, a 3-bit segment and a 4-bit step.
 */
function getSegment(magnitude: number): number {
  return Math.max(0, 24 - Math.clz32(magnitude));
}

function compressMulaw(sample: number): number {
  const magnitude = Math.min(Math.abs(sample), MAX_MULAW_MAGNITUDE) + MULAW_BIAS;
  const segment = getSegment(magnitude);
  const step = (magnitude >> (segment + 3)) & 0x0f;
  return ~((sample < 0 ? 0x80 : 0) | (segment << 4) | step) & 0xff;
}

function expandMulaw(byte: number): number {
  const code = ~byte;
  const magnitude = ((((code & 0x0f) << 3) + MULAW_BIAS) << ((code >> 4) & 7)) - MULAW_BIAS;
  return code & 0x80 ? -magnitude : magnitude;
}

function compressAlaw(sample: number): number {
  const magnitude = sample < 0 ? ~sample : sample;
  const segment = getSegment(magnitude);
  const step = (magnitude >> (Math.max(segment, 1) + 3)) & 0x0f;
  return ((sample < 0 ? 0 : 0x80) | (segment << 4) | step) ^ ALAW_MASK;
}

function expandAlaw(byte: number): number {
  const code = byte ^ ALAW_MASK;
  const segment = (code >> 4) & 7;
  const stepMidpoint = ((code & 0x0f) << 4) + 8;
  const magnitude = segment === 0 ? stepMidpoint : (stepMidpoint + 0x100) << (segment - 1);
  return code & 0x80 ? magnitude : -magnitude;
}
