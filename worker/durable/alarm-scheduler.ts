/**
 * Shares a Durable Object's single alarm among several owners, each with its own deadline.
 *
 * Only the alarm is stored, so a restart loses the deadlines. An owner with no deadline is therefore called on every
 * alarm, and its handler must check its own state and schedule itself again if it is not due.
 */
export class AlarmScheduler<Owner extends string> {
  readonly #setAlarm: (timestamp: number) => Promise<void>;
  readonly #deadlines = new Map<Owner, number>();
  #alarmAt = Infinity;

  constructor(setAlarm: (timestamp: number) => Promise<void>) {
    this.#setAlarm = setAlarm;
  }

  /** Replaces the deadline of `owner`. Writes to storage only if `deadline` precedes the current alarm time. */
  schedule(owner: Owner, deadline: number): Promise<void> | undefined {
    this.#deadlines.set(owner, deadline);
    return this.#advanceAlarm(deadline);
  }

  /** Discards every deadline without a write. Call it when the stored alarm has been deleted or is unknown. */
  reset(): void {
    this.#deadlines.clear();
    this.#alarmAt = Infinity;
  }

  /** Calls the due handlers in order. Rejects if any handler rejects, which makes the runtime retry the alarm. */
  async handleAlarm(handlers: Record<Owner, () => Promise<void>>): Promise<void> {
    // `Date.now()` can be slightly earlier than `#alarmAt` when the alarm fires, because of clock skew.
    const now = Math.max(Date.now(), Number.isFinite(this.#alarmAt) ? this.#alarmAt : 0);
    this.#alarmAt = Infinity;
    for (const [owner, deadline] of this.#deadlines) if (deadline <= now) this.#deadlines.delete(owner);
    await this.#advanceAlarm(Math.min(...this.#deadlines.values()));
    const errors: unknown[] = [];
    for (const owner of Object.keys(handlers) as Owner[]) {
      if (!this.#deadlines.has(owner)) await handlers[owner]().catch((error: unknown) => errors.push(error));
    }
    if (errors.length) throw errors[0];
  }

  #advanceAlarm(timestamp: number): Promise<void> | undefined {
    if (timestamp >= this.#alarmAt) return undefined;
    this.#alarmAt = timestamp;
    return this.#setAlarm(timestamp);
  }
}
