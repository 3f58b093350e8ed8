import type { LanguageModel } from "ai";
import type { Env } from "../../env.ts";
import { createWorkersAiChatFetch } from "../workers-ai.ts";
import { type ModelEndpoint, PROVIDERS } from "./providers.ts";

export type ProviderModel = Extract<LanguageModel, { specificationVersion: "v4" }>;

/** Creates a model on its provider's native API, importing only that provider's SDK. */
export async function createLanguageModel(
  env: Env,
  endpoint: ModelEndpoint,
  isLowLatency: boolean,
): Promise<ProviderModel> {
  const { provider, name, baseUrl = "", key: apiKey } = endpoint;
  switch (provider) {
    case "openai": {
      // Uses the Responses API, because the newest models support tool calls with reasoning only on that API.
      const { createOpenAI } = await import("@ai-sdk/openai");
      const openai = createOpenAI({ apiKey, baseURL: baseUrl });
      return isLowLatency ? openai.chat(name) : openai.responses(name);
    }
    case "anthropic": {
      const { createAnthropic } = await import("@ai-sdk/anthropic");
      return createAnthropic({ apiKey, baseURL: appendApiVersion(baseUrl, "v1") })(name);
    }
    case "google": {
      const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
      return createGoogleGenerativeAI({ apiKey, baseURL: appendApiVersion(baseUrl, "v1beta") })(name);
    }
    default:
      return createChatCompletionsModel(env, endpoint, provider === "openrouter" ? provider : undefined);
  }
}

/** Appends `version` unless present: the vendors' SDKs use unversioned base URLs, but gateway URLs often have one. */
function appendApiVersion(baseUrl: string, version: string): string {
  return /\/v\d\w*$/.test(baseUrl) ? baseUrl : `${baseUrl}/${version}`;
}

/** Creates a model on the Chat Completions API, which every provider has. It reads `providerOptions[optionsKey]`. */
export async function createChatCompletionsModel(
  env: Env,
  { provider, name, baseUrl = "https://workers-ai.binding", key }: ModelEndpoint,
  optionsKey = "custom",
): Promise<ProviderModel> {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const { compatiblePath } = PROVIDERS[provider];
  return createOpenAICompatible({
    name: optionsKey,
    baseURL: compatiblePath ? baseUrl.replace(/\/v1(beta)?$/, "") + compatiblePath : baseUrl,
    apiKey: key,
    fetch: provider === "workers-ai" ? createWorkersAiChatFetch(env) : undefined,
    includeUsage: true,
    supportsStructuredOutputs: true,
    supportedUrls: () => ({ "image/*": [/^https:/] }),
  }).chatModel(name);
}
