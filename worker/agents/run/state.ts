import type { Json, JsonObject } from "../../graph/json.ts";
import type { ParentRun } from "../../graph/tool.ts";
import type { AgentDocument, Mode } from "../document.ts";
import { buildGraphIndex, type GraphIndex, type IndexedNode } from "../graph-index.ts";
import type { Message, ModelToolCall } from "../loop/message.ts";
import { createSchedule, type Schedule, type SizedValue } from "../schedule.ts";
import { isTerminal, type RunEventDataOf, type RunStatus, type TokenUsage } from "./events.ts";
import type { Trigger } from "./record.ts";

/** The immutable parameters of a run. The header and the events determine the whole state. */
export interface RunHeader {
  id: string;
  workflowId: string;
  version: number | null;
  document: AgentDocument;
  start: string;
  input: JsonObject;
  trigger: Trigger;
  /** The nesting depth of workflows and agents. */
  depth: number;
  parent?: ParentRun;
  chatId: string | null;
  /** The lease that counts an anonymous user's run toward `maxConcurrent`. */
  leaseId?: string;
  startedAt: number;
}

export interface ToolCallState extends ModelToolCall {
  index: number;
  child?: NodeRun;
  response?: { ok: boolean; result: Json };
}

export type ApprovalRequest = RunEventDataOf<"approval"> & { decision?: RunEventDataOf<"decision">["decision"] };

export interface NodeRun {
  id: string;
  indexedNode: IndexedNode;
  state: RunStatus;
  /** The input from the scheduler. A called node inherits its parent's input. */
  input: SizedValue;
  output?: SizedValue;
  error?: string;
  case?: string;
  startedAt: number;
  endedAt?: number;
  usage: TokenUsage;
  /** The parent node run and call arguments. Set only if an agent called this node. */
  origin?: { parent: NodeRun; mode: Mode; args: JsonObject; operation?: string };
  depth: number;
  /**
   * True if this node run descends from a `fire_forget` call. The run's result does not wait for a detached node run.
   */
  isDetached: boolean;
  approval?: ApprovalRequest;
  /** The approval requests of this node run and of its nested workflow run. */
  approvals: ApprovalRequest[];
  wasSent: boolean;
  messages: Message[];
  calls: ToolCallState[];
  /** The tool calls of the latest model reply. */
  round: ToolCallState[];
  roundCount: number;
  inbox: RunEventDataOf<"message">[];
  children: NodeRun[];
  /** The target of this agent's handoff. */
  successor?: NodeRun;
}

export interface RunState {
  header: RunHeader;
  graphIndex: GraphIndex;
  schedule: Schedule;
  status: RunStatus;
  error?: string;
  endedAt?: number;
  halt?: RunEventDataOf<"halt">;
  nodeRuns: Map<string, NodeRun>;
  active: Set<NodeRun>;
  /** The count of active node runs that are not detached. */
  awaitedCount: number;
  /** All approval requests, including decided ones, keyed by approval id. */
  approvals: Map<string, ApprovalRequest>;
  handoffCount: number;
  /** Maps a scheduled agent's id to its handoff target's id. */
  handedTo: Map<string, string>;
  elapsedMs: number;
  /** The timestamp at which the timeout clock last started. Undefined while the clock is not running. */
  clockStartedAt?: number;
}

export function createRunState(header: RunHeader): RunState {
  const graphIndex = buildGraphIndex(header.document);
  const start = graphIndex.indexedNodes.get(header.start);
  if (!start) throw new Error(`Start node "${header.start}" was not found.`);
  return {
    header,
    graphIndex,
    schedule: createSchedule(start, header.input),
    status: "pending",
    nodeRuns: new Map(),
    active: new Set(),
    awaitedCount: 0,
    approvals: new Map(),
    handoffCount: 0,
    handedTo: new Map(),
    elapsedMs: 0,
  };
}

export function isActive(nodeRun: NodeRun): boolean {
  return !isTerminal(nodeRun.state);
}

/** True if the run and all of its detached children have ended. */
export function isSettled(state: RunState): boolean {
  return isTerminal(state.status) && state.active.size === 0;
}

/** Returns the first node run of the handoff chain, which is `nodeRun` itself if it is not a handoff target. */
export function getHandoffRoot(nodeRun: NodeRun): NodeRun {
  return nodeRun.origin?.mode === "handoff" ? getHandoffRoot(nodeRun.origin.parent) : nodeRun;
}

/** Returns all node runs in the handoff chain, in order. */
export function getHandoffChain(nodeRun: NodeRun): NodeRun[] {
  const chain: NodeRun[] = [];
  for (let next: NodeRun | undefined = getHandoffRoot(nodeRun); next; next = next.successor) chain.push(next);
  return chain;
}

export function isAsync({ origin }: NodeRun): boolean {
  return origin?.mode === "async_inject" || origin?.mode === "async_bidir";
}

/** Returns the active async children of all agents in the handoff chain. */
export function getPendingAsyncChildren(nodeRun: NodeRun): NodeRun[] {
  return getHandoffChain(nodeRun).flatMap(({ children }) =>
    children.filter((child) => isAsync(child) && isActive(child)),
  );
}
