import { setTimeout as sleep } from "node:timers/promises";

const POLL_INTERVAL_MS = 10;

/** Polls `condition` until it returns a truthy value, and returns that value. Throws after `timeoutMs`. */
export async function waitUntil<Result>(
  condition: () => Result | Promise<Result>,
  timeoutMs = 20_000,
  describe = () => String(condition),
): Promise<NonNullable<Exclude<Result, false>>> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const result = await condition();
    if (result) return result as NonNullable<Exclude<Result, false>>;
    if (performance.now() > deadline) throw new Error(`waitUntil timed out after ${timeoutMs} ms: ${describe()}`);
    await sleep(POLL_INTERVAL_MS);
  }
}
