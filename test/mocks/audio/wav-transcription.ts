import type { AudioFormat } from "../../../worker/voice/audio/format.ts";
import { ProtocolError } from "../openai/protocol.ts";
import { createInputDecoder } from "./dsp.ts";
import { transcribeAudio } from "./mock-stt.ts";

const HEADER_BYTES = 44;
const SAMPLE_RATES: AudioFormat["rate"][] = [8000, 16000, 24000, 48000];

/** One batch transcription request that a mock accepted. */
export interface BatchTranscription {
  account: string;
  model: string;
  language: string | undefined;
  keywords: string[];
  text: string;
  seconds: number;
}

/** Throws a `ProtocolError` unless `wav` is mono 16-bit PCM with a canonical header. */
export function transcribeWav(wav: Buffer): Pick<BatchTranscription, "text" | "seconds"> {
  const hasHeader = wav.length > HEADER_BYTES && /^RIFF.{4}WAVEfmt /s.test(wav.toString("latin1", 0, 16));
  const rate = SAMPLE_RATES.find((candidate) => hasHeader && candidate === wav.readUInt32LE(24));
  const data = wav.subarray(HEADER_BYTES);
  if (!rate || wav.readUInt16LE(22) !== 1 || wav.readUInt16LE(34) !== 16 || wav.readUInt32LE(40) !== data.length) {
    throw new ProtocolError("invalid_audio", "The audio is not a mono 16-bit WAV file");
  }
  const text = transcribeAudio(createInputDecoder({ encoding: "pcm16", rate })(new Uint8Array(data)));
  return { text, seconds: data.length / 2 / rate };
}
