/** Mono audio. `pcm16` is little-endian; the other two are G.711. */
export type AudioFormat = { encoding: "mulaw" | "alaw" | "pcm16"; rate: 8000 | 16000 | 24000 | 48000 };

export function getBytesPerSample(encoding: AudioFormat["encoding"]): number {
  return encoding === "pcm16" ? 2 : 1;
}

export function getBytesPerMs(format: AudioFormat): number {
  return (format.rate / 1000) * getBytesPerSample(format.encoding);
}
