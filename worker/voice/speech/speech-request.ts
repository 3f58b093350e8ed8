import { raceWithAbort } from "../../primitives/abortable.ts";
import type { SpeechSession } from "./types.ts";

/** Maximum time without output before a request fails as stalled. */
export const STALL_TIMEOUT_MS = 4_000;

/** A request to a speech session. Must call `onProgress` on each output to restart the stall timeout. */
export type SpeechOperation<Result> = (
  speech: SpeechSession,
  signal: AbortSignal,
  onProgress: () => void,
) => Promise<Result>;

/** One attempt at a `SpeechOperation`, with a stall timeout and its own abort signal. */
export class SpeechRequest {
  readonly #controller = new AbortController();
  #stallTimer?: ReturnType<typeof setTimeout>;

  abort(reason: unknown): void {
    this.#controller.abort(reason);
  }

  /** Restarts the stall timeout. No-op unless the operation is running. */
  readonly restartStallTimeout = (): void => {
    if (this.#stallTimer !== undefined) this.#startStallTimeout();
  };

  /**
   * Runs the operation, and aborts it when any of `signals` aborts. Avoids `AbortSignal.any`, whose result has the
   * lifetime of the connection's signal and would retain every provider listener and each reply's audio.
   */
  async run<Result>(
    sessionPromise: Promise<SpeechSession>,
    operation: SpeechOperation<Result>,
    signals: AbortSignal[],
  ): Promise<Result> {
    const { signal } = this.#controller;
    const forwardAbort = (): void => this.abort(signals.find(({ aborted }) => aborted)?.reason);
    for (const source of signals) source.addEventListener("abort", forwardAbort);
    if (signals.some(({ aborted }) => aborted)) forwardAbort();
    try {
      const speech = await raceWithAbort(sessionPromise, signal);
      signal.throwIfAborted();
      this.#startStallTimeout();
      return await raceWithAbort(operation(speech, signal, this.restartStallTimeout), signal);
    } finally {
      clearTimeout(this.#stallTimer);
      this.#stallTimer = undefined;
      for (const source of signals) source.removeEventListener("abort", forwardAbort);
    }
  }

  #startStallTimeout(): void {
    clearTimeout(this.#stallTimer);
    this.#stallTimer = setTimeout(
      () => this.abort(new Error(`Speech provider produced no output for ${STALL_TIMEOUT_MS} ms`)),
      STALL_TIMEOUT_MS,
    );
  }
}

/** Returns a view of `speech` that calls `onCommit` when a preemptive reply generated through it starts to play. */
export function observeCommit(speech: SpeechSession, onCommit: () => void): SpeechSession {
  const generateReply: SpeechSession["generateReply"] = (request, sink, signal) => {
    void sink.committed?.then(onCommit, () => undefined);
    return speech.generateReply(request, sink, signal);
  };
  return new Proxy(speech, {
    get(target, name) {
      if (name === "generateReply") return generateReply;
      const member: unknown = Reflect.get(target, name);
      return typeof member === "function" ? member.bind(target) : member;
    },
  });
}
