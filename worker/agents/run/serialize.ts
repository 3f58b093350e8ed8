import type { Json } from "../../graph/json.ts";
import type { IndexedNode } from "../graph-index.ts";
import { getSinkOutputs, mergeOutputs, type SizedValue, toSizedValue } from "../schedule.ts";
import { getPendingApprovals } from "./derived-events.ts";
import { addUsage, isTerminal, ZERO_USAGE } from "./events.ts";
import type { Approval, NodeRunRecord, RunRecord, RunSummary } from "./record.ts";
import { isActive, type NodeRun, type RunState } from "./state.ts";

/**
 * Maximum total JSON length of the values in one response. A value that passes through 1,000 nodes is stored once but
 * serialized 1,000 times.
 */
const MAX_RESPONSE_LENGTH = 8 * 1024 * 1024;

/** Returns a function that deducts `values` from the response size budget, or returns false if they exceed it. */
function createSizeBudget(): (...values: (SizedValue | undefined)[]) => boolean {
  let remainingBudget = MAX_RESPONSE_LENGTH;
  return (...values) => {
    const size = values.reduce((sum, value) => sum + (value?.size ?? 0), 0);
    if (size > remainingBudget) return false;
    remainingBudget -= size;
    return true;
  };
}

const toIsoString = (ms: number): string => new Date(ms).toISOString();

export function buildRunSummary({ header, status, error, endedAt, nodeRuns }: RunState): RunSummary {
  const { id, workflowId, version, trigger, chatId, startedAt } = header;
  let usage = ZERO_USAGE;
  for (const nodeRun of nodeRuns.values()) if (nodeRun.usage !== ZERO_USAGE) usage = addUsage(usage, nodeRun.usage);
  const durationMs = endedAt === undefined ? null : endedAt - startedAt;
  return {
    id,
    workflowId,
    version,
    trigger,
    chatId,
    status,
    error: error ?? null,
    startedAt: toIsoString(startedAt),
    durationMs,
    usage,
  };
}

export function getRunOutput(state: RunState): Json {
  return isTerminal(state.status) ? mergeOutputs(getSinkOutputs(state.graphIndex, state.schedule).values) : null;
}

export function buildApprovalRecords(state: RunState): Approval[] {
  return getPendingApprovals(state).map(({ id, nodeId, nodeRunId, tool, args, expiresAt }) => {
    return { id, nodeId, nodeRunId, tool, args, expiresAt: toIsoString(expiresAt) };
  });
}

export function buildRunRecord(state: RunState): RunRecord {
  const selectedNodeRuns = new Map<IndexedNode, NodeRun>();
  for (const nodeRun of state.nodeRuns.values()) {
    const other = selectedNodeRuns.get(nodeRun.indexedNode);
    if (!other || getDisplayPriority(nodeRun) >= getDisplayPriority(other))
      selectedNodeRuns.set(nodeRun.indexedNode, nodeRun);
  }
  const tryReserve = createSizeBudget();
  const nodes: RunRecord["nodes"] = {};
  for (const [id, indexedNode] of state.graphIndex.indexedNodes) {
    const nodeRun = selectedNodeRuns.get(indexedNode);
    const canStillRun = !isTerminal(state.status) && state.schedule.reachable.has(indexedNode);
    if (!nodeRun) nodes[id] = { state: canStillRun ? "pending" : "skipped" };
    else if (tryReserve(nodeRun.output))
      nodes[id] = { state: nodeRun.state, output: nodeRun.output?.value, error: nodeRun.error };
    else nodes[id] = { state: nodeRun.state, omitted: true };
  }
  return { ...buildRunSummary(state), output: getRunOutput(state), nodes, approvals: buildApprovalRecords(state) };
}

/** Returns the display priority among a node's runs: the scheduled run, then an active run, then the latest. */
function getDisplayPriority(nodeRun: NodeRun): number {
  if (nodeRun.state === "skipped") return 0;
  if (!nodeRun.origin) return 3;
  return isActive(nodeRun) ? 2 : 1;
}

export function buildExecutionTree({ nodeRuns }: RunState): NodeRunRecord[] {
  const tryReserve = createSizeBudget();
  return [...nodeRuns.values()].map((nodeRun) => {
    const record = buildNodeRunRecord(nodeRun);
    return tryReserve(getNodeRunInput(nodeRun), nodeRun.output)
      ? record
      : { ...record, input: null, output: null, omitted: true };
  });
}

export function buildNodeRunRecord(nodeRun: NodeRun): NodeRunRecord {
  const { id, indexedNode, origin, state, startedAt, endedAt, usage } = nodeRun;
  return {
    id,
    nodeId: indexedNode.node.id,
    type: indexedNode.node.type,
    parentId: origin?.parent.id ?? null,
    mode: origin?.mode ?? null,
    state,
    input: getNodeRunInput(nodeRun).value,
    output: nodeRun.output?.value ?? null,
    error: nodeRun.error ?? null,
    case: nodeRun.case ?? null,
    startedAt: toIsoString(startedAt),
    durationMs: endedAt === undefined ? null : endedAt - startedAt,
    usage,
  };
}

function getNodeRunInput({ approval, origin, input }: NodeRun): SizedValue {
  const args = approval?.args ?? origin?.args;
  return args ? toSizedValue(args) : input;
}
