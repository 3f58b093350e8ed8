import type { Execution } from "./execution.ts";
import type { NodeRun } from "./state.ts";

/** The context of an executing node run: the `Execution` that records its events, and its abort signal. */
export interface NodeRunContext {
  execution: Execution;
  nodeRun: NodeRun;
  signal: AbortSignal;
}

/** Commits pending events, then runs `effect`. Rejects as soon as `signal` aborts, without waiting for `effect`. */
export async function runDurableEffect<Result>(
  { execution, signal }: NodeRunContext,
  effect: () => Promise<Result>,
): Promise<Result> {
  execution.commit();
  signal.throwIfAborted();
  const stopped = Promise.withResolvers<never>();
  const onAbort = (): void => stopped.reject(signal.reason);
  signal.addEventListener("abort", onAbort);
  try {
    return await Promise.race([effect(), stopped.promise]);
  } finally {
    signal.removeEventListener("abort", onAbort);
  }
}
