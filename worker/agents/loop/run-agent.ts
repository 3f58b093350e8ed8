import type { Json } from "../../graph/json.ts";
import { formatErrorForLog } from "../../primitives/errors.ts";
import type { AgentNodeOf } from "../document.ts";
import { collectReachable, type IndexedNode } from "../graph-index.ts";
import { createNodeStateEvent, getNodeRunIds } from "../run/derived-events.ts";
import { type NodeRunContext, runDurableEffect } from "../run/node-context.ts";
import { buildNodeScope } from "../run/scope.ts";
import { getHandoffChain, getHandoffRoot, getPendingAsyncChildren, isActive, type NodeRun } from "../run/state.ts";
import { getNodeSources } from "../sources.ts";
import { getChildResult, recordToolResult, spawnChild } from "./delegate.ts";
import { loadHistory, saveToMemory } from "./history.ts";
import { type AgentLoopContext, isUserFacing, runModelStep } from "./model-step.ts";
import { buildAgentOutput } from "./output.ts";
import { renderInstructions, renderUserPrompt } from "./prompt.ts";
import { runToolRound } from "./round.ts";
import { buildToolSet } from "./tool-set.ts";

/**
 * Runs the agent loop. Each step depends only on stored state, so the same code starts and resumes a node run.
 * `onComplete` is called synchronously after the last inbox check, so no message is left unread.
 */
export async function runAgent(
  context: NodeRunContext,
  node: AgentNodeOf<"agent">,
  onComplete: (output: Json) => void,
): Promise<void> {
  const { execution, nodeRun } = context;
  const scope = buildNodeScope(execution.state, nodeRun, getNodeSources(node));
  if (nodeRun.origin?.mode !== "handoff" && nodeRun.messages.length === 0) {
    execution.record({ type: "prompt", ...getNodeRunIds(nodeRun), text: renderUserPrompt(node, nodeRun, scope) });
    const handoffTarget = findHandoffTarget(context);
    if (handoffTarget) spawnChild(context, handoffTarget, { mode: "handoff", args: {} });
  } else discardInterruptedDeltas(context, node);

  let loopContext: AgentLoopContext | undefined;
  const { inbox } = getHandoffRoot(nodeRun);
  while (!nodeRun.successor) {
    if (!loopContext) {
      const { system, predefined } = renderInstructions(node, scope);
      const [history, toolSet] = await Promise.all([loadHistory(context, node), buildToolSet(context)]);
      loopContext = { system, history: [...predefined, ...history], toolSet };
    }
    await runToolRound(context, node, loopContext.toolSet);
    if (nodeRun.successor) break;
    readInbox(context, node);
    const last = nodeRun.messages.at(-1);
    if (last?.role !== "assistant") await runModelStep(context, node, loopContext);
    else if (getPendingAsyncChildren(nodeRun).length > 0) await waitForAsyncChildren(context);
    else {
      const output = buildAgentOutput(node, nodeRun, last.text);
      await runDurableEffect(context, () => saveToMemory(context));
      if (inbox.length === 0) return onComplete(output);
    }
  }
  if (nodeRun.successor) onComplete(await waitForSuccessorOutput(context, nodeRun.successor));
}

/** Returns the chat's current handoff target, if it is still reachable by handoff edges in this version. */
function findHandoffTarget({ execution, nodeRun }: NodeRunContext): IndexedNode | undefined {
  const id = nodeRun.origin ? undefined : execution.state.handedTo.get(nodeRun.indexedNode.node.id);
  if (id === undefined) return undefined;
  const getHandoffTargets = ({ uses }: IndexedNode): IndexedNode[] =>
    uses.filter(({ edge }) => edge.mode === "handoff").map(({ to }) => to);
  return [...collectReachable([nodeRun.indexedNode], getHandoffTargets)].find(
    (indexedNode) => indexedNode !== nodeRun.indexedNode && indexedNode.node.id === id,
  );
}

/** Records a `retry` event if a restart interrupted a streamed reply, so that clients discard its deltas. */
function discardInterruptedDeltas({ execution, nodeRun }: NodeRunContext, node: AgentNodeOf<"agent">): void {
  const last = execution.events.findLast((event) => {
    return "nodeRunId" in event && event.nodeRunId === nodeRun.id && event.type !== "message";
  });
  if (last?.type !== "delta") return;
  execution.record({
    type: "retry",
    ...getNodeRunIds(nodeRun),
    error: "The run restarted.",
    isAnswer: isUserFacing(node, nodeRun),
  });
}

function readInbox({ execution, nodeRun }: NodeRunContext, node: AgentNodeOf<"agent">): void {
  const { inbox } = getHandoffRoot(nodeRun);
  if (inbox.length === 0) return;
  const failure = node.onToolError === "fail" && inbox.find(({ failed }) => failed);
  if (failure) throw new Error(failure.text);
  if (nodeRun.state === "waiting") execution.record(createNodeStateEvent(nodeRun, "in_progress"));
  execution.record({ type: "messages_read", ...getNodeRunIds(nodeRun) });
}

async function waitForAsyncChildren({ execution, nodeRun, signal }: NodeRunContext): Promise<void> {
  if (nodeRun.state !== "waiting") execution.record(createNodeStateEvent(nodeRun, "waiting"));
  await execution.waitUntil(
    () => getHandoffRoot(nodeRun).inbox.length > 0 || getPendingAsyncChildren(nodeRun).length === 0,
    signal,
  );
}

async function waitForSuccessorOutput(context: NodeRunContext, successor: NodeRun): Promise<Json> {
  await context.execution.waitUntil(() => !isActive(successor), context.signal);
  if (!successor.output) throw new Error(successor.error);
  await runDurableEffect(context, () => saveToMemory(context));
  return successor.output.value;
}

/**
 * Runs before an agent fails or stops. Cancels its children and records a result for each pending tool call, so its
 * memory stays valid.
 */
export async function cleanUpAgent(context: NodeRunContext, error: string): Promise<void> {
  const { execution, nodeRun, signal } = context;
  const children = nodeRun.children.filter(({ origin }) => origin?.mode !== "fire_forget");
  execution.commit();
  for (const child of children) execution.cancel(child);
  await execution.waitUntil(() => !children.some(isActive));
  for (const call of nodeRun.round.filter((toolCall) => !toolCall.response)) {
    const { ok, result } = call.child ? getChildResult(call.child) : { ok: false, result: error };
    recordToolResult(context, call, ok, result);
  }
  // A message that the provider rejected is not stored, because it would fail every later run too.
  const hasToolCalls = getHandoffChain(nodeRun).some(({ calls }) => calls.length > 0);
  if (hasToolCalls || signal.aborted)
    await saveToMemory(context).catch((error) => console.error(formatErrorForLog(error)));
}
