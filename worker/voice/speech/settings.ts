import { z } from "zod";

export const SPEECH_PROVIDERS = ["openai", "gemini", "cascade"] as const;
/** STT providers, in order of automatic selection. */
export const STT_PROVIDERS = ["workers-ai", "deepgram", "openai"] as const;
export const TTS_PROVIDERS = ["workers-ai", "deepgram", "cartesia", "elevenlabs"] as const;

export const SPEECH_PROVIDER_NAMES: Record<ProviderConfig["provider"], string> = {
  openai: "OpenAI Realtime",
  gemini: "Gemini Live",
  cascade: "Cascade",
};

export type SttProviderName = (typeof STT_PROVIDERS)[number];

export const STT_PROVIDER_NAMES: Record<SttProviderName, string> = {
  "workers-ai": "Workers AI",
  deepgram: "Deepgram",
  openai: "OpenAI",
};

export const GEMINI_DEFAULTS = {
  model: "gemini-3.8-live",
  voice: "Kore",
  /** Used for transcription and as the Director's classifier. Its reasoning is off by default. */
  textModel: "google/gemini-3.5-flash-lite",
} as const;

/** Inclusive bounds of the numeric settings. */
export const SPEECH_BOUNDS = {
  guesses: { min: 0, max: 4 },
  patienceMs: { min: 200, max: 3000 },
  maxEndpointingDelayMs: { min: 500, max: 10_000 },
} as const;

export const KEYWORD_LIMITS = { maxCount: 100, maxLength: 50 } as const;

function createBoundedInt({ min, max }: { min: number; max: number }): z.ZodInt {
  return z.int().min(min).max(max);
}

const providerConfigSchema = z.strictObject({
  provider: z.enum(SPEECH_PROVIDERS),
  /** The speech model. In a cascade, the TTS model. */
  model: z.string().optional(),
  voice: z.string().optional(),
  /**
   * LLM ID in `provider/name` format. Generates replies for a cascade and for calls with no audio, and is the default
   * Director model.
   */
  textModel: z.string().optional(),
  /**
   * The streaming STT service, usable with any provider. If unset, it is selected automatically; "none" uses only batch
   * transcription.
   */
  recogniser: z.enum([...STT_PROVIDERS, "none"]).optional(),
  /** A cascade's TTS. */
  synthesiser: z.enum(TTS_PROVIDERS).optional(),
});

export const speechSettingsSchema = providerConfigSchema
  .partial({ provider: true })
  .extend({
    /** The failover provider, used after two consecutive failures of the primary provider. */
    fallback: providerConfigSchema.optional(),
    /** Number of preemptive replies generated during the Director's decision. */
    guesses: createBoundedInt(SPEECH_BOUNDS.guesses).optional(),
    /** Minimum end-of-turn timeout. If unset, it depends on the expected answer. */
    patienceMs: createBoundedInt(SPEECH_BOUNDS.patienceMs).optional(),
    /** Endpointing delay for a turn with an incomplete answer. */
    maxEndpointingDelayMs: createBoundedInt(SPEECH_BOUNDS.maxEndpointingDelayMs).optional(),
    /** Terms that the STT should favor, most important first. */
    keywords: z.array(z.string().min(1).max(KEYWORD_LIMITS.maxLength)).max(KEYWORD_LIMITS.maxCount).optional(),
  })
  .meta({ id: "Speech" });

export type SpeechSettings = z.infer<typeof speechSettingsSchema>;
/** The configuration of one speech provider. */
export type ProviderConfig = z.infer<typeof providerConfigSchema>;

/** Default speech settings. `model` and `voice` apply only to OpenAI. */
export const DEFAULT_SPEECH = {
  provider: "openai",
  model: "gpt-realtime-2.1",
  voice: "marin",
  synthesiser: "workers-ai",
  guesses: 3,
  maxEndpointingDelayMs: 3000,
} as const;

/** Default LLM per speech provider. Each uses the same credentials as that provider. */
export const DEFAULT_TEXT_MODELS: Record<ProviderConfig["provider"], string> = {
  openai: "openai/gpt-6-luna",
  gemini: GEMINI_DEFAULTS.textModel,
  cascade: "workers-ai/@cf/google/gemma-4-26b-a4b-it",
};

export function getTextModel({ provider, textModel }: ProviderConfig): string {
  return textModel || DEFAULT_TEXT_MODELS[provider];
}
