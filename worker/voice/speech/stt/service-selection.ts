import type { Env } from "../../../env.ts";
import { splitModel } from "../../../outbound/models/providers.ts";
import { STREAMING_STT_LANGUAGES } from "../cascade/catalog.ts";
import { findMissingServiceEnvVar } from "../cascade/services.ts";
import { type ProviderConfig, STT_PROVIDERS, type SttProviderName } from "../settings.ts";

/**
 * Returns the services allowed to receive a call's audio, in order of preference, including unconfigured ones. An API
 * key configured for other workflows does not make its vendor eligible.
 */
export function listEligibleSttServices(primary: ProviderConfig, fallback?: ProviderConfig): SttProviderName[] {
  if (primary.recogniser === "none") return [];
  const configs = fallback ? [primary, fallback] : [primary];
  if (primary.recogniser) {
    return [
      ...new Set(
        configs.flatMap(({ recogniser: sttService }) => (sttService && sttService !== "none" ? sttService : [])),
      ),
    ];
  }
  // Workers AI runs in the account that already hosts the call.
  return STT_PROVIDERS.filter(
    (service) => service === "workers-ai" || configs.some((config) => usesVendor(config, service)),
  );
}

/**
 * Returns the initial streaming STT service for an English call. An explicitly selected service is returned even if it
 * is not configured.
 */
export function selectStreamingSttService(
  env: Env,
  primary: ProviderConfig,
  fallback?: ProviderConfig,
): SttProviderName | undefined {
  const services = listEligibleSttServices(primary, fallback);
  return primary.recogniser ? services[0] : services.find((service) => !findMissingSttEnvVar(env, service));
}

/** Returns the batch STT service that a cascade uses when no streaming transcript is available. */
export function selectBatchSttService(env: Env, config: ProviderConfig): SttProviderName {
  const sttService = config.recogniser === "none" ? undefined : config.recogniser;
  return selectStreamingSttService(env, { ...config, recogniser: sttService }) ?? "workers-ai";
}

export function findMissingSttEnvVar(env: Env, service: SttProviderName): string | undefined {
  if (service !== "openai") return findMissingServiceEnvVar(env, service);
  return env.OPENAI_API_KEY ? undefined : "OPENAI_API_KEY";
}

export function canStreamLanguage(service: SttProviderName, languageCode: string | undefined): boolean {
  return service === "openai" || STREAMING_STT_LANGUAGES[service].includes(languageCode ?? "");
}

function usesVendor(
  { provider, recogniser: sttService, synthesiser: ttsService, textModel }: ProviderConfig,
  vendor: string,
): boolean {
  const ttsVendor = provider === "cascade" ? ttsService : provider;
  return [ttsVendor, sttService, splitModel(textModel ?? "")?.provider].some((name) => name === vendor);
}
