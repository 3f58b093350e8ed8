/** Runs tasks sequentially in FIFO order. A failed task does not block subsequent tasks. */
export class SerialQueue {
  #tail: Promise<unknown> = Promise.resolve();
  #pendingCount = 0;

  /** The number of unsettled tasks, including the running task. */
  get pendingCount(): number {
    return this.#pendingCount;
  }

  enqueue<Result>(task: () => Promise<Result>): Promise<Result> {
    this.#pendingCount++;
    const result = this.#tail.then(task).finally(() => this.#pendingCount--);
    this.#tail = result.catch(() => undefined);
    return result;
  }

  /** Resolves when the tasks enqueued so far have settled. */
  async drain(): Promise<void> {
    await this.#tail;
  }
}
