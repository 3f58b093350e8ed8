import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { QuotaExceededError, RateLimitError } from "../../../worker/outbound/provider-error.ts";
import { RATE_LIMIT_TIMEOUT_MS } from "../../../worker/outbound/rate-limit-retry.ts";
import { TtsStream } from "../../../worker/voice/speech/cascade/tts-stream.ts";
import {
  MAX_COOLDOWN_MS,
  MIN_COOLDOWN_MS,
  SpeechFallbackAdapter,
} from "../../../worker/voice/speech/fallback-adapter.ts";
import type { SpeechOptions, SpeechProvider, SpeechSession } from "../../../worker/voice/speech/types.ts";

const FORMAT = { encoding: "mulaw", rate: 8000 } as const;
const { signal } = new AbortController();
const waitForever = (): Promise<never> => new Promise(() => {});
const resolveOk = async (): Promise<string> => "ok";
const createFailingOperation = (error: Error) => (): Promise<never> => Promise.reject(error);

/**
 * Creates an adapter whose providers synthesize the clauses of `instructions` through a real `TtsStream`. The mock TTS
 * service responds with `ttsStatuses`.
 */
function createHarness(providerCount = 1) {
  const connections: SpeechOptions[] = [];
  const notices: string[] = [];
  const ttsRequests: string[] = [];
  const ttsStatuses: number[] = [];
  const tts = {
    model: "tts",
    async request(text: string): Promise<Response> {
      ttsRequests.push(text);
      return new Response(text, { status: ttsStatuses.shift() ?? 200 });
    },
  };
  async function connect(options: SpeechOptions): Promise<SpeechSession> {
    connections.push(options);
    const generateReply: SpeechSession["generateReply"] = async ({ instructions }, sink, requestSignal) => {
      const stream = new TtsStream(tts, FORMAT, sink, requestSignal, options.onRateLimit);
      stream.enqueueClauses(instructions.split("|"));
      return stream.done.then(() => []);
    };
    return { generateReply, close() {} } as SpeechSession;
  }
  const providers = Array.from({ length: providerCount }, () => ({ connect }) as unknown as SpeechProvider);
  const adapter = new SpeechFallbackAdapter(
    providers as [SpeechProvider],
    { format: FORMAT } as SpeechOptions,
    (code) => notices.push(code),
  );
  const playedClauses: string[] = [];
  const createReplyOperation =
    (instructions: string, committed?: Promise<void>) => (speech: SpeechSession, abortSignal: AbortSignal) => {
      const audio = (bytes: Uint8Array): number => playedClauses.push(new TextDecoder().decode(bytes));
      return speech.generateReply(
        { instructions, tools: [], history: [] },
        { audio, text() {}, committed },
        abortSignal,
      );
    };
  async function dropConnection(): Promise<void> {
    await vi.advanceTimersByTimeAsync(0);
    connections.at(-1)?.onDrop(new Error("dropped"));
  }
  return {
    adapter,
    connections,
    notices,
    ttsRequests,
    ttsStatuses,
    playedClauses,
    createReplyOperation,
    dropConnection,
  };
}

/** Advances the fake clock until `promise` settles, and returns its value or its error. */
async function waitUntilSettled(promise: Promise<unknown>): Promise<unknown> {
  const outcome = promise.catch((error: unknown) => error);
  while ((await Promise.race([outcome, vi.advanceTimersByTimeAsync(1).then(() => waitForever)])) === waitForever);
  return outcome;
}

beforeEach(() => void vi.useFakeTimers({ now: 0, toFake: ["setTimeout", "clearTimeout", "Date"] }));
afterEach(() => void vi.useRealTimers());

describe("a rate limit on required work", () => {
  test("is retried after Retry-After on the same connection, with no failover", async () => {
    const { adapter, connections, notices } = createHarness(2);
    const rateLimitError = new RateLimitError("429", 500);
    const operation = vi.fn(resolveOk).mockRejectedValueOnce(rateLimitError).mockRejectedValueOnce(rateLimitError);
    expect(await waitUntilSettled(adapter.runWithRetry(operation, signal))).toBe("ok");
    expect(Date.now()).toBeGreaterThanOrEqual(1_000);
    expect(Date.now()).toBeLessThan(1_320);
    expect([connections.length, adapter.hasFailedOver, notices]).toEqual([1, false, ["speech-slower"]]);
  });

  test("cancels only in-flight preemptive requests", async () => {
    const { adapter } = createHarness();
    const transcript = Promise.withResolvers<string>();
    const requests = Promise.allSettled([
      adapter.runBestEffort("preemptive replies", waitForever, signal),
      adapter.runBestEffort("line prefetching", waitForever, signal),
      adapter.runBestEffort("transcripts", () => transcript.promise, signal),
    ]);
    const rateLimitError = new RateLimitError("429");
    await waitUntilSettled(adapter.runWithRetry(vi.fn(resolveOk).mockRejectedValueOnce(rateLimitError), signal));
    transcript.resolve("words");
    expect(await requests).toMatchObject([{ reason: rateLimitError }, { reason: rateLimitError }, { value: "words" }]);
  });

  test("counts as a failure only after the retry timeout", async () => {
    const { adapter, notices } = createHarness(2);
    const result = adapter.runWithRetry(
      () => (adapter.hasFailedOver ? resolveOk() : Promise.reject(new RateLimitError("429", 3_600_000))),
      signal,
    );
    await vi.advanceTimersByTimeAsync(RATE_LIMIT_TIMEOUT_MS - 1);
    expect(notices).toEqual(["speech-slower"]);
    await vi.advanceTimersByTimeAsync(RATE_LIMIT_TIMEOUT_MS + 1);
    expect([await result, adapter.isFeatureEnabled("preemptive replies")]).toEqual(["ok", true]);
    expect(notices).toEqual(["speech-slower", "speech-failed", "speech-failed", "speech-failover"]);
  });

  test("stops retrying when the caller's signal aborts", async () => {
    const { adapter, notices } = createHarness();
    const controller = new AbortController();
    const operation = vi.fn(createFailingOperation(new RateLimitError("429", 1_000)));
    setTimeout(() => controller.abort("interrupted"), 100);
    expect(await waitUntilSettled(adapter.runWithRetry(operation, controller.signal))).toBe("interrupted");
    expect([operation.mock.calls.length, notices, vi.getTimerCount()]).toEqual([1, ["speech-slower"], 0]);
  });

  test("from TTS retries only the rejected clause", async () => {
    const { adapter, connections, ttsRequests, ttsStatuses, playedClauses, createReplyOperation } = createHarness();
    ttsStatuses.push(200, 429, 429);
    await waitUntilSettled(adapter.runWithRetry(createReplyOperation("One.|Two."), signal));
    expect(ttsRequests).toEqual(["One.", "Two.", "Two.", "Two."]);
    expect([playedClauses, connections.length, adapter.isFeatureEnabled("preemptive replies")]).toEqual([
      ["One.", "Two."],
      1,
      false,
    ]);
  });

  test("from TTS is bounded by one retry timeout per attempt", async () => {
    const { adapter, ttsStatuses, createReplyOperation } = createHarness();
    ttsStatuses.push(...Array<number>(100).fill(429));
    expect(String(await waitUntilSettled(adapter.runWithRetry(createReplyOperation("One."), signal)))).toMatch(
      /429.*retries failed/,
    );
    expect(Math.round(Date.now() / RATE_LIMIT_TIMEOUT_MS)).toBe(3);
  });

  test("does not apply to an exhausted quota, which fails over with no delay", async () => {
    const { adapter } = createHarness(2);
    const quotaError = new QuotaExceededError("no credit");
    const operation = vi.fn(resolveOk).mockRejectedValueOnce(quotaError).mockRejectedValueOnce(quotaError);
    expect([await adapter.runWithRetry(operation, signal), adapter.hasFailedOver]).toEqual(["ok", true]);
  });
});

describe("a rate limit on best-effort work", () => {
  test.each([
    [undefined, MIN_COOLDOWN_MS],
    [30_000, 30_000],
    [3_600_000, MAX_COOLDOWN_MS],
  ])(
    "with retryAfterMs %s suspends preemptive requests for %i ms on every occurrence",
    async (retryAfterMs, cooldownMs) => {
      const { adapter, connections } = createHarness();
      const rateLimitError = new RateLimitError("429", retryAfterMs);
      const operation = vi.fn(resolveOk);
      for (let round = 0; round < 3; round++) {
        await expect(
          adapter.runBestEffort("preemptive replies", createFailingOperation(rateLimitError), signal),
        ).rejects.toBe(rateLimitError);
        await vi.advanceTimersByTimeAsync(cooldownMs - 1);
        await expect(adapter.runBestEffort("line prefetching", operation, signal)).rejects.toThrow(RateLimitError);
        expect([
          adapter.isFeatureEnabled("preemptive replies"),
          adapter.isFeatureEnabled("audio classification"),
        ]).toEqual([false, true]);
        await vi.advanceTimersByTimeAsync(1);
        expect(adapter.isFeatureEnabled("preemptive replies")).toBe(true);
      }
      expect([operation.mock.calls.length, connections.length]).toEqual([0, 1]);
    },
  );

  test("cancels an uncommitted reply without a TTS retry", async () => {
    const { adapter, ttsRequests, ttsStatuses, createReplyOperation } = createHarness();
    ttsStatuses.push(429);
    const reply = adapter.runBestEffort("preemptive replies", createReplyOperation("One.", waitForever()), signal);
    expect(await waitUntilSettled(reply)).toBeInstanceOf(RateLimitError);
    await vi.advanceTimersByTimeAsync(RATE_LIMIT_TIMEOUT_MS);
    expect(ttsRequests).toEqual(["One."]);
  });

  test("retries the clause of a committed reply, which is playing", async () => {
    const { adapter, ttsStatuses, playedClauses, createReplyOperation } = createHarness();
    ttsStatuses.push(200, 429);
    const reply = adapter.runBestEffort(
      "preemptive replies",
      createReplyOperation("One.|Two.", Promise.resolve()),
      signal,
    );
    expect([await waitUntilSettled(reply), playedClauses]).toEqual([[], ["One.", "Two."]]);
  });
});

describe("the failure count", () => {
  test("disables a feature after two failures that are not rate limits", async () => {
    const { adapter } = createHarness();
    for (const _ of [1, 2])
      await waitUntilSettled(
        adapter.runBestEffort("preemptive replies", createFailingOperation(new Error("400")), signal),
      );
    await vi.advanceTimersByTimeAsync(MAX_COOLDOWN_MS);
    expect(adapter.isFeatureEnabled("preemptive replies")).toBe(false);
  });

  test("is reset by each success, so eager reconnects continue with no failover", async () => {
    const { adapter, connections, dropConnection } = createHarness(2);
    for (let dropCount = 1; dropCount <= 10; dropCount++) {
      await (dropCount % 2
        ? adapter.runWithRetry(resolveOk, signal)
        : adapter.runBestEffort("preemptive replies", resolveOk, signal));
      await dropConnection();
      expect([connections.length, adapter.hasFailedOver]).toEqual([dropCount + 1, false]);
    }
  });

  test("stops eager reconnects after five consecutive disconnects", async () => {
    const { adapter, connections, dropConnection } = createHarness();
    adapter.prewarm();
    for (let dropCount = 0; dropCount < 10; dropCount++) await dropConnection();
    expect(connections).toHaveLength(6);
  });

  test("is not reset while another request is being retried after a failure", async () => {
    const { adapter } = createHarness(2);
    async function failOnPrimary(): Promise<string> {
      await adapter.runWithRetry(resolveOk, signal);
      if (!adapter.hasFailedOver) throw new Error("503");
      return "ok";
    }
    expect(await adapter.runWithRetry(failOnPrimary, signal)).toBe("ok");
  });

  test("does not fail back to the primary provider when it is reset", async () => {
    const { adapter, dropConnection } = createHarness(2);
    adapter.prewarm();
    await dropConnection();
    await dropConnection();
    await adapter.runWithRetry(resolveOk, signal);
    expect(adapter.hasFailedOver).toBe(true);
  });
});
