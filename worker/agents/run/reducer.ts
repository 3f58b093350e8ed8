import { isJsonObject } from "../../graph/json.ts";
import type { IndexedNode } from "../graph-index.ts";
import { resolveOutgoingEdges, type SizedValue, toSizedValue } from "../schedule.ts";
import { addUsage, isTerminal, type RunEvent, type RunEventDataOf, ZERO_USAGE } from "./events.ts";
import { getHandoffRoot, isActive, type NodeRun, type RunState } from "./state.ts";

const NULL_VALUE: SizedValue = toSizedValue(null);

/**
 * The reducer for all run state changes, both live and during recovery. Mutates `state` and has no other side effect.
 */
export function applyEvent(state: RunState, event: RunEvent): void {
  switch (event.type) {
    case "run":
      if (state.status === "pending" && event.status === "in_progress") state.clockStartedAt = event.at;
      if (event.handedTo) state.handedTo = new Map(Object.entries(event.handedTo));
      if (isTerminal(event.status)) state.endedAt = event.at;
      state.status = event.status;
      state.error = event.error;
      return;
    case "halt":
      state.halt = event;
      return;
    case "clock":
      state.elapsedMs += event.at - (state.clockStartedAt ?? event.at);
      state.clockStartedAt = event.running ? event.at : undefined;
      return;
    case "node":
      applyNodeEvent(state, event, event.at);
      return;
    case "called":
      applyCalledEvent(state, event, event.at);
      return;
    default:
      applyNodeRunEvent(state, getOrThrow(state.nodeRuns, event.nodeRunId), event);
  }
}

function getOrThrow<Value>(values: Map<string, Value>, id: string): Value {
  const value = values.get(id);
  if (!value) throw new Error(`The run log references the unknown id "${id}".`);
  return value;
}

function addNodeRun(
  state: RunState,
  id: string,
  indexedNode: IndexedNode,
  at: number,
  rest: Partial<NodeRun>,
): NodeRun {
  const nodeRun: NodeRun = {
    id,
    indexedNode,
    state: "in_progress",
    input: NULL_VALUE,
    startedAt: at,
    usage: ZERO_USAGE,
    depth: state.header.depth,
    isDetached: false,
    approvals: [],
    wasSent: false,
    messages: [],
    calls: [],
    round: [],
    roundCount: 0,
    inbox: [],
    children: [],
    ...rest,
  };
  state.nodeRuns.set(id, nodeRun);
  state.active.add(nodeRun);
  if (!nodeRun.isDetached) state.awaitedCount++;
  return nodeRun;
}

function addScheduledNodeRun(state: RunState, indexedNode: IndexedNode, at: number): NodeRun {
  const decision = state.schedule.ready.get(indexedNode);
  state.schedule.ready.delete(indexedNode);
  return addNodeRun(state, indexedNode.node.id, indexedNode, at, {
    input: decision?.action === "run" ? decision.input : NULL_VALUE,
  });
}

function applyNodeEvent(state: RunState, eventData: RunEventDataOf<"node">, at: number): void {
  const indexedNode = getOrThrow(state.graphIndex.indexedNodes, eventData.nodeId);
  const nodeRun = state.nodeRuns.get(eventData.nodeRunId) ?? addScheduledNodeRun(state, indexedNode, at);
  nodeRun.state = eventData.state;
  if (isActive(nodeRun)) return;
  state.active.delete(nodeRun);
  if (!nodeRun.isDetached) state.awaitedCount--;
  nodeRun.endedAt = at;
  nodeRun.error = eventData.error;
  nodeRun.case = eventData.case;
  if (eventData.state === "completed")
    nodeRun.output = eventData.output === undefined ? nodeRun.input : toSizedValue(eventData.output);
  if (nodeRun.origin) return;
  const { output } = nodeRun;
  if (output) resolveOutgoingEdges(state.schedule, indexedNode, { state: "completed", output, case: eventData.case });
  else if (eventData.state === "failed")
    resolveOutgoingEdges(state.schedule, indexedNode, { state: "failed", error: eventData.error ?? "" });
  else resolveOutgoingEdges(state.schedule, indexedNode, { state: "skipped" });
}

function applyCalledEvent(state: RunState, eventData: RunEventDataOf<"called">, at: number): void {
  const { mode, args, operation } = eventData;
  const parent = getOrThrow(state.nodeRuns, eventData.parentId);
  const child = addNodeRun(
    state,
    eventData.nodeRunId,
    getOrThrow(state.graphIndex.indexedNodes, eventData.nodeId),
    at,
    {
      origin: { parent, mode, args, operation },
      input: parent.input,
      depth: parent.depth + (mode === "handoff" ? 0 : 1),
      isDetached: parent.isDetached || mode === "fire_forget",
    },
  );
  parent.children.push(child);
  const call = parent.calls[eventData.call ?? -1];
  if (call) call.child = child;
  if (mode === "handoff") parent.successor = child;
  if (mode === "handoff" && call) state.handoffCount++;
}

function applyNodeRunEvent(state: RunState, nodeRun: NodeRun, event: RunEvent): void {
  switch (event.type) {
    case "prompt": {
      const input = nodeRun.input.value;
      const files = !nodeRun.origin && isJsonObject(input) && Array.isArray(input.files) ? input.files : undefined;
      nodeRun.messages.push({ role: "user", text: event.text, files });
      return;
    }
    case "reply": {
      const toolCalls = event.toolCalls.map(({ call, ...rest }) => rest);
      nodeRun.messages.push({ role: "assistant", text: event.text, toolCalls, reasoning: event.reasoning });
      nodeRun.round = event.toolCalls.map(({ call, ...rest }) => ({ ...rest, index: call }));
      nodeRun.calls.push(...nodeRun.round);
      if (toolCalls.length > 0) nodeRun.roundCount++;
      nodeRun.usage = addUsage(nodeRun.usage, event.usage);
      return;
    }
    case "usage":
      nodeRun.usage = addUsage(nodeRun.usage, event.usage);
      return;
    case "tool_result":
      applyToolResult(nodeRun, event);
      return;
    case "sending":
      nodeRun.wasSent = true;
      return;
    case "message":
      nodeRun.inbox.push(event);
      return;
    case "messages_read": {
      const texts = getHandoffRoot(nodeRun)
        .inbox.splice(0)
        .map(({ text }) => text);
      nodeRun.messages.push({ role: "user", text: texts.join("\n\n") });
      return;
    }
    case "approval": {
      const request = { ...event };
      if (!event.source) nodeRun.approval = request;
      nodeRun.approvals.push(request);
      state.approvals.set(event.id, request);
      return;
    }
    case "decision":
      getOrThrow(state.approvals, event.id).decision = event.decision;
  }
}

/** Appends a round's tool results to `messages` in call order, once all of them are available. */
function applyToolResult(
  { calls, round, messages }: NodeRun,
  { call: index, ok, result }: RunEventDataOf<"tool_result">,
): void {
  const call = calls[index];
  if (call) call.response = { ok, result };
  if (round.some(({ response }) => !response)) return;
  for (const { id, name, response } of round) if (response) messages.push({ role: "tool", id, name, ...response });
}
