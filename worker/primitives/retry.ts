import { sleep } from "./abortable.ts";

/** Maximum fraction by which jitter reduces a delay. The nominal delay is therefore the upper bound. */
const IN_MEMORY_JITTER = 0.5;
const DURABLE_JITTER = 0.1;

export interface RetryOptions {
  /** The nominal delay before each retry. Its length is the number of retries, and 0 retries immediately. */
  delaysMs: readonly number[];
  /** Aborting it prevents further attempts, and rejects a pending delay with the signal's reason. */
  signal?: AbortSignal;
  /**
   * Returns whether `error` is retryable. Called for every error, including the last. By default, every error is
   * retried.
   */
  shouldRetry?(error: unknown): boolean;
  /** Returns the minimum delay that the server requested with `error`. */
  getRetryAfterMs?(error: unknown): number | undefined;
  /** Maximum accepted Retry-After delay. An error that exceeds it is not retried. */
  maxRetryAfterMs?: number;
  /**
   * Retry timeout, measured from the first failure. The final attempt starts when it expires, even if the backoff delay
   * has not elapsed.
   */
  timeoutMs?: number;
  /** Called before the delay of each retry. */
  onRetry?(error: unknown): void;
}

/** Runs `operation` until it succeeds or `options` allow no further attempt, and then rejects with its last error. */
export async function runWithRetry<Result>(
  operation: (attemptIndex: number) => Promise<Result>,
  options: RetryOptions,
): Promise<Result> {
  const { delaysMs, signal, maxRetryAfterMs = Infinity, timeoutMs = Infinity } = options;
  let deadline: number | undefined;
  let isLastAttempt = false;
  for (let attemptIndex = 0; ; attemptIndex++) {
    try {
      return await operation(attemptIndex);
    } catch (error) {
      const nominalMs = delaysMs[attemptIndex];
      if (options.shouldRetry?.(error) === false || nominalMs === undefined || isLastAttempt) throw error;
      const retryAfterMs = options.getRetryAfterMs?.(error) ?? 0;
      deadline ??= Date.now() + timeoutMs;
      const remainingMs = deadline - Date.now();
      if (retryAfterMs > maxRetryAfterMs || remainingMs <= 0) throw error;
      signal?.throwIfAborted();
      options.onRetry?.(error);
      const delayMs = addJitter(nominalMs, IN_MEMORY_JITTER, retryAfterMs);
      isLastAttempt = delayMs >= remainingMs;
      if (delayMs > 0) await sleep(Math.min(delayMs, remainingMs), signal);
    }
  }
}

/**
 * Returns the backoff delay for `retryIndex`, or `undefined` if `delaysMs` is exhausted. Used by durable schedules that
 * store an attempt count.
 */
export function computeBackoffMs(delaysMs: readonly number[], retryIndex: number): number | undefined {
  const nominalMs = delaysMs[retryIndex];
  return nominalMs === undefined ? undefined : addJitter(nominalMs, DURABLE_JITTER);
}

/**
 * Returns a backoff delay proportional to `elapsedMs`, which yields exponential backoff. Used by durable schedules that
 * store no attempt count.
 */
export function computeElapsedBackoffMs(elapsedMs: number, minDelayMs: number, maxDelayMs: number): number {
  return Math.max(minDelayMs, addJitter(Math.min(elapsedMs, maxDelayMs), DURABLE_JITTER));
}

/** Parses `Retry-After` (seconds or an HTTP date), or OpenAI's more precise `retry-after-ms`, to milliseconds. */
export function parseRetryAfterMs(headers: Headers): number | undefined {
  const retryAfter = headers.get("retry-after") ?? "";
  const delayMs = [
    Number.parseFloat(headers.get("retry-after-ms") ?? ""),
    Number.parseFloat(retryAfter) * 1000,
    Date.parse(retryAfter) - Date.now(),
  ].find(Number.isFinite);
  return delayMs === undefined ? undefined : Math.max(0, delayMs);
}

/**
 * Applies jitter to `nominalMs` and to `minDelayMs`, so that clients with the same Retry-After do not retry
 * simultaneously.
 */
function addJitter(nominalMs: number, jitter: number, minDelayMs = 0): number {
  const rangeMs = nominalMs * jitter;
  return Math.round(Math.max(minDelayMs, nominalMs - rangeMs) + Math.random() * rangeMs);
}
