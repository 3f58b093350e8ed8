import { Buffer } from "node:buffer";

/** Builds the WAV header for `dataBytes` bytes of 16-bit PCM. */
export function buildWaveHeader(sampleRate: number, channelCount: number, dataBytes: number): Uint8Array {
  const header = Buffer.from("RIFF....WAVEfmt ....................data....");
  header.writeUInt32LE(header.length - 8 + dataBytes, 4);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(1, 20);
  header.writeUInt16LE(channelCount, 22);
  header.writeUInt32LE(sampleRate, 24);
  header.writeUInt32LE(sampleRate * channelCount * 2, 28);
  header.writeUInt16LE(channelCount * 2, 32);
  header.writeUInt16LE(16, 34);
  header.writeUInt32LE(dataBytes, 40);
  return header;
}
