import { deriveStatusEvents, deriveTimeoutEvents, isApprovalPending } from "./derived-events.ts";
import { isTerminal, type RunEvent, type RunEventData } from "./events.ts";
import { applyEvent } from "./reducer.ts";
import type { Services } from "./services.ts";
import { createStartEvent } from "./start-node.ts";
import { createRunState, isSettled, type NodeRun, type RunHeader, type RunState } from "./state.ts";

/** Executes a node run from its stored state to completion. Never rejects. */
export type NodeExecutor = (execution: Execution, nodeRun: NodeRun, signal: AbortSignal) => Promise<void>;

/** An executing run. When constructed from a stored log, it resumes as if it had not been interrupted. */
export class Execution {
  readonly state: RunState;
  readonly events: RunEvent[];
  readonly services: Services;
  readonly #executeNode: NodeExecutor;
  readonly #controllers = new Map<NodeRun, AbortController>();
  readonly #watchers = new Set<() => void>();
  #storedEventCount: number;
  #unstartedNodeRuns: NodeRun[];
  #isCommitScheduled = false;

  constructor(header: RunHeader, events: RunEvent[], services: Services, executeNode: NodeExecutor) {
    this.state = createRunState(header);
    for (const event of events) applyEvent(this.state, event);
    this.events = events;
    this.services = services;
    this.#executeNode = executeNode;
    this.#storedEventCount = events.length;
    this.#unstartedNodeRuns = [...this.state.active];
  }

  /** Events recorded with no `await` between them are committed atomically. */
  record(eventData: RunEventData): void {
    this.#appendEvent(eventData, this.services.now());
    if (this.#isCommitScheduled) return;
    this.#isCommitScheduled = true;
    queueMicrotask(() => this.commit());
  }

  /** Records the start of ready nodes, persists all new events, and then starts the new node runs. */
  commit(): void {
    const { state } = this;
    const now = this.services.now();
    this.#isCommitScheduled = false;
    if (state.status !== "pending" && !state.halt) {
      for (const [indexedNode, decision] of state.schedule.ready)
        this.#appendEvent(createStartEvent(state, indexedNode, decision), now);
    }
    for (const eventData of deriveStatusEvents(state)) this.#appendEvent(eventData, now);
    if (this.#storedEventCount < this.events.length)
      this.services.storeEvents(this.events.slice(this.#storedEventCount));
    this.#storedEventCount = this.events.length;
    for (const nodeRun of this.#unstartedNodeRuns.splice(0)) this.#startNodeRun(nodeRun);
    if (state.halt) for (const nodeRun of state.active) this.cancel(nodeRun);
    for (const watcher of this.#watchers) watcher();
  }

  /** Resolves when `predicate` is true, checking after each commit. Rejects if `signal` aborts first. */
  waitUntil(predicate: () => boolean, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const checkPredicate = (): void => {
        if (!signal?.aborted && !predicate()) return;
        this.#watchers.delete(checkPredicate);
        signal?.removeEventListener("abort", checkPredicate);
        if (signal?.aborted) reject(signal.reason);
        else resolve();
      };
      this.#watchers.add(checkPredicate);
      signal?.addEventListener("abort", checkPredicate);
      checkPredicate();
    });
  }

  /** Moves a pending run to `in_progress`. */
  start(handedTo?: Record<string, string>): void {
    if (this.state.status !== "pending" || this.state.halt) return;
    this.#appendEvent({ type: "run", status: "in_progress", handedTo }, this.services.now());
    this.commit();
  }

  /** Records events for the run timeout and the approval timeouts that have expired. */
  processTimeouts(): void {
    const now = this.services.now();
    for (const eventData of deriveTimeoutEvents(this.state, now)) this.#appendEvent(eventData, now);
    this.commit();
  }

  decideApproval(id: string, approve: boolean): "decided" | "unknown" | "closed" {
    this.processTimeouts();
    const request = this.state.approvals.get(id);
    if (!request) return "unknown";
    if (this.state.halt || !isApprovalPending(this.state, request)) return "closed";
    const { nodeRunId, nodeId } = request;
    this.record({ type: "decision", nodeRunId, nodeId, id, decision: approve ? "approved" : "rejected" });
    this.commit();
    return "decided";
  }

  /** Resolves when every node run has ended. The status of a finished run is unchanged. */
  stop(): Promise<void> {
    if (!isSettled(this.state) && !this.state.halt) this.record({ type: "halt", status: "stopped" });
    return this.waitUntil(() => isSettled(this.state));
  }

  cancel(nodeRun: NodeRun): void {
    this.#controllers
      .get(nodeRun)
      ?.abort(new Error(this.state.halt?.error ?? "Execution was aborted before completion."));
  }

  #appendEvent(eventData: RunEventData, at: number): void {
    const event = { sequence: this.events.length + 1, at, ...eventData };
    const isNew = "nodeRunId" in eventData && !this.state.nodeRuns.has(eventData.nodeRunId);
    applyEvent(this.state, event);
    this.events.push(event);
    const nodeRun = isNew ? this.state.nodeRuns.get(eventData.nodeRunId) : undefined;
    if (nodeRun && !isTerminal(nodeRun.state)) this.#unstartedNodeRuns.push(nodeRun);
  }

  #startNodeRun(nodeRun: NodeRun): void {
    const controller = new AbortController();
    this.#controllers.set(nodeRun, controller);
    // Deferred, because the executor commits before each effect and `commit` is not reentrant.
    queueMicrotask(() => {
      void this.#executeNode(this, nodeRun, controller.signal).finally(() => this.#controllers.delete(nodeRun));
    });
  }
}
