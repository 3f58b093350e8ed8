import type { Issue } from "../../graph/issue.ts";
import { AURA_SPEAKERS, STREAMING_STT_LANGUAGES } from "../speech/cascade/catalog.ts";
import { DEFAULT_SPEECH, type ProviderConfig, STT_PROVIDER_NAMES, type SttProviderName } from "../speech/settings.ts";
import { getLanguageCode } from "../values/language.ts";

/**
 * Warns if `language` is unsupported by the streaming STT, which increases reply latency, or by the TTS, which fails
 * the call.
 */
export function validateLanguage(language: string | undefined, speech: ProviderConfig | undefined): Issue[] {
  if (!speech || !language) return [];
  return [getSttWarning(language, speech), getTtsWarning(language, speech)].flatMap((message) =>
    message ? [{ code: "unsupported-language", severity: "warning", message }] : [],
  );
}

function getSttWarning(language: string, speech: ProviderConfig): string | undefined {
  const service = speech.recogniser ?? getWidestAutomaticStt(speech);
  if (service === "openai" || service === "none") return undefined;
  const supportedCodes = STREAMING_STT_LANGUAGES[service];
  // A template cannot be evaluated here, so require only that more than one language is supported.
  const isSupported = isTemplate(language) ? supportedCodes.length > 1 : hasLanguage(supportedCodes, language);
  if (isSupported) return undefined;
  const alternatives = service === "workers-ai" ? "Deepgram or OpenAI" : "OpenAI";
  return `${STT_PROVIDER_NAMES[service]} has streaming speech-to-text only for ${supportedCodes.join(", ")}, and the language is "${language}". Other languages use batch transcription, so replies are slower. Choose ${alternatives} for speech-to-text.`;
}

/** Returns the STT service with the most languages among those that automatic selection can use with `provider`. */
function getWidestAutomaticStt({ provider, synthesiser, textModel }: ProviderConfig): SttProviderName {
  if (provider === "openai" || textModel?.startsWith("openai/")) return "openai";
  return provider === "cascade" && synthesiser === "deepgram" ? "deepgram" : "workers-ai";
}

function getTtsWarning(language: string, speech: ProviderConfig): string | undefined {
  const { provider, synthesiser: tts = DEFAULT_SPEECH.synthesiser } = speech;
  if (provider !== "cascade" || (tts !== "workers-ai" && tts !== "deepgram")) return undefined;
  if (isTemplate(language) || hasLanguage(Object.keys(AURA_SPEAKERS[tts]), language)) return undefined;
  return `Aura has no voice for the language "${language}". Choose Cartesia or ElevenLabs for text-to-speech.`;
}

function isTemplate(language: string): boolean {
  return /\{[{%]/.test(language);
}

function hasLanguage(supportedCodes: string[], language: string): boolean {
  return supportedCodes.includes(getLanguageCode(language) ?? "");
}
