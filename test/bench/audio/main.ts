import { encodeFromPcm } from "../../../worker/voice/audio/codec.ts";
import { createConverter } from "../../../worker/voice/audio/converter.ts";
import { type AudioFormat, getBytesPerMs } from "../../../worker/voice/audio/format.ts";
import { loadSileroVad } from "../../../worker/voice/call/input/silero-vad.ts";
import type { VadContext } from "../../../worker/voice/call/input/vad.ts";
import { CLIP_RATE, synthesizeClip } from "../../mocks/audio/clips.ts";

const CALL_COUNT = 50;
const CALL_SECONDS = 10;
const CHUNK_MS = 20;
const CONTEXT: VadContext = { isAgentSpeaking: true, isSpeechExpected: false };
const PHONE: AudioFormat = { encoding: "mulaw", rate: 8000 };
const createPcmFormat = (rate: AudioFormat["rate"]): AudioFormat => ({ encoding: "pcm16", rate });

/**
 * Audio formats per call type: carrier, provider input and provider output. Audio is continuous in both directions,
 * which is the worst case.
 */
const CALLS: Record<string, [AudioFormat, AudioFormat, AudioFormat]> = {
  "mu-law to mu-law": [PHONE, PHONE, PHONE],
  "A-law to mu-law": [{ encoding: "alaw", rate: 8000 }, PHONE, PHONE],
  "mu-law to 24 kHz": [PHONE, createPcmFormat(24000), createPcmFormat(24000)],
  "mu-law to 16 kHz, back from 24 kHz": [PHONE, createPcmFormat(16000), createPcmFormat(24000)],
  "24 kHz to 16 kHz, back from 24 kHz": [createPcmFormat(24000), createPcmFormat(16000), createPcmFormat(24000)],
  "mu-law to 16 kHz, back from 48 kHz": [PHONE, createPcmFormat(16000), createPcmFormat(48000)],
};

const createVad = await loadSileroVad();
const speech = await synthesizeClip(
  "I would like to move my appointment to Thursday morning if you have anything available",
);

function createChunks(format: AudioFormat): Uint8Array[] {
  const audio = createConverter(createPcmFormat(CLIP_RATE), format)(encodeFromPcm(speech.samples, "pcm16"));
  const size = CHUNK_MS * getBytesPerMs(format);
  return Array.from({ length: Math.floor(audio.length / size) }, (_, index) =>
    audio.subarray(index * size, (index + 1) * size),
  );
}

/** Returns the percentage of a core that one call uses, with `CALL_COUNT` calls interleaved as in one isolate. */
function measureCpuPercent(format: AudioFormat, createProcessor: () => (chunk: Uint8Array) => unknown): number {
  const chunks = createChunks(format);
  const processors = Array.from({ length: CALL_COUNT }, createProcessor);
  const startUsage = process.cpuUsage();
  for (let chunkIndex = 0; chunkIndex < (CALL_SECONDS * 1000) / CHUNK_MS; chunkIndex++) {
    for (const [callIndex, processChunk] of processors.entries()) {
      processChunk(chunks[(chunkIndex + callIndex) % chunks.length] as Uint8Array);
    }
  }
  const { user, system } = process.cpuUsage(startUsage);
  return ((user + system) / (CALL_COUNT * CALL_SECONDS * 1e6)) * 100;
}

const roundPercent = (percent: number): number => Number(percent.toFixed(3));

const results = Object.entries(CALLS).map(([call, [carrier, input, output]]) => {
  const vadPercent = measureCpuPercent(carrier, () => {
    const vad = createVad(carrier);
    return (chunk) => vad.push(chunk, CONTEXT);
  });
  const conversionPercent =
    measureCpuPercent(carrier, () => createConverter(carrier, input)) +
    measureCpuPercent(output, () => createConverter(output, carrier));
  return {
    call,
    vadPercent: roundPercent(vadPercent),
    conversionPercent: roundPercent(conversionPercent),
    percentOfCore: roundPercent(vadPercent + conversionPercent),
  };
});

console.table(results);
console.log(JSON.stringify({ worstPercentOfCore: Math.max(...results.map((result) => result.percentOfCore)) }));
