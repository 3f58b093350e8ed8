import { createQuotaError, RateLimitError } from "../../../outbound/provider-error.ts";

const MS_PER_UNIT: Record<string, number> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000 };

/** Returns a typed error if a Realtime error is a rate limit or an exhausted quota. */
export function createLimitError(error: { code?: string | null; type?: string; message?: string }): Error | undefined {
  if (error.code !== "rate_limit_exceeded") return createQuotaError("OpenAI", error.code ?? error.type);
  return new RateLimitError("OpenAI returned error rate_limit_exceeded", parseRetryAfterMs(error.message ?? ""));
}

/** Parses the retry delay from `message`, as in "try again in 1m26.4s". WebSocket events have no Retry-After header. */
function parseRetryAfterMs(message: string): number | undefined {
  const duration = message.match(/try again in (\S+)/i)?.[1] ?? "";
  const terms = [...duration.matchAll(/(\d+(?:\.\d+)?)(ms|s|m|h)/g)];
  if (terms.length === 0) return undefined;
  return terms.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (MS_PER_UNIT[unit] ?? 0), 0);
}
