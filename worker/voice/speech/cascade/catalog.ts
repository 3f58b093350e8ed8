import type { TTS_PROVIDERS } from "../settings.ts";

export type TtsProviderName = (typeof TTS_PROVIDERS)[number];

/** Languages that Flux supports, per service. OpenAI's streaming STT has no fixed list. */
export const STREAMING_STT_LANGUAGES: Record<"workers-ai" | "deepgram", string[]> = {
  "workers-ai": ["en"],
  deepgram: ["en", "de", "es", "fr", "hi", "it", "ja", "nl", "pt", "ru"],
};

/**
 * The default Aura speaker per language. Each speaker supports one language, so these replace a configured speaker that
 * does not match the call's.
 */
export const AURA_SPEAKERS: Record<"workers-ai" | "deepgram", Record<string, string>> = {
  "workers-ai": { en: "thalia", es: "celeste" },
  deepgram: { en: "thalia", de: "viktoria", es: "celeste", fr: "agathe", it: "livia", ja: "izanami", nl: "rhea" },
};

const AURA_VOICES = ["thalia", "andromeda", "helena", "apollo", "arcas", "aries", "celeste-es", "nestor-es"] as const;

/** Known TTS models and voices per service. The first of each is the default. Unlisted values are also accepted. */
export const TTS_CHOICES = {
  "workers-ai": { models: [], voices: AURA_VOICES },
  deepgram: { models: [], voices: AURA_VOICES },
  cartesia: { models: ["sonic-3.5", "sonic-3"], voices: ["e07c00bc-4134-4eae-9ea4-1a55fb45746b"] },
  elevenlabs: { models: ["eleven_flash_v2_5"], voices: ["Xb7hH8MSUJpSbSDYk0k2", "JBFqnCBsd6RMkjVDRZzb"] },
} as const satisfies Record<TtsProviderName, { models: readonly string[]; voices: readonly string[] }>;
