import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Condition } from "../../worker/primitives/condition.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("notify wakes every waiter and clears its timer", async () => {
  const condition = new Condition();
  let isReady = false;
  const results = Promise.all([condition.wait(), condition.wait(100), condition.waitWithTimeout(() => isReady, 100)]);
  isReady = true;
  condition.notify();
  expect(await results).toEqual([true, true, true]);
  expect(vi.getTimerCount()).toBe(0);
});

test("notify does not extend timeoutMs while the predicate is false", async () => {
  const condition = new Condition();
  const onResult = vi.fn();
  void condition.waitWithTimeout(() => false, 100).then(onResult);
  await vi.advanceTimersByTimeAsync(60);
  condition.notify();
  await vi.advanceTimersByTimeAsync(39);
  expect(onResult).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(onResult).toHaveBeenCalledWith(false);
});
