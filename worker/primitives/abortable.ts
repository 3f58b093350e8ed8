/** Settles with `promise`, or rejects as soon as `signal` aborts, even if the operation ignores the signal. */
export function raceWithAbort<Result>(promise: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", onAbort));
  });
}

/** Maximum `setTimeout` delay. A larger value overflows, and the timer fires immediately. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Resolves after `delayMs`, or rejects with the signal's reason as soon as it aborts. */
export function sleep(delayMs: number, signal?: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, Math.min(delayMs, MAX_TIMER_MS));
  return raceWithAbort(promise, signal).finally(() => clearTimeout(timer));
}

/** Settles with `promise`, or rejects after `timeoutMs`. The operation itself is not canceled. */
export function raceWithTimeout<Result>(promise: Result | Promise<Result>, timeoutMs: number): Promise<Result> {
  const timeout = Promise.withResolvers<never>();
  const timer = setTimeout(() => timeout.reject(new Error(`The operation timed out after ${timeoutMs} ms`)), timeoutMs);
  return Promise.race([promise, timeout.promise]).finally(() => clearTimeout(timer));
}
