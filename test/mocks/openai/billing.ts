import { hash } from "node:crypto";
import type { RealtimeResponseUsage } from "openai/resources/realtime/realtime";

const CHARACTERS_PER_TOKEN = 4;
const CACHE_BLOCK_TOKENS = 64;
export const AUDIO_MS_PER_TOKEN = { user: 100, assistant: 50 };
export const TRANSCRIPTION_DOLLARS_PER_MINUTE = 0.0045;

/** Dollars per million tokens: input, cached input and output. */
const PRICES: Record<string, { text: number[]; audio: number[] }> = {
  "gpt-realtime-2.1": { text: [4, 0.4, 24], audio: [32, 0.4, 64] },
  "gpt-realtime-2.1-mini": { text: [0.6, 0.06, 2.4], audio: [10, 0.3, 20] },
  "gpt-realtime-1.5": { text: [4, 0.4, 16], audio: [32, 0.4, 64] },
  "gpt-6-luna": { text: [0.1, 0.01, 0.5], audio: [0, 0, 0] },
};

export interface TokenCounts {
  text: number;
  audio: number;
}

/** A span of a prompt. `content` is its cache key. */
export interface Segment extends TokenCounts {
  content: string;
}

export function countTextTokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

/** Splits `text` into fixed-size blocks, so that strings with a common prefix share segments. */
export function splitTextSegments(text: string): Segment[] {
  const blocks = text.match(new RegExp(`.{1,${CACHE_BLOCK_TOKENS * CHARACTERS_PER_TOKEN}}`, "gs")) ?? [];
  return blocks.map((content) => ({ content, text: countTextTokens(content), audio: 0 }));
}

/** Caches prompt prefixes per account. Only a contiguous prefix counts as cached. */
export class PrefixCache {
  readonly #prefixes = new Set<string>();

  /**
   * Looks up the cached prefix of `segments`. Call `storePrefixes` after the prompt is processed, because concurrent
   * responses do not share cache entries.
   */
  read(account: string, segments: Segment[], minTokenCount = CACHE_BLOCK_TOKENS) {
    const input = { text: 0, audio: 0 };
    let cached = { ...input };
    let prefix = account;
    const prefixes = segments.map((segment) => {
      prefix = hash("sha1", prefix + segment.content);
      input.text += segment.text;
      input.audio += segment.audio;
      if (this.#prefixes.has(prefix) && input.text + input.audio >= minTokenCount) cached = { ...input };
      return prefix;
    });
    const storePrefixes = () => {
      for (const prefixHash of prefixes) this.#prefixes.add(prefixHash);
    };
    return { input, cached, storePrefixes };
  }
}

export function buildUsage(input: TokenCounts, cached: TokenCounts, output: TokenCounts): RealtimeResponseUsage {
  const sum = ({ text, audio }: TokenCounts) => text + audio;
  const toTokenDetails = ({ text, audio }: TokenCounts) => ({ text_tokens: text, audio_tokens: audio });
  return {
    total_tokens: sum(input) + sum(output),
    input_tokens: sum(input),
    output_tokens: sum(output),
    input_token_details: {
      ...toTokenDetails(input),
      cached_tokens: sum(cached),
      cached_tokens_details: toTokenDetails(cached),
    },
    output_token_details: toTokenDetails(output),
  };
}

export function calculateCostDollars(model: string, usage: RealtimeResponseUsage): number {
  const prices = PRICES[model];
  if (!prices) throw new Error(`PRICES has no entry for model ${model}`);
  const [text, audio] = (["text", "audio"] as const).map((kind) => {
    const field = `${kind}_tokens` as const;
    const cached = usage.input_token_details?.cached_tokens_details?.[field] ?? 0;
    const uncached = (usage.input_token_details?.[field] ?? 0) - cached;
    const tokens = [uncached, cached, usage.output_token_details?.[field] ?? 0];
    return tokens.reduce((sum, count, index) => sum + count * prices[kind][index]!, 0);
  });
  return (text! + audio!) / 1e6;
}
