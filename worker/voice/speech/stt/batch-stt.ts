import { Buffer } from "node:buffer";
import type { Env } from "../../../env.ts";
import { readProviderError } from "../../../outbound/provider-error.ts";
import { createConverter } from "../../audio/converter.ts";
import { getBytesPerMs } from "../../audio/format.ts";
import { buildWaveHeader } from "../../recording/wave-header.ts";
import { getLanguageCode } from "../../values/language.ts";
import { runOnWorkersAi, SERVICES } from "../cascade/services.ts";
import { buildOpenAiUrl } from "../openai/realtime-socket.ts";
import { OPENAI_BATCH_MODEL } from "../openai/transcripts.ts";
import type { SttProviderName } from "../settings.ts";
import { NO_TOKENS, type SpeechOptions, type Utterance } from "../types.ts";
import { limitKeywords } from "./keywords.ts";

const WHISPER_MODEL = "@cf/openai/whisper-large-v3-turbo";
/** Maximum prompt size. Whisper uses only the last 224 tokens of its prompt. */
const MAX_WHISPER_PROMPT_BYTES = 440;

interface BatchRequest {
  wav: Buffer<ArrayBuffer>;
  languageCode: string | undefined;
  keywords: string[];
}

/** The union of the three services' response bodies. */
interface BatchResponse {
  text?: unknown;
  /** Response envelope of the Workers AI REST API, which wraps the binding's return value. */
  result?: { text?: unknown };
  results?: { channels?: { alternatives?: { transcript?: unknown }[] }[] };
}

interface BatchService {
  /** Model ID in `provider/name` format. */
  model: string;
  sendRequest(env: Env, request: BatchRequest, signal: AbortSignal): Promise<Response>;
}

const BATCH_SERVICES: Record<SttProviderName, BatchService> = {
  "workers-ai": { model: `workers-ai/${WHISPER_MODEL}`, sendRequest: requestWhisper },
  deepgram: { model: "deepgram/nova-3", sendRequest: requestNova },
  openai: { model: `openai/${OPENAI_BATCH_MODEL}`, sendRequest: requestOpenAi },
};

/** Transcribes a whole utterance in one HTTP request. */
export class BatchStt {
  readonly #service: BatchService;
  readonly #options: Pick<SpeechOptions, "env" | "format" | "language" | "onUsage">;
  #canSendKeywords = true;

  constructor(service: SttProviderName, options: Pick<SpeechOptions, "env" | "format" | "language" | "onUsage">) {
    this.#service = BATCH_SERVICES[service];
    this.#options = options;
  }

  async transcribe(utterance: Utterance, signal: AbortSignal): Promise<string> {
    const { format, language, onUsage } = this.#options;
    const { model } = this.#service;
    const audio = Buffer.concat(utterance.audio);
    if (!audio.length) return "";
    const pcm = createConverter(format, { encoding: "pcm16", rate: format.rate })(audio);
    const wav = Buffer.concat([buildWaveHeader(format.rate, 1, pcm.length), pcm]);
    const keywords = this.#canSendKeywords ? limitKeywords(utterance.keywords) : [];
    const response = await this.#fetchResponse({ wav, languageCode: getLanguageCode(language()), keywords }, signal);
    onUsage({ model, ...NO_TOKENS, seconds: Math.round(audio.length / getBytesPerMs(format)) / 1000 });
    // Discard the parse error, whose message would include the transcript.
    const body = await response.json<BatchResponse | null>().catch(() => null);
    signal.throwIfAborted();
    const text = body?.text ?? body?.result?.text ?? body?.results?.channels?.[0]?.alternatives?.[0]?.transcript;
    if (typeof text !== "string") throw new Error(`The response of ${model} has no transcript`);
    return text.trim();
  }

  async #fetchResponse(request: BatchRequest, signal: AbortSignal): Promise<Response> {
    const response = await this.#service.sendRequest(this.#options.env, request, signal);
    if (response.ok) return response;
    const error = await readProviderError(this.#service.model, response);
    if (response.status === 400 && request.keywords.length) {
      const retryResponse = await this.#fetchResponse({ ...request, keywords: [] }, signal);
      this.#canSendKeywords = false;
      return retryResponse;
    }
    throw error;
  }
}

function requestWhisper(env: Env, request: BatchRequest, signal: AbortSignal): Promise<Response> {
  const inputs = {
    audio: request.wav.toString("base64"),
    language: request.languageCode,
    initial_prompt: limitKeywords(request.keywords, MAX_WHISPER_PROMPT_BYTES).join(", ") || undefined,
    // Both options reduce Whisper's hallucinations on noise and silence.
    vad_filter: true,
    condition_on_previous_text: false,
  };
  return runOnWorkersAi(env, WHISPER_MODEL, inputs, signal);
}

function requestNova(env: Env, { wav, languageCode, keywords }: BatchRequest, signal: AbortSignal): Promise<Response> {
  const query = new URLSearchParams({ model: "nova-3", punctuate: "true" });
  if (languageCode) query.set("language", languageCode);
  else query.set("detect_language", "true");
  // Endpointing needs "um" and "uh", which Deepgram removes by default. The option exists only for English.
  if (languageCode === "en") query.set("filler_words", "true");
  for (const keyword of keywords) query.append("keyterm", keyword);
  const origin = (env.DEEPGRAM_BASE_URL || SERVICES.deepgram.origin).replace(/(\/v\d)?\/*$/, "");
  const headers = { Authorization: `Token ${env.DEEPGRAM_API_KEY}`, "Content-Type": "audio/wav" };
  return fetch(`${origin}/v1/listen?${query}`, { method: "POST", headers, body: wav, signal });
}

function requestOpenAi(env: Env, request: BatchRequest, signal: AbortSignal): Promise<Response> {
  const body = new FormData();
  body.set("model", OPENAI_BATCH_MODEL);
  body.set("file", new Blob([request.wav], { type: "audio/wav" }), "utterance.wav");
  if (request.languageCode?.length === 2) body.append("languages[]", request.languageCode);
  for (const keyword of request.keywords) body.append("keywords[]", keyword);
  const headers = { Authorization: `Bearer ${env.OPENAI_API_KEY}` };
  return fetch(buildOpenAiUrl(env, "/audio/transcriptions"), { method: "POST", headers, body, signal });
}
