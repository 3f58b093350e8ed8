import type { JsonObject } from "../../graph/json.ts";
import { isLegacyWorkersAiModel } from "../workers-ai.ts";
import type { ModelEndpoint, ModelProvider } from "./providers.ts";

interface ModelOptions {
  thinkingTokens?: number;
  cacheKey?: string;
  /** Whether the request forces a tool call. */
  isToolRequired: boolean;
}

const ANTHROPIC_MIN_THINKING_TOKENS = 1024;

/**
 * Matches the OpenAI models that have reasoning enabled by default. Earlier models reject `reasoning_effort` or its
 * value `none`.
 */
const REASONS_BY_DEFAULT = /^gpt-(5\.\d|[6-9])/;

/** Returns the Chat Completions fields that disable reasoning. Workers AI has no reasoning effort `none`. */
export function getReasoningOverrides({ provider, name }: ModelEndpoint): JsonObject {
  if (provider === "openai" && REASONS_BY_DEFAULT.test(name)) return { reasoningEffort: "none" };
  if (provider !== "workers-ai" || isLegacyWorkersAiModel(name)) return {};
  return { chat_template_kwargs: { enable_thinking: false } };
}

/** Converts the reasoning and prompt caching `options` to the AI SDK's `providerOptions` for `provider`. */
export function buildProviderOptions(provider: ModelProvider, options: ModelOptions): Record<string, JsonObject> {
  const { thinkingTokens: tokens, cacheKey } = options;
  const hasThinkingBudget = tokens !== undefined;
  const cacheControl = { type: "ephemeral" };
  switch (provider) {
    case "openai":
      return {
        openai: {
          store: false,
          strictJsonSchema: false,
          ...(hasThinkingBudget && { reasoningEffort: toReasoningEffort(tokens) }),
          ...(cacheKey && { promptCacheKey: cacheKey }),
        },
      };
    case "anthropic": {
      // Anthropic rejects a thinking budget combined with a forced tool call.
      const budgetTokens = Math.max(tokens ?? 0, ANTHROPIC_MIN_THINKING_TOKENS);
      const thinking: JsonObject =
        tokens && !options.isToolRequired ? { type: "enabled", budgetTokens } : { type: "disabled" };
      return { anthropic: { ...(hasThinkingBudget && { thinking }), ...(cacheKey && { cacheControl }) } };
    }
    case "google":
      // Gemini caches a repeated prefix implicitly.
      return { google: { ...(hasThinkingBudget && { thinkingConfig: { thinkingBudget: tokens } }) } };
    case "openrouter": {
      const reasoning: JsonObject = tokens ? { max_tokens: tokens } : { enabled: false };
      return {
        openrouter: {
          strictJsonSchema: false,
          ...(hasThinkingBudget && { reasoning }),
          ...(cacheKey && { cache_control: cacheControl }),
        },
      };
    }
    default:
      return {
        custom: { strictJsonSchema: false, ...(hasThinkingBudget && { reasoningEffort: toReasoningEffort(tokens) }) },
      };
  }
}

/** Maps a token budget to an effort level, for providers that accept no token budget. */
function toReasoningEffort(tokens: number): string {
  if (tokens === 0) return "none";
  if (tokens <= 2048) return "low";
  return tokens <= 8192 ? "medium" : "high";
}
