import type { Env } from "../../../env.ts";
import type { AudioFormat } from "../../audio/format.ts";
import { getLanguageCode } from "../../values/language.ts";
import { AURA_SPEAKERS, TTS_CHOICES, type TtsProviderName } from "./catalog.ts";
import { postToService, runOnWorkersAi } from "./services.ts";

export interface TtsOptions {
  env: Env;
  model?: string;
  voice?: string;
  language?: string;
  format: AudioFormat;
}

export interface TtsProvider {
  /** The name under which usage is reported. */
  model: string;
  /** Sends a TTS request for `text`. The response body streams raw audio in `TtsOptions.format`. */
  request(text: string, signal: AbortSignal): Promise<Response>;
}

/** Concurrent requests that each service's smallest plan allows. Workers AI limits only requests per minute. */
const TTS_CONCURRENCY_LIMITS: Record<TtsProviderName, number> = {
  "workers-ai": Number.POSITIVE_INFINITY,
  deepgram: 15,
  cartesia: 2,
  elevenlabs: 2,
};

/**
 * Returns the maximum number of preemptive replies for `service`. Each uses one concurrent TTS request, and one slot is
 * reserved for required lines.
 */
export function getMaxPreemptiveReplies(service: TtsProviderName): number {
  return TTS_CONCURRENCY_LIMITS[service] - 1;
}

/**
 * TTS provider factories. Each provider sends one streaming request per clause, which aligns text with audio and
 * supports concurrent replies and cancellation by abort. A factory throws if its service does not support the language.
 */
export const TTS_FACTORIES: Record<TtsProviderName, (options: TtsOptions) => TtsProvider> = {
  "workers-ai"(options) {
    const { speaker, code } = selectAuraSpeaker("workers-ai", options);
    const model = `@cf/deepgram/aura-2-${code}`;
    const inputs = { speaker, ...toAuraFormat(options.format) };
    return {
      model: `workers-ai/${model}`,
      request: (text, signal) => runOnWorkersAi(options.env, model, { text, ...inputs }, signal),
    };
  },

  deepgram(options) {
    const { speaker, code } = selectAuraSpeaker("deepgram", options);
    const format = toAuraFormat(options.format);
    const query = { model: `aura-2-${speaker}-${code}`, ...format, sample_rate: String(format.sample_rate) };
    return {
      model: "deepgram/aura-2",
      request: (text, signal) =>
        postToService(options.env, "deepgram", { path: "/v1/speak", query, body: { text } }, signal),
    };
  },

  cartesia({ env, model, voice, language, format }) {
    const { models, voices } = TTS_CHOICES.cartesia;
    const encoding = format.encoding === "pcm16" ? "pcm_s16le" : `pcm_${format.encoding}`;
    const fields = {
      model_id: model || models[0],
      voice: voice || voices[0],
      language: getLanguageCode(language),
      output_format: { container: "raw", encoding, sample_rate: format.rate },
    };
    return {
      model: `cartesia/${fields.model_id}`,
      request: (transcript, signal) =>
        postToService(env, "cartesia", { path: "/tts/bytes", body: { ...fields, transcript } }, signal),
    };
  },

  elevenlabs({ env, model, voice, language, format }) {
    const { models, voices } = TTS_CHOICES.elevenlabs;
    const path = `/v1/text-to-speech/${encodeURIComponent(voice || voices[0])}/stream`;
    const query = { output_format: `${{ mulaw: "ulaw", alaw: "alaw", pcm16: "pcm" }[format.encoding]}_${format.rate}` };
    const model_id = model || models[0];
    // That model rejects `language_code`, and detects the language from the text.
    const language_code = model_id.includes("multilingual_v2") ? undefined : getLanguageCode(language);
    return {
      model: `elevenlabs/${model_id}`,
      request: (text, signal) =>
        postToService(env, "elevenlabs", { path, query, body: { text, model_id, language_code } }, signal),
    };
  },
};

/**
 * Resolves an Aura speaker from a voice such as `thalia`, `celeste-es` or `aura-2-celeste-es`. A voice without a
 * language suffix is English.
 */
function selectAuraSpeaker(
  service: "workers-ai" | "deepgram",
  options: TtsOptions,
): { speaker?: string; code: string } {
  const speakers = AURA_SPEAKERS[service];
  const code = requireLanguage(options.language, Object.keys(speakers), "Aura", "Choose Cartesia or ElevenLabs.");
  const [requestedSpeaker, speakerLanguage = "en"] = (options.voice ?? "")
    .trim()
    .toLowerCase()
    .replace("aura-2-", "")
    .split("-");
  return { speaker: requestedSpeaker && speakerLanguage === code ? requestedSpeaker : speakers[code], code };
}

function toAuraFormat({ encoding, rate }: AudioFormat): { encoding: string; sample_rate: number; container: string } {
  return { encoding: encoding === "pcm16" ? "linear16" : encoding, sample_rate: rate, container: "none" };
}

/** Returns the code of `language`. Throws if it is not among the `supportedCodes` of `model`. */
function requireLanguage(language: string | undefined, supportedCodes: string[], model: string, hint: string): string {
  const code = getLanguageCode(language);
  if (code && supportedCodes.includes(code)) return code;
  throw new Error(`${model} does not support language "${language}"; supported: ${supportedCodes.join(", ")}. ${hint}`);
}
