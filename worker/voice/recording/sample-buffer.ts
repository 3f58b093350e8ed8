import { createSilentSegment, SEGMENT_SAMPLES, SILENCE } from "./segments.ts";

export type Track = "caller" | "agent";

/** The in-memory part of a recording. Positions are sample offsets from the start of the call. */
export class SampleBuffer {
  readonly #segments = new Map<number, Uint8Array>();
  /** Segments before this index have been dequeued and are immutable. */
  #firstMutableIndex = 0;

  write(track: Track, position: number, audio: Uint8Array): void {
    this.#forEachChunk(track, position, position + audio.length, true, (chunk, chunkPosition) => {
      chunk.set(audio.subarray(chunkPosition - position, chunkPosition - position + chunk.length));
    });
  }

  erase(track: Track, from: number, to: number): void {
    this.#forEachChunk(track, from, to, false, (chunk) => chunk.fill(SILENCE));
  }

  /** Removes and returns the segments that end before `position`. */
  dequeueBefore(position: number): [number, Uint8Array][] {
    this.#firstMutableIndex = Math.max(this.#firstMutableIndex, Math.floor(position / SEGMENT_SAMPLES));
    const dequeued = [...this.#segments].filter(([index]) => index < this.#firstMutableIndex);
    for (const [index] of dequeued) this.#segments.delete(index);
    return dequeued;
  }

  #forEachChunk(
    track: Track,
    from: number,
    to: number,
    createMissing: boolean,
    visitChunk: (chunk: Uint8Array, chunkPosition: number) => void,
  ): void {
    const offset = track === "agent" ? SEGMENT_SAMPLES : 0;
    for (let chunkPosition = Math.max(from, this.#firstMutableIndex * SEGMENT_SAMPLES); chunkPosition < to;) {
      const index = Math.floor(chunkPosition / SEGMENT_SAMPLES);
      const start = index * SEGMENT_SAMPLES;
      const end = Math.min(to, start + SEGMENT_SAMPLES);
      if (createMissing && !this.#segments.has(index)) this.#segments.set(index, createSilentSegment());
      const chunk = this.#segments.get(index)?.subarray(offset + chunkPosition - start, offset + end - start);
      if (chunk) visitChunk(chunk, chunkPosition);
      chunkPosition = end;
    }
  }
}
