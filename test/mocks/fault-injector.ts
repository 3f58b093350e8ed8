/** Tracks the faults injected into a mock. */
export class FaultInjector<Name extends string> {
  readonly #remainingCounts = new Map<Name, number>();

  /** Triggers the fault on its next `count` checks. `Infinity` enables it permanently. */
  inject(name: Name, count = 1): void {
    this.#remainingCounts.set(name, count);
  }

  clear(): void {
    this.#remainingCounts.clear();
  }

  shouldTrigger(name: Name): boolean {
    const remainingCount = this.#remainingCounts.get(name) ?? 0;
    if (remainingCount > 0) this.#remainingCounts.set(name, remainingCount - 1);
    return remainingCount > 0;
  }
}
