import { type RetryOptions, runWithRetry } from "../primitives/retry.ts";
import { RateLimitError } from "./provider-error.ts";

/** The maximum retry duration of one request, from its first rate limit error. No audio plays during the retries. */
export const RATE_LIMIT_TIMEOUT_MS = 2_000;
/** Nominal retry delays. Their sum exceeds `RATE_LIMIT_TIMEOUT_MS` even with maximum jitter. */
const RETRY_DELAYS_MS = [200, 400, 800, 1600, 3200];

export interface RateLimitRetryOptions {
  signal: AbortSignal;
  /** Called for each rate limit, before the delay. Aborting `signal` here prevents the retry. */
  onRateLimit?(error: RateLimitError): void;
}

/** True for a `RateLimitError`, and for the error that `retryOnRateLimit` throws when its retries fail. */
export function isCausedByRateLimit(error: unknown): boolean {
  return error instanceof RateLimitError || (error instanceof Error && error.cause instanceof RateLimitError);
}

/** Returns the options with which `runWithRetry` retries only `RateLimitError`. */
export function buildRateLimitPolicy({ signal, onRateLimit }: RateLimitRetryOptions): RetryOptions {
  return {
    delaysMs: RETRY_DELAYS_MS,
    signal,
    shouldRetry(error) {
      if (error instanceof RateLimitError) onRateLimit?.(error);
      return error instanceof RateLimitError;
    },
    getRetryAfterMs: (error) => (error as RateLimitError).retryAfterMs,
  };
}

/**
 * Retries `sendRequest` on `RateLimitError`, with a final attempt at `RATE_LIMIT_TIMEOUT_MS`. The final error is a
 * plain `Error`, so that an enclosing `retryOnRateLimit` does not retry it again.
 */
export async function retryOnRateLimit<Result>(
  sendRequest: () => Promise<Result>,
  options: RateLimitRetryOptions,
): Promise<Result> {
  try {
    return await runWithRetry(sendRequest, { ...buildRateLimitPolicy(options), timeoutMs: RATE_LIMIT_TIMEOUT_MS });
  } catch (error) {
    if (!(error instanceof RateLimitError)) throw error;
    throw new Error(`${error.message}, and retries failed for ${RATE_LIMIT_TIMEOUT_MS} ms`, { cause: error });
  }
}
