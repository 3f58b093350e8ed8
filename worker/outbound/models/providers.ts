export const MODEL_PROVIDERS = ["openai", "anthropic", "google", "openrouter", "workers-ai", "custom"] as const;

export type ModelProvider = (typeof MODEL_PROVIDERS)[number];

type KeyEnvVar = `${"OPENAI" | "ANTHROPIC" | "GOOGLE" | "OPENROUTER" | "WORKERS_AI"}_API_KEY` | "CUSTOM_MODEL_KEY";
type UrlEnvVar = `${"OPENAI" | "ANTHROPIC" | "GOOGLE" | "OPENROUTER" | "WORKERS_AI"}_BASE_URL` | "CUSTOM_MODEL_URL";

interface ProviderDefinition {
  displayName: string;
  keyEnvVar: KeyEnvVar;
  urlEnvVar: UrlEnvVar;
  defaultUrl?: string;
  /** The path of the Chat Completions API, if the provider's native API is different. */
  compatiblePath?: string;
}

export const PROVIDERS: Record<ModelProvider, ProviderDefinition> = {
  openai: {
    displayName: "OpenAI",
    keyEnvVar: "OPENAI_API_KEY",
    urlEnvVar: "OPENAI_BASE_URL",
    defaultUrl: "https://api.openai.com/v1",
  },
  anthropic: {
    displayName: "Anthropic",
    keyEnvVar: "ANTHROPIC_API_KEY",
    urlEnvVar: "ANTHROPIC_BASE_URL",
    defaultUrl: "https://api.anthropic.com",
    compatiblePath: "/v1",
  },
  google: {
    displayName: "Google",
    keyEnvVar: "GOOGLE_API_KEY",
    urlEnvVar: "GOOGLE_BASE_URL",
    defaultUrl: "https://generativelanguage.googleapis.com",
    compatiblePath: "/v1beta/openai",
  },
  openrouter: {
    displayName: "OpenRouter",
    keyEnvVar: "OPENROUTER_API_KEY",
    urlEnvVar: "OPENROUTER_BASE_URL",
    defaultUrl: "https://openrouter.ai/api/v1",
  },
  "workers-ai": { displayName: "Workers AI", keyEnvVar: "WORKERS_AI_API_KEY", urlEnvVar: "WORKERS_AI_BASE_URL" },
  custom: { displayName: "Custom server", keyEnvVar: "CUSTOM_MODEL_KEY", urlEnvVar: "CUSTOM_MODEL_URL" },
};

export type ModelEnv = { [Name in KeyEnvVar | UrlEnvVar]?: string } & { AI?: unknown };

export interface ModelEndpoint {
  provider: ModelProvider;
  name: string;
  /** The API base URL. Undefined if Workers AI is called through its binding. */
  baseUrl: string | undefined;
  key: string | undefined;
}

/** Parses `provider/name`. `name` may contain slashes, as in `openrouter/meta/llama`. */
export function splitModel(model: string): { provider: ModelProvider; name: string } | undefined {
  const [first, ...rest] = model.trim().split("/");
  const provider = MODEL_PROVIDERS.find((candidate) => candidate === first);
  const name = rest.join("/");
  return provider && name ? { provider, name } : undefined;
}

/** Returns the name of a required environment variable of `provider` that is unset, if any. */
export function findMissingProviderEnvVar(env: ModelEnv, provider: ModelProvider): string | undefined {
  if (provider === "workers-ai" && usesWorkersAiBinding(env)) return undefined;
  const { keyEnvVar, urlEnvVar } = PROVIDERS[provider];
  if (!getProviderBaseUrl(env, provider)) return urlEnvVar;
  return provider === "custom" || env[keyEnvVar] ? undefined : keyEnvVar;
}

/** Returns the name of an environment variable that `model` (`provider/name`) requires and that is unset, if any. */
export function findMissingModelEnvVar(env: ModelEnv, model: string): string | undefined {
  const parts = splitModel(model);
  return parts
    ? findMissingProviderEnvVar(env, parts.provider)
    : `a model named as provider/name in place of "${model}"`;
}

/** Whether Workers AI requests use the `AI` binding. `WORKERS_AI_BASE_URL` takes precedence over the binding. */
export function usesWorkersAiBinding(env: ModelEnv): boolean {
  return Boolean(env.AI) && !env.WORKERS_AI_BASE_URL;
}

/** Returns the base URL of `provider`, without a trailing slash. */
export function getProviderBaseUrl(env: ModelEnv, provider: ModelProvider): string | undefined {
  const { urlEnvVar, defaultUrl } = PROVIDERS[provider];
  return (env[urlEnvVar] || defaultUrl)?.replace(/\/+$/, "");
}

/**
 * Resolves `model` to its endpoint. Throws if `model` is not `provider/name` or a required environment variable is
 * unset.
 */
export function resolveModelEndpoint(env: ModelEnv, model: string): ModelEndpoint {
  const parts = splitModel(model);
  if (!parts)
    throw new Error(
      `Model "${model}" must have the format provider/name. The providers are ${MODEL_PROVIDERS.join(", ")}.`,
    );
  const missingEnvVar = findMissingProviderEnvVar(env, parts.provider);
  if (missingEnvVar) throw new Error(`Model ${model} requires the environment variable ${missingEnvVar}.`);
  const key = env[PROVIDERS[parts.provider].keyEnvVar] || undefined;
  return { ...parts, baseUrl: getProviderBaseUrl(env, parts.provider), key };
}
