import type { AudioFormat } from "../audio/format.ts";

/** The recording format for every channel: 8 kHz mu-law. */
export const RECORDED_FORMAT: AudioFormat = { encoding: "mulaw", rate: 8000 };
export const SAMPLES_PER_MS = 8;
/**
 * Samples per track in a 10 s segment, which stores the caller track and then the agent track. A missing segment is
 * silence.
 */
export const SEGMENT_SAMPLES = 10_000 * SAMPLES_PER_MS;
export const SILENCE = 0xff;

export function buildSegmentKey(callId: string, index: number): string {
  return `calls/${callId}/audio/${index}`;
}

export function createSilentSegment(): Uint8Array {
  return new Uint8Array(2 * SEGMENT_SAMPLES).fill(SILENCE);
}
