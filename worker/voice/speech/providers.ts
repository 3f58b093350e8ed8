import type { Env } from "../../env.ts";
import { findMissingProviderEnvVar } from "../../outbound/models/providers.ts";
import { createCascadeProvider } from "./cascade/provider.ts";
import { createGeminiProvider } from "./gemini/provider.ts";
import { createOpenAiProvider } from "./openai/provider.ts";
import type { ProviderConfig, SpeechSettings } from "./settings.ts";
import type { ProviderFactory, SpeechProvider } from "./types.ts";

const FACTORIES: Record<ProviderConfig["provider"], ProviderFactory> = {
  openai: createOpenAiProvider,
  gemini: createGeminiProvider,
  cascade: createCascadeProvider,
};

/**
 * If `settings.provider` is unset, selects the first configured provider of OpenAI, the Workers AI cascade and Gemini.
 */
export function resolvePrimaryProvider(env: Env, settings: SpeechSettings): ProviderConfig {
  if (settings.provider) return { ...settings, provider: settings.provider };
  const alternativeProvider = findMissingProviderEnvVar(env, "workers-ai") ? env.GOOGLE_API_KEY && "gemini" : "cascade";
  if (env.OPENAI_API_KEY || !alternativeProvider) return { ...settings, provider: "openai" };
  // A `model` or `voice` without a `provider` refers to OpenAI, so it is dropped.
  return { ...settings, provider: alternativeProvider, model: undefined, voice: undefined };
}

export function createProvider(env: Env, config: ProviderConfig): SpeechProvider {
  return FACTORIES[config.provider](env, config);
}

/** A workflow's speech providers, in the order in which they are tried. */
export function createProviderChain(env: Env, settings: SpeechSettings): [SpeechProvider, ...SpeechProvider[]] {
  const primary = createProvider(env, resolvePrimaryProvider(env, settings));
  return settings.fallback ? [primary, createProvider(env, settings.fallback)] : [primary];
}
