/** A condition variable: `notify` wakes every waiter. */
export class Condition {
  readonly #waiters = new Set<() => void>();

  notify(): void {
    for (const wakeWaiter of this.#waiters) wakeWaiter();
  }

  /** Resolves on the next `notify`, or after `timeoutMs` if it is given. Returns whether it was notified. */
  wait(timeoutMs?: number): Promise<boolean> {
    return new Promise((resolve) => {
      const wakeWaiter = (isNotified = true): void => {
        clearTimeout(timer);
        this.#waiters.delete(wakeWaiter);
        resolve(isNotified);
      };
      const timer = timeoutMs === undefined ? undefined : setTimeout(() => wakeWaiter(false), timeoutMs);
      this.#waiters.add(wakeWaiter);
    });
  }

  /** Evaluates `predicate` now and after each `notify`, until it is true. */
  async waitUntil(predicate: () => boolean): Promise<void> {
    while (!predicate()) await this.wait();
  }

  /** Like `waitUntil`, but returns false if `predicate` is still false after `timeoutMs`. */
  async waitWithTimeout(predicate: () => boolean, timeoutMs: number): Promise<boolean> {
    const deadline = Date.now() + timeoutMs;
    while (!predicate()) if (!(await this.wait(deadline - Date.now()))) return predicate();
    return true;
  }
}
