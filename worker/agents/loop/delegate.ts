import { isJsonObject, type Json, type JsonObject } from "../../graph/json.ts";
import { LIMITS } from "../../graph/limits.ts";
import { toText } from "../../graph/value.ts";
import type { Mode } from "../document.ts";
import type { IndexedNode } from "../graph-index.ts";
import { getNodeRunIds } from "../run/derived-events.ts";
import type { NodeRunContext } from "../run/node-context.ts";
import {
  getHandoffChain,
  getHandoffRoot,
  getPendingAsyncChildren,
  isActive,
  isAsync,
  type NodeRun,
  type ToolCallState,
} from "../run/state.ts";

const MAX_HANDOFFS = 8;

export function recordToolResult(
  { execution, nodeRun }: NodeRunContext,
  call: ToolCallState,
  ok: boolean,
  result: Json,
): void {
  execution.record({ type: "tool_result", ...getNodeRunIds(nodeRun), call: call.index, ok, result });
}

export function spawnChild(
  { execution, nodeRun }: NodeRunContext,
  { node }: IndexedNode,
  options: { mode: Mode; args: JsonObject; call?: number; operation?: string },
): void {
  const nodeRunId = `${node.id}#${execution.state.nodeRuns.size + 1}`;
  execution.record({ type: "called", nodeRunId, nodeId: node.id, parentId: nodeRun.id, ...options });
}

/** Starts a child agent. Only in `sync` mode does the tool call stay pending until the child returns its text. */
export function delegateToChild(
  context: NodeRunContext,
  call: ToolCallState,
  child: IndexedNode,
  mode: Mode,
  message: string,
): void {
  const runningChild = getPendingAsyncChildren(context.nodeRun).find((asyncChild) => {
    return (
      asyncChild.indexedNode === child &&
      asyncChild.origin?.mode === "async_bidir" &&
      getHandoffChain(asyncChild).every(isActive)
    );
  });
  if (mode === "async_bidir" && runningChild) {
    sendMessage(context, runningChild, `Message from ${context.nodeRun.indexedNode.node.id}: ${message}`);
    recordToolResult(context, call, true, "Delivered.");
  } else if (context.nodeRun.depth >= LIMITS.nesting) {
    recordToolResult(
      context,
      call,
      false,
      `Agent and workflow nesting exceeds the maximum depth of ${LIMITS.nesting}.`,
    );
  } else {
    spawnChild(context, child, { mode, args: { message }, call: call.index });
    if (mode === "fire_forget") recordToolResult(context, call, true, "Started. Nothing will come back.");
    else if (mode !== "sync")
      recordToolResult(context, call, true, "Started. Its result will reach you in a later message.");
  }
}

export function handOffConversation(context: NodeRunContext, call: ToolCallState, child: IndexedNode): void {
  if (context.execution.state.handoffCount >= MAX_HANDOFFS) {
    const error = `The run exceeded the limit of ${MAX_HANDOFFS} handoffs. Check the agents for a handoff loop.`;
    context.execution.record({ type: "halt", status: "failed", error });
    throw new Error(error);
  }
  recordToolResult(context, call, true, `The conversation is now with ${child.node.id}, who answers from here on.`);
  spawnChild(context, child, { mode: "handoff", args: isJsonObject(call.args) ? call.args : {}, call: call.index });
}

export function replyToParent(context: NodeRunContext, call: ToolCallState, message: string): void {
  const { origin, indexedNode } = getHandoffRoot(context.nodeRun);
  if (origin) sendMessage(context, origin.parent, `Message from ${indexedNode.node.id}: ${message}`);
  recordToolResult(context, call, true, "Delivered.");
}

/**
 * Records an async child's result in the same commit as its final state, so it is delivered exactly once across
 * restarts.
 */
export function reportToParent(context: NodeRunContext): void {
  const { nodeRun, signal } = context;
  if (!nodeRun.origin || !isAsync(nodeRun) || signal.aborted) return;
  const { ok, result } = getChildResult(nodeRun);
  const name = nodeRun.indexedNode.node.id;
  sendMessage(
    context,
    nodeRun.origin.parent,
    `${ok ? `Result from ${name}` : `${name} failed`}: ${toText(result)}`,
    !ok,
  );
}

/** Returns the tool result that a finished child passes to its parent. */
export function getChildResult({ indexedNode, output, error = "" }: NodeRun): { ok: boolean; result: Json } {
  if (!output) return { ok: false, result: error };
  const { value } = output;
  return { ok: true, result: indexedNode.node.type === "agent" && isJsonObject(value) ? (value.text ?? "") : value };
}

/** Delivers a message to the inbox of the handoff root, which all agents in a handoff chain share. */
function sendMessage({ execution, nodeRun }: NodeRunContext, to: NodeRun, text: string, failed?: boolean): void {
  execution.record({ type: "message", ...getNodeRunIds(getHandoffRoot(to)), from: nodeRun.id, text, failed });
}
