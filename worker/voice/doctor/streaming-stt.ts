import { Buffer } from "node:buffer";
import type { Env } from "../../env.ts";
import { decodeToPcm, encodeFromPcm } from "../audio/codec.ts";
import { getBytesPerMs } from "../audio/format.ts";
import { isVerbatim } from "../call/output/tts-cache.ts";
import type { SttProviderName } from "../speech/settings.ts";
import { OptionsRejectedError } from "../speech/stt/connection.ts";
import { findMissingSttEnvVar } from "../speech/stt/service-selection.ts";
import { STT_CONNECTORS } from "../speech/stt/streaming-stt.ts";
import type { CheckResult } from "./check.ts";
import { type SpeechSample, TEST_FORMAT } from "./speech.ts";

const FRAME_MS = 20;
const KEYWORDS = ["Callsheet"];
/** Timing constants that match those of a real call's STT streams. */
const PREFIX_PADDING_MS = 400;
const FLUSH_DELAY_MS = 140;
const CATCH_UP_MARGIN_MS = 100;
/** Minimum duration of silence sent after the sample, to receive delayed transcript words. */
const MIN_TRAILING_SILENCE_MS = 1_000;
const MAX_TRAILING_SILENCE_MS = 3_000;
/** Maximum acceptable `wordDelayMs`. A longer delay noticeably increases response latency after a complete answer. */
const MAX_WORD_DELAY_MS = 800;
/** Minimum sample amplitude classified as speech, about -36 dBFS. */
const MIN_SPEECH_AMPLITUDE = 500;

interface Measurement {
  text: string;
  /** Milliseconds from the end of speech to the last change in the transcript's words. */
  wordDelayMs: number;
}

/** Streams `sample` to `service` in real time, and reports the delay of its last word. */
export async function checkStreamingStt(
  env: Env,
  service: SttProviderName,
  sample: SpeechSample,
  signal: AbortSignal,
): Promise<CheckResult> {
  const missingEnvVar = findMissingSttEnvVar(env, service);
  if (missingEnvVar) throw new Error(`The environment variable ${missingEnvVar} is not set.`);
  const warnings: string[] = [];
  const { text, wordDelayMs } = await measureStream(env, service, sample, false, signal).catch((error: unknown) => {
    if (!(error instanceof OptionsRejectedError)) throw error;
    warnings.push("It rejected the keyword hints or 8 kHz audio, so calls use neither.");
    return measureStream(env, service, sample, true, signal);
  });
  if (!text) throw new Error(`${service} returned an empty transcript`);
  if (!isVerbatim(sample.text, text)) warnings.push(`It transcribed "${sample.text}" as "${text}".`);
  if (wordDelayMs > MAX_WORD_DELAY_MS) warnings.push(`A delay over ${MAX_WORD_DELAY_MS} ms slows every reply.`);
  const detail = [`The last word arrived ${wordDelayMs} ms after it ended.`, ...warnings].join(" ");
  return { status: warnings.length ? "warning" : "ok", detail };
}

async function measureStream(
  env: Env,
  service: SttProviderName,
  sample: SpeechSample,
  useBaselineOptions: boolean,
  signal: AbortSignal,
): Promise<Measurement> {
  let failure: Error | undefined;
  const onFailure = (error: Error): void => {
    failure = error;
  };
  const options = { env, format: TEST_FORMAT, languageCode: "en", callKeywords: KEYWORDS, useBaselineOptions };
  const connection = await STT_CONNECTORS[service]({ ...options, onUsage: () => {}, onFailure }, signal);
  const speech = Buffer.concat([createSilence(PREFIX_PADDING_MS), trimTrailingSilence(Buffer.concat(sample.audio))]);
  const audio = Buffer.concat([speech, createSilence(MAX_TRAILING_SILENCE_MS)]);
  const byteRate = getBytesPerMs(TEST_FORMAT);
  const speechEndMs = speech.length / byteRate;
  const startedAt = Date.now();
  let latest = { text: "", transcribedMs: 0 };
  let changedAtMs = 0;
  connection.startUtterance(KEYWORDS, (transcript) => {
    if (normalizeWords(transcript.text) !== normalizeWords(latest.text)) changedAtMs = Date.now() - startedAt;
    latest = transcript;
  });
  try {
    for (let sentMs = FRAME_MS; sentMs * byteRate <= audio.length; sentMs += FRAME_MS) {
      await new Promise((resolve) => setTimeout(resolve, Math.max(0, startedAt + sentMs - Date.now())));
      signal.throwIfAborted();
      if (failure) throw failure;
      connection.pushAudio(audio.subarray((sentMs - FRAME_MS) * byteRate, sentMs * byteRate));
      const silenceMs = sentMs - speechEndMs;
      if (silenceMs >= FLUSH_DELAY_MS && silenceMs < FLUSH_DELAY_MS + FRAME_MS) connection.flush();
      if (silenceMs >= MIN_TRAILING_SILENCE_MS && latest.transcribedMs >= speechEndMs + CATCH_UP_MARGIN_MS) {
        return { text: latest.text, wordDelayMs: Math.max(0, Math.round(changedAtMs - speechEndMs)) };
      }
    }
    throw new Error(
      `The STT transcript did not cover the end of the audio sample within ${MAX_TRAILING_SILENCE_MS} ms`,
    );
  } finally {
    connection.close();
  }
}

function createSilence(durationMs: number): Uint8Array {
  return encodeFromPcm(new Int16Array((durationMs * TEST_FORMAT.rate) / 1000), TEST_FORMAT.encoding);
}

function trimTrailingSilence(audio: Uint8Array): Uint8Array {
  const samples = decodeToPcm(audio, TEST_FORMAT.encoding);
  const endIndex = samples.findLastIndex((sample) => Math.abs(sample) >= MIN_SPEECH_AMPLITUDE) + 1;
  return encodeFromPcm(samples.subarray(0, endIndex), TEST_FORMAT.encoding);
}

function normalizeWords(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}
