import { Outbox } from "../../durable/outbox.ts";
import type { Env } from "../../env.ts";
import type { JsonObject } from "../../graph/json.ts";
import { buildWorkflowRunId } from "../../outbound/tools/workflow.ts";
import { emitEvent } from "../../outbound/webhooks/emit.ts";
import { type RunErrorRow, saveRun } from "../../store/agents/run-writes.ts";
import { releaseLease } from "../../store/leases.ts";
import type { EventType } from "../../store/webhook-events.ts";
import { getNodeTool } from "../graph-index.ts";
import { createChatForwarder } from "./chat-feed.ts";
import { buildApprovalReport } from "./derived-events.ts";
import { isTerminal } from "./events.ts";
import type { Execution } from "./execution.ts";
import { buildIdempotencyKey } from "./run-tool.ts";
import { buildApprovalRecords, buildRunSummary, getRunOutput } from "./serialize.ts";
import { isSettled, type RunState } from "./state.ts";
import { getRunStub } from "./stub.ts";

const MAX_LOGGED_ERRORS = 200;
const MAX_ERROR_LENGTH = 2_000;

/**
 * Delivers a run's state to external receivers. Completion is not stored, which would add writes to every run: each
 * delivery is idempotent and is repeated after a restart.
 */
export class RunOutbox {
  readonly #env: Env;
  readonly #state: RunState;
  readonly #outbox: Outbox<"chat" | "children" | "parent" | "lease" | "history" | "webhooks">;
  /** The data of each `run.blocked` event by id. */
  readonly #blockedEvents = new Map<string, JsonObject>();
  /** Whether any webhook was enabled at the last history write. */
  #hasWebhooks = true;

  constructor(env: Env, execution: Execution) {
    this.#env = env;
    this.#state = execution.state;
    const { chatId } = execution.state.header;
    this.#outbox = new Outbox([
      ...(chatId === null ? [] : [{ name: "chat" as const, run: createChatForwarder(env, execution, chatId) }]),
      { name: "children", run: () => this.#stopNestedRuns() },
      { name: "parent", run: () => this.#notifyParent() },
      { name: "lease", run: () => this.#releaseLease() },
      { name: "history", run: () => this.#saveHistory() },
      { name: "webhooks", after: ["history"], run: () => this.#emitWebhookEvents() },
    ]);
  }

  get isEmpty(): boolean {
    return this.#outbox.isEmpty;
  }

  /** Forwards new events to the chat. Called after every commit. */
  forwardToChat(): Promise<void> {
    return this.#outbox.runTask("chat");
  }

  /**
   * Resynchronizes the chat and the `runs` row after a restore. An export is not a consistent snapshot, so the run's
   * log may be newer than both.
   */
  async syncAfterRestore(): Promise<void> {
    await Promise.all([this.forwardToChat(), this.#outbox.runTask("history")]);
  }

  stopChildren(): Promise<void> {
    return this.#outbox.runTask("children");
  }

  /** Queues a `run.blocked` event for each pending approval, which may be decided before the next delivery. */
  captureApprovals(): void {
    for (const approval of buildApprovalRecords(this.#state)) {
      this.#blockedEvents.set(`${this.#state.header.id}:${approval.id}`, { ...buildRunSummary(this.#state), approval });
    }
  }

  /** Delivers to all receivers. Called on a status change, an approval or a decision. Never rejects. */
  deliver(): Promise<boolean> {
    this.captureApprovals();
    return this.#outbox.deliver();
  }

  /** Emits pending webhook events even if the history write failed. Called before the run is deleted. */
  flushWebhooks(): Promise<void> {
    return this.#outbox.runTask("webhooks");
  }

  async #stopNestedRuns(): Promise<void> {
    const { nodeRuns, graphIndex } = this.#state;
    const interruptedNodeRuns = [...nodeRuns.values()].filter(({ wasSent, error }) => wasSent && error !== undefined);
    await Promise.all(
      interruptedNodeRuns.map((nodeRun) => {
        if (getNodeTool(graphIndex, nodeRun.indexedNode.node)?.type !== "workflow") return undefined;
        const key = buildIdempotencyKey(this.#state, nodeRun);
        return this.#outbox.runOnce(key, async () => getRunStub(this.#env, buildWorkflowRunId(key)).stop());
      }),
    );
  }

  async #notifyParent(): Promise<void> {
    const { header, approvals, status } = this.#state;
    if (!header.parent || approvals.size === 0 || isTerminal(status)) return;
    await getRunStub(this.#env, header.parent.runId).relay(buildApprovalReport(this.#state, header.parent.nodeRunId));
  }

  async #releaseLease(): Promise<void> {
    const { header, status } = this.#state;
    const { leaseId, workflowId } = header;
    if (leaseId && isTerminal(status))
      await this.#outbox.runOnce(leaseId, () => releaseLease(this.#env, workflowId, leaseId));
  }

  async #saveHistory(): Promise<void> {
    const summary = buildRunSummary(this.#state);
    const error = summary.error?.slice(0, MAX_ERROR_LENGTH) ?? null;
    const errorRows = buildErrorRows(this.#state);
    const saved = await saveRun(this.#env.DB, { ...summary, error }, errorRows, isSettled(this.#state));
    this.#hasWebhooks = saved.hasWebhooks;
  }

  async #emitWebhookEvents(): Promise<void> {
    const state = this.#state;
    for (const [id, data] of this.#blockedEvents) await this.#emitOnce("run.blocked", id, data);
    if (isTerminal(state.status)) {
      await this.#emitOnce("run.ended", state.header.id, { ...buildRunSummary(state), output: getRunOutput(state) });
    }
  }

  #emitOnce(type: EventType, id: string, data: JsonObject): Promise<void> {
    return this.#outbox.runOnce(`${type}:${id}`, async () => {
      if (this.#hasWebhooks) await emitEvent(this.#env, { id, type, data });
    });
  }
}

/** Returns a row for each failed node run, including handled failures. */
function buildErrorRows({ header, nodeRuns }: RunState): RunErrorRow[] {
  const failed = [...nodeRuns.values()].filter(({ state }) => state === "failed");
  return failed.slice(0, MAX_LOGGED_ERRORS).map(({ id, indexedNode, error = "", endedAt = 0 }) => ({
    id: `${header.id}:${id}`,
    workflowId: header.workflowId,
    runId: header.id,
    nodeId: indexedNode.node.id,
    nodeRunId: id,
    message: error.slice(0, MAX_ERROR_LENGTH),
    at: new Date(endedAt).toISOString(),
  }));
}
