import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { AlarmScheduler } from "../../worker/durable/alarm-scheduler.ts";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

function createFixture() {
  const writes: number[] = [];
  const calls: string[] = [];
  const scheduler = new AlarmScheduler<"a" | "b">(async (timestamp) => void writes.push(timestamp));
  const handlers = { a: async () => void calls.push("a"), b: async () => void calls.push("b") };
  function fireAlarm(timestamp: number, overrides = {}) {
    vi.setSystemTime(timestamp);
    return scheduler.handleAlarm({ ...handlers, ...overrides });
  }
  return { scheduler, writes, calls, fireAlarm };
}

test.each([100, 99])(
  "an alarm at %i invokes only the owner whose deadline has expired, and is rescheduled for the next deadline",
  async (timestamp) => {
    const { scheduler, writes, calls, fireAlarm } = createFixture();
    await scheduler.schedule("a", 100);
    await scheduler.schedule("b", 200);
    expect(writes).toEqual([100]);
    await fireAlarm(timestamp);
    expect(calls).toEqual(["a"]);
    expect(writes).toEqual([100, 200]);
  },
);

test("a postponed deadline is written only when the earlier alarm fires", async () => {
  const { scheduler, writes, calls, fireAlarm } = createFixture();
  await scheduler.schedule("b", 500);
  await scheduler.schedule("a", 100);
  await scheduler.schedule("a", 300);
  await fireAlarm(100);
  expect(calls).toEqual([]);
  expect(writes).toEqual([500, 100, 300]);
});

test("after a restart, an alarm calls every owner, including those after one that rejects", async () => {
  const { calls, fireAlarm } = createFixture();
  await expect(fireAlarm(100, { a: () => Promise.reject(new Error("a failed")) })).rejects.toThrow("a failed");
  expect(calls).toEqual(["b"]);
});
