import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import {
  computeBackoffMs,
  computeElapsedBackoffMs,
  parseRetryAfterMs,
  type RetryOptions,
  runWithRetry,
} from "../../worker/primitives/retry.ts";

const mockRandom = (value: number) => vi.spyOn(Math, "random").mockReturnValue(value);

beforeEach(() => {
  vi.useFakeTimers({ now: 0 });
  mockRandom(1);
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** Runs an operation that fails `failureCount` times. Returns its result or error, and the time of each attempt. */
async function runFailingOperation(options: RetryOptions, failureCount = Infinity) {
  const attemptTimes: number[] = [];
  const outcome = runWithRetry(async (attemptIndex) => {
    attemptTimes.push(Date.now());
    if (attemptIndex < failureCount) throw `error ${attemptIndex}`;
    return "result";
  }, options).catch((error: unknown) => error);
  await vi.runAllTimersAsync();
  return { outcome: await outcome, attemptTimes };
}

describe("runWithRetry", () => {
  test("returns the first successful result", async () => {
    expect(await runFailingOperation({ delaysMs: [100, 300] }, 1)).toEqual({
      outcome: "result",
      attemptTimes: [0, 100],
    });
  });

  test("rejects with the last error after one retry per delay", async () => {
    expect((await runFailingOperation({ delaysMs: [100, 300] })).outcome).toBe("error 2");
  });

  test.each<[string, number, Partial<RetryOptions>, number[]]>([
    ["waits at most the nominal delay", 1, {}, [0, 100, 400]],
    ["waits at least half the nominal delay", 0, {}, [0, 50, 200]],
    ["waits at least the Retry-After delay", 0, { getRetryAfterMs: () => 120 }, [0, 120, 270]],
    ["adds jitter to the Retry-After delay", 1, { getRetryAfterMs: () => 1000 }, [0, 1050, 2200]],
    ["stops if Retry-After exceeds maxRetryAfterMs", 1, { getRetryAfterMs: () => 11, maxRetryAfterMs: 10 }, [0]],
    ["stops if shouldRetry returns false", 1, { shouldRetry: (error) => error === "error 0" }, [0, 100]],
    ["starts the last attempt at timeoutMs", 1, { delaysMs: [100, 300, 900], timeoutMs: 250 }, [0, 100, 250]],
    [
      "caps a delay that would overflow setTimeout",
      1,
      { delaysMs: [1], getRetryAfterMs: () => 2 ** 40 },
      [0, 2 ** 31 - 1],
    ],
  ])("%s", async (_, random, options, expectedTimes) => {
    mockRandom(random);
    expect((await runFailingOperation({ delaysMs: [100, 300], ...options })).attemptTimes).toEqual(expectedTimes);
  });

  test("retries without a timer when the delay is 0", async () => {
    const operation = vi.fn().mockRejectedValueOnce("error").mockResolvedValue("result");
    expect(await runWithRetry(operation, { delaysMs: [0] })).toBe("result");
  });

  test("calls onRetry only for errors that are retried", async () => {
    const onRetry = vi.fn();
    await runFailingOperation({ delaysMs: [100, 300], onRetry });
    expect(onRetry.mock.calls).toEqual([["error 0"], ["error 1"]]);
  });

  test("rejects with the signal's reason and clears its timer on an abort during a delay", async () => {
    const controller = new AbortController();
    setTimeout(() => controller.abort("aborted"), 10);
    const result = await runFailingOperation({ delaysMs: [100], signal: controller.signal });
    expect(result).toEqual({ outcome: "aborted", attemptTimes: [0] });
    expect(Date.now()).toBe(10);
  });

  test("does not retry immediately after an abort", async () => {
    const result = await runFailingOperation({ delaysMs: [0], signal: AbortSignal.abort("aborted") });
    expect(result).toEqual({ outcome: "aborted", attemptTimes: [0] });
  });
});

test.each([
  [0, 0, 900],
  [1, 1, 5000],
  [2, 1, undefined],
])("computeBackoffMs at retry %i with random value %i returns %s", (retryIndex, random, expectedMs) => {
  mockRandom(random);
  expect(computeBackoffMs([1000, 5000], retryIndex)).toBe(expectedMs);
});

test.each([
  [0, 0, 2000],
  [10_000, 0, 9000],
  [10_000, 1, 10_000],
  [1e9, 0, 54_000],
  [1e9, 1, 60_000],
])("computeElapsedBackoffMs after %i ms with random value %i returns %i", (elapsedMs, random, expectedMs) => {
  mockRandom(random);
  expect(computeElapsedBackoffMs(elapsedMs, 2000, 60_000)).toBe(expectedMs);
});

test.each<[Record<string, string>, number | undefined]>([
  [{}, undefined],
  [{ "retry-after": "soon" }, undefined],
  [{ "retry-after": "-1" }, 0],
  [{ "retry-after": "2" }, 2000],
  [{ "retry-after": "2", "retry-after-ms": "1500" }, 1500],
  [{ "retry-after": new Date(5000).toUTCString() }, 5000],
])("parseRetryAfterMs of %j returns %s", (headers, expectedMs) => {
  expect(parseRetryAfterMs(new Headers(headers))).toBe(expectedMs);
});
