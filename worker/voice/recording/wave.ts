import { decodeToPcm } from "../audio/codec.ts";
import { buildSegmentKey, createSilentSegment, RECORDED_FORMAT, SAMPLES_PER_MS, SEGMENT_SAMPLES } from "./segments.ts";
import { buildWaveHeader } from "./wave-header.ts";

const HEADER_BYTES = 44;
/** Bytes per WAV frame: two 16-bit channels. */
const FRAME_BYTES = 4;
const SEGMENT_BYTES = SEGMENT_SAMPLES * FRAME_BYTES;

export function computeWaveByteLength(durationMs: number): number {
  return HEADER_BYTES + durationMs * SAMPLES_PER_MS * FRAME_BYTES;
}

/**
 * Yields bytes `from` to `to` (exclusive) of the recording as WAV, with the caller on the left channel. Loads one
 * segment at a time.
 */
export async function* readWave(
  bucket: R2Bucket,
  call: { id: string; durationMs: number },
  from: number,
  to: number,
): AsyncGenerator<Uint8Array> {
  const header = buildWaveHeader(RECORDED_FORMAT.rate, 2, computeWaveByteLength(call.durationMs) - HEADER_BYTES);
  if (from < HEADER_BYTES) yield header.subarray(from, to);
  const firstIndex = Math.floor(Math.max(0, from - HEADER_BYTES) / SEGMENT_BYTES);
  for (let index = firstIndex; HEADER_BYTES + index * SEGMENT_BYTES < to; index++) {
    const start = HEADER_BYTES + index * SEGMENT_BYTES;
    const segment = await (await bucket.get(buildSegmentKey(call.id, index)))?.bytes();
    const samples = decodeToPcm(segment ?? createSilentSegment(), RECORDED_FORMAT.encoding);
    const frames = samples.map(
      (_, sampleIndex) => samples[(sampleIndex % 2) * SEGMENT_SAMPLES + (sampleIndex >> 1)] ?? 0,
    );
    yield new Uint8Array(frames.buffer).subarray(Math.max(0, from - start), to - start);
  }
}
