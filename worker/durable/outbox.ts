import { formatErrorForLog } from "../primitives/errors.ts";

export interface OutboxTask<Name extends string = string> {
  name: Name;
  /** The tasks that `deliver` must complete first. Each must precede this one in the list. */
  after?: readonly Name[];
  /** Executes the task. Must be idempotent: a crash can occur between its effect and the record of its completion. */
  run(): Promise<unknown>;
}

/** The keys that `Outbox.runOnce` has completed. A `Set` serves as an in-memory implementation. */
export interface CompletionSet {
  has(key: string): boolean;
  add(key: string): unknown;
}

/**
 * Delivers a Durable Object's state to external receivers, with one task for each. A slow or failing task delays only
 * the tasks that depend on it. The owner retries by calling `deliver` again from its alarm.
 */
export class Outbox<Name extends string = string> {
  readonly #runners = new Map<Name, TaskRunner<Name>>();
  readonly #completedKeys: CompletionSet;

  constructor(tasks: readonly OutboxTask<Name>[], completedKeys: CompletionSet = new Set()) {
    this.#completedKeys = completedKeys;
    for (const task of tasks) {
      const unknownName = task.after?.find((name) => !this.#runners.has(name));
      if (unknownName)
        throw new Error(`Outbox task "${task.name}" must be listed after its dependency "${unknownName}"`);
      this.#runners.set(task.name, new TaskRunner(task));
    }
  }

  /** Whether no task is running or has failed. */
  get isEmpty(): boolean {
    return [...this.#runners.values()].every((runner) => runner.isIdle);
  }

  /** Runs one task, if it is listed, regardless of its dependencies. Never rejects. */
  async runTask(name: Name): Promise<void> {
    await this.#runners.get(name)?.run();
  }

  /** Runs each task once its dependencies have succeeded. Returns whether all succeeded, and never rejects. */
  async deliver(): Promise<boolean> {
    const results = new Map<Name, Promise<boolean>>();
    for (const [name, runner] of this.#runners) {
      const dependencies = runner.task.after?.map((dependency) => results.get(dependency));
      const runIfReady = (successes: unknown[]): Promise<boolean> | false => successes.every(Boolean) && runner.run();
      results.set(name, dependencies ? Promise.all(dependencies).then(runIfReady) : runner.run());
    }
    return (await Promise.all(results.values())).every(Boolean);
  }

  /** Runs `operation` unless it has already succeeded under `key`. */
  async runOnce(key: string, operation: () => Promise<unknown>): Promise<void> {
    if (this.#completedKeys.has(key)) return;
    await operation();
    await this.#completedKeys.add(key);
  }
}

/** Runs `task` serially, coalescing the requests made during a run into one rerun. After a failure it remains pending. */
class TaskRunner<Name extends string> {
  readonly task: OutboxTask<Name>;
  #isPending = false;
  #running: Promise<boolean> | undefined;

  constructor(task: OutboxTask<Name>) {
    this.task = task;
  }

  get isIdle(): boolean {
    return !this.#isPending && !this.#running;
  }

  /** Resolves with true when the task has run after this request, or with false when it has failed. */
  run(): Promise<boolean> {
    this.#isPending = true;
    this.#running ??= Promise.resolve().then(() => this.#drain());
    return this.#running;
  }

  async #drain(): Promise<boolean> {
    try {
      while (this.#isPending) {
        this.#isPending = false;
        await this.task.run();
      }
    } catch (error) {
      this.#isPending = true;
      console.error(`Outbox task "${this.task.name}" failed and will be retried.`, formatErrorForLog(error));
    }
    this.#running = undefined;
    return !this.#isPending;
  }
}
