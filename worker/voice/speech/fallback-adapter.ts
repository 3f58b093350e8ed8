import { RateLimitError } from "../../outbound/provider-error.ts";
import { isCausedByRateLimit, retryOnRateLimit } from "../../outbound/rate-limit-retry.ts";
import { getErrorMessage } from "../../primitives/errors.ts";
import { observeCommit, type SpeechOperation, SpeechRequest } from "./speech-request.ts";
import type { SpeechOptions, SpeechProvider, SpeechSession } from "./types.ts";

export type { SpeechOperation };

const CONNECT_TIMEOUT_MS = 4_000;
const FAILURES_BEFORE_FAILOVER = 2;
const MAX_ATTEMPTS = 3;
const MAX_FEATURE_FAILURES = 2;
const MAX_EAGER_RECONNECTS = 5;
/**
 * Minimum duration for which preemptive work is disabled after a rate limit. A longer Retry-After extends it, up to the
 * maximum.
 */
export const MIN_COOLDOWN_MS = 10_000;
export const MAX_COOLDOWN_MS = 60_000;

/** Optional latency optimizations. Each is disabled after `MAX_FEATURE_FAILURES` failures other than rate limits. */
export type OptionalFeature = "preemptive replies" | "line prefetching" | "audio classification" | "transcripts";

/** Features whose output may never be played. They are shed on a rate limit. */
const PREEMPTIVE_FEATURES: readonly OptionalFeature[] = ["preemptive replies", "line prefetching"];

type AdapterOptions = Omit<SpeechOptions, "onDrop" | "onRateLimit">;

interface Connection {
  sessionPromise: Promise<SpeechSession>;
  speech?: SpeechSession;
  closed: AbortController;
}

/** Runs a call's speech provider requests. Retries on rate limits, reconnects after a failure, and then fails over. */
export class SpeechFallbackAdapter {
  readonly #providers: [SpeechProvider, ...SpeechProvider[]];
  readonly #options: AdapterOptions;
  readonly #onNotice: (code: string, message: string) => void;
  readonly #featureFailureCounts = new Map<OptionalFeature, number>();
  readonly #activeRequests = new Set<SpeechRequest>();
  /** The active requests that a rate limit cancels. */
  readonly #preemptiveRequests = new Set<SpeechRequest>();
  #connection?: Connection;
  /** Index of the current provider. Never decreases, so a failed provider is not reused. */
  #providerIndex = 0;
  /** Consecutive failures of the current provider. */
  #failureCount = 0;
  /** How many `runWithRetry` calls have failed at least once and are not finished. */
  #recoveringCount = 0;
  #cooldownEndsAt = 0;
  #isClosed = false;

  constructor(
    providers: [SpeechProvider, ...SpeechProvider[]],
    options: AdapterOptions,
    onNotice: (code: string, message: string) => void,
  ) {
    this.#providers = providers;
    this.#options = options;
    this.#onNotice = onNotice;
  }

  get provider(): SpeechProvider {
    return this.#providers[this.#providerIndex] ?? this.#providers[0];
  }

  get hasFailedOver(): boolean {
    return this.#providerIndex > 0;
  }

  /** The current session, if it has finished connecting. */
  get openSession(): SpeechSession | undefined {
    return this.#connection?.speech;
  }

  isFeatureEnabled(feature: OptionalFeature): boolean {
    return !this.#isCoolingDown(feature) && (this.#featureFailureCounts.get(feature) ?? 0) < MAX_FEATURE_FAILURES;
  }

  prewarm(): void {
    if (!this.#isClosed) this.#connect();
  }

  /**
   * Runs a required `operation`. A rate limit is retried on the same connection. Any other failure, or exhausting the
   * rate limit retries, closes the connection and retries `operation` on a new one.
   */
  async runWithRetry<Result>(operation: SpeechOperation<Result>, signal: AbortSignal): Promise<Result> {
    const maxAttempts = MAX_ATTEMPTS + (this.#providers.length - 1) * FAILURES_BEFORE_FAILOVER;
    let result: Result;
    let attempt = 1;
    try {
      for (; ; attempt++) {
        const connection = this.#connect();
        const sendRequest = (): Promise<Result> => this.#runRequest(new SpeechRequest(), connection, operation, signal);
        try {
          result = await retryOnRateLimit(sendRequest, { signal, onRateLimit: this.shedPreemptiveWork });
          break;
        } catch (error) {
          signal.throwIfAborted();
          this.#handleFailure(connection, error);
          if (attempt === maxAttempts) {
            // Close the adapter so that the call's error message fails fast instead of retrying.
            this.close();
            throw error;
          }
          if (attempt === 1) this.#recoveringCount++;
        }
      }
    } finally {
      if (attempt > 1) this.#recoveringCount--;
    }
    this.#resetFailureCount();
    return result;
  }

  /** Runs optional work once. Rejects with a `RateLimitError` if the work is shed. */
  async runBestEffort<Result>(
    feature: OptionalFeature,
    operation: SpeechOperation<Result>,
    signal: AbortSignal,
  ): Promise<Result> {
    if (this.#isCoolingDown(feature)) throw new RateLimitError(`Feature "${feature}" is paused after a rate limit`);
    const connection = this.#connect();
    const request = new SpeechRequest();
    if (PREEMPTIVE_FEATURES.includes(feature)) this.#preemptiveRequests.add(request);
    // A committed reply is playing, so shedding it would interrupt playback.
    const onCommit = (): void => void this.#preemptiveRequests.delete(request);
    const observedOperation: SpeechOperation<Result> = (speech, ...rest) =>
      operation(feature === "preemptive replies" ? observeCommit(speech, onCommit) : speech, ...rest);
    try {
      const result = await this.#runRequest(request, connection, observedOperation, signal);
      // A prefetched line is not part of a turn.
      if (feature !== "line prefetching") this.#resetFailureCount();
      return result;
    } catch (error) {
      if (error instanceof RateLimitError) this.shedPreemptiveWork(error);
      const isCanceled = signal.aborted || connection.closed.signal.aborted;
      if (!isCanceled && !isCausedByRateLimit(error)) this.#countFeatureFailure(feature, error);
      throw error;
    }
  }

  /** Cancels the preemptive work in flight, and disables more for a cooldown, to leave capacity for required work. */
  readonly shedPreemptiveWork = (cause: RateLimitError): void => {
    const now = Date.now();
    const cooldownMs = Math.min(Math.max(cause.retryAfterMs ?? 0, MIN_COOLDOWN_MS), MAX_COOLDOWN_MS);
    if (now >= this.#cooldownEndsAt) {
      const message = `${cause.message}. Preemptive generation is paused for ${Math.ceil(cooldownMs / 1000)} s.`;
      this.#onNotice("speech-slower", message);
    }
    this.#cooldownEndsAt = Math.max(this.#cooldownEndsAt, now + cooldownMs);
    for (const request of this.#preemptiveRequests) request.abort(cause);
    // Restart the stall timeouts, so that rate limit backoff is not treated as a stall.
    for (const request of this.#activeRequests) request.restartStallTimeout();
  };

  /** Closes the connection, for example during a transfer. The next request opens another. */
  disconnect(): void {
    const connection = this.#connection;
    this.#connection = undefined;
    connection?.closed.abort(new Error("Speech connection was closed"));
    connection?.speech?.close();
  }

  close(): void {
    this.#isClosed = true;
    this.disconnect();
  }

  #isCoolingDown(feature: OptionalFeature): boolean {
    return PREEMPTIVE_FEATURES.includes(feature) && Date.now() < this.#cooldownEndsAt;
  }

  async #runRequest<Result>(
    request: SpeechRequest,
    { sessionPromise, closed }: Connection,
    operation: SpeechOperation<Result>,
    signal: AbortSignal,
  ): Promise<Result> {
    this.#activeRequests.add(request);
    try {
      return await request.run(sessionPromise, operation, [signal, closed.signal]);
    } finally {
      this.#activeRequests.delete(request);
      this.#preemptiveRequests.delete(request);
    }
  }

  #connect(): Connection {
    if (this.#isClosed) throw new Error("Speech connection is closed");
    if (this.#connection) return this.#connection;
    const closed = new AbortController();
    const onDrop = (cause: Error): void => {
      const wasOpen = this.#connection === connection && connection.speech;
      this.#handleFailure(connection, cause);
      if (wasOpen && this.#failureCount <= MAX_EAGER_RECONNECTS) this.prewarm();
    };
    const connectTimer = setTimeout(
      () => onDrop(new Error(`Speech provider did not connect within ${CONNECT_TIMEOUT_MS} ms`)),
      CONNECT_TIMEOUT_MS,
    );
    const { provider } = this;
    const sessionPromise = provider.missingEnvVar
      ? Promise.reject(new Error(`Speech provider requires the environment variable ${provider.missingEnvVar}`))
      : provider.connect({ ...this.#options, onDrop, onRateLimit: this.shedPreemptiveWork }, closed.signal);
    const connection: Connection = { sessionPromise, closed };
    this.#connection = connection;
    sessionPromise
      .then((speech) => {
        connection.speech = speech;
        if (closed.signal.aborted) speech.close();
      }, onDrop)
      .finally(() => clearTimeout(connectTimer));
    return connection;
  }

  /**
   * Resets `#failureCount` only if `#recoveringCount` is 0, so that other requests' successes do not prevent a
   * failover.
   */
  #resetFailureCount(): void {
    if (this.#recoveringCount === 0) this.#failureCount = 0;
  }

  #countFeatureFailure(feature: OptionalFeature, error: unknown): void {
    const failureCount = (this.#featureFailureCounts.get(feature) ?? 0) + 1;
    this.#featureFailureCounts.set(feature, failureCount);
    if (failureCount !== MAX_FEATURE_FAILURES) return;
    this.#onNotice("speech-slower", `${getErrorMessage(error)}. Feature "${feature}" is disabled for this call.`);
  }

  #handleFailure(connection: Connection, cause: unknown): void {
    if (this.#connection !== connection) return;
    connection.closed.abort(cause);
    this.disconnect();
    this.#failureCount++;
    this.#onNotice("speech-failed", getErrorMessage(cause));
    if (this.#failureCount < FAILURES_BEFORE_FAILOVER || this.#providerIndex === this.#providers.length - 1) return;
    this.#providerIndex++;
    this.#failureCount = 0;
    this.#cooldownEndsAt = 0;
    this.#featureFailureCounts.clear();
    this.#onNotice("speech-failover", "The call failed over to the fallback speech provider.");
  }
}
