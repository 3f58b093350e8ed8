import { AGENT_DEFAULTS } from "../document.ts";
import { getSinkOutputs } from "../schedule.ts";
import { isTerminal, type RunEventData, type RunEventDataOf, type RunStatus } from "./events.ts";
import {
  type ApprovalRequest,
  getHandoffRoot,
  getPendingAsyncChildren,
  isActive,
  isAsync,
  type NodeRun,
  type RunState,
} from "./state.ts";

export function createNodeStateEvent(nodeRun: NodeRun, state: RunStatus): RunEventDataOf<"node"> {
  return { type: "node", ...getNodeRunIds(nodeRun), state };
}

export function getNodeRunIds({ id, indexedNode }: NodeRun): { nodeRunId: string; nodeId: string } {
  return { nodeRunId: id, nodeId: indexedNode.node.id };
}

export function getPendingApprovals(state: RunState): ApprovalRequest[] {
  return [...state.approvals.values()].filter((request) => isApprovalPending(state, request));
}

export function isApprovalPending({ nodeRuns }: RunState, { decision, nodeRunId }: ApprovalRequest): boolean {
  const nodeRun = nodeRuns.get(nodeRunId);
  return !decision && nodeRun !== undefined && isActive(nodeRun);
}

/** Returns the events implied by the node run states: blocked agents, the run status and the timeout clock. */
export function deriveStatusEvents(state: RunState): RunEventData[] {
  const events = state.approvals.size > 0 && !state.halt ? deriveBlockingEvents(state) : [];
  if (isTerminal(state.status) || state.awaitedCount > 0) return events;
  if (state.halt) {
    if (state.active.size === 0) events.push({ type: "run", status: state.halt.status, error: state.halt.error });
  } else if (state.status !== "pending" && state.schedule.ready.size === 0) {
    const error = state.schedule.failure ?? getSinkOutputs(state.graphIndex, state.schedule).error;
    events.push({ type: "run", status: error ? "failed" : "completed", error });
  }
  return events;
}

/** Returns events for the timeouts that have expired at `now`. */
export function deriveTimeoutEvents(state: RunState, now: number): RunEventData[] {
  if (now >= getRunDeadline(state)) {
    const error = `The run exceeded its execution timeout of ${getTimeoutSeconds(state)} seconds (settings.timeoutSeconds).`;
    return [{ type: "halt", status: "failed", error }];
  }
  return getPendingApprovals(state)
    .filter(({ expiresAt }) => now >= expiresAt)
    .map(({ nodeRunId, nodeId, id }) => ({ type: "decision", nodeRunId, nodeId, id, decision: "expired" }));
}

/** Returns the timestamp at which the next timeout expires, or Infinity if there is none. */
export function getNextDeadline(state: RunState): number {
  return Math.min(getRunDeadline(state), ...getPendingApprovals(state).map(({ expiresAt }) => expiresAt));
}

function getTimeoutSeconds({ header }: RunState): number {
  return header.document.settings?.timeoutSeconds ?? AGENT_DEFAULTS.timeoutSeconds;
}

function getRunDeadline(state: RunState): number {
  if (state.clockStartedAt === undefined || state.halt || state.active.size === 0) return Number.POSITIVE_INFINITY;
  return state.clockStartedAt + getTimeoutSeconds(state) * 1000 - state.elapsedMs;
}

function isAwaitingApproval(nodeRun: NodeRun): boolean {
  return isActive(nodeRun) && nodeRun.approvals.some(({ decision }) => !decision);
}

/** Returns the active children that the node run waits for synchronously. */
function getBlockingChildren({ children }: NodeRun): NodeRun[] {
  return children.filter((child) => isActive(child) && !isAsync(child) && child.origin?.mode !== "fire_forget");
}

function isBlocked(nodeRun: NodeRun): boolean {
  const blockingChildren = getBlockingChildren(nodeRun);
  return isAwaitingApproval(nodeRun) || (blockingChildren.length > 0 && blockingChildren.every(isBlocked));
}

/** True if the node run is only waiting for an approval or for its children. */
function isIdle(nodeRun: NodeRun): boolean {
  if (nodeRun.state === "waiting")
    return getHandoffRoot(nodeRun).inbox.length === 0 && getPendingAsyncChildren(nodeRun).length > 0;
  return isAwaitingApproval(nodeRun) || getBlockingChildren(nodeRun).length > 0;
}

/**
 * Returns the events for changes to the `blocked` status and the timeout clock. A run becomes `blocked` only when no
 * node run can progress, so a waiting client receives all pending approvals.
 */
function deriveBlockingEvents(state: RunState): RunEventData[] {
  const active = [...state.active];
  const events: RunEventData[] = active
    .filter((nodeRun) => isBlocked(nodeRun) !== (nodeRun.state === "blocked"))
    .map((nodeRun) => createNodeStateEvent(nodeRun, nodeRun.state === "blocked" ? "in_progress" : "blocked"));
  const running = !active.every(isIdle);
  if (active.length > 0 && running !== (state.clockStartedAt !== undefined)) events.push({ type: "clock", running });
  const awaited = active.filter(({ isDetached }) => !isDetached);
  const status = awaited.every(isIdle) ? "blocked" : "in_progress";
  if (awaited.length > 0 && status !== state.status) events.push({ type: "run", status });
  return events;
}

/** The approvals that a nested run reports to its parent. It is the full list, so delivery is idempotent. */
export interface ApprovalReport {
  runId: string;
  parentNodeRunId: string;
  approvals: Pick<ApprovalRequest, "id" | "tool" | "args" | "expiresAt" | "decision">[];
}

/**
 * Builds a nested run's `ApprovalReport`. Includes a pending approval only while the run is `blocked`, because it
 * pauses the parent's timeout clock.
 */
export function buildApprovalReport(state: RunState, parentNodeRunId: string): ApprovalReport {
  const approvals = [...state.approvals.values()].flatMap((request) => {
    const { id, tool, args, expiresAt } = request;
    if (!isApprovalPending(state, request))
      return { id, tool, args: {}, expiresAt, decision: request.decision ?? "expired" };
    return state.status === "blocked" ? { id, tool, args, expiresAt } : [];
  });
  return { runId: state.header.id, parentNodeRunId, approvals };
}

/** Returns the events that mirror a nested run's approvals in the parent run. */
export function deriveRelayedEvents(
  state: RunState,
  { runId, parentNodeRunId, approvals }: ApprovalReport,
): RunEventData[] {
  const nodeRun = state.nodeRuns.get(parentNodeRunId);
  if (!nodeRun || !isActive(nodeRun) || state.halt) return [];
  return approvals.flatMap(({ id: sourceId, decision, ...call }): RunEventData[] => {
    const baseFields = { ...getNodeRunIds(nodeRun), id: `${runId}.${sourceId}` };
    const existing = state.approvals.get(baseFields.id);
    if (decision) return existing && !existing.decision ? [{ type: "decision", ...baseFields, decision }] : [];
    return existing ? [] : [{ type: "approval", ...baseFields, ...call, source: { runId, id: sourceId } }];
  });
}
