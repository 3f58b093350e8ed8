import type { AgentNodeOf } from "../document.ts";
import { collectReachable, type IndexedNode } from "../graph-index.ts";
import { getNodeRunIds } from "../run/derived-events.ts";
import { type NodeRunContext, runDurableEffect } from "../run/node-context.ts";
import { getHandoffRoot, type NodeRun } from "../run/state.ts";
import type { Message } from "./message.ts";
import { isAtIterationLimit } from "./output.ts";
import { resolveToolChoice, type ToolSet } from "./tool-set.ts";

/** The values that are constant across iterations of the agent loop. */
export interface AgentLoopContext {
  system: string;
  /** The messages that precede this node run's messages. */
  history: Message[];
  toolSet: ToolSet;
}

/** Makes one model request, and records its `delta` events and its `reply` event. */
export async function runModelStep(
  context: NodeRunContext,
  node: AgentNodeOf<"agent">,
  { system, history, toolSet }: AgentLoopContext,
): Promise<void> {
  const { execution, nodeRun, signal } = context;
  const eventFields = { ...getNodeRunIds(nodeRun), isAnswer: isUserFacing(node, nodeRun) || undefined };
  const isFirst = !nodeRun.messages.some(({ role }) => role === "assistant");
  const areToolsDisabled = isAtIterationLimit(node, nodeRun) || node.toolChoice === "none";
  const reply = await runDurableEffect(context, () =>
    execution.services.callModel({
      settings: node,
      system,
      messages: [...history, ...nodeRun.messages],
      tools: [...toolSet.values()],
      toolChoice: areToolsDisabled ? "none" : resolveToolChoice(isFirst ? node.toolChoice : "auto", toolSet),
      signal,
      onDelta(text) {
        if (node.stream !== false && !signal.aborted) execution.record({ type: "delta", ...eventFields, text });
      },
      onRetry(error) {
        if (!signal.aborted) execution.record({ type: "retry", ...eventFields, error });
      },
    }),
  );
  const calls = areToolsDisabled ? [] : reply.toolCalls;
  const toolCalls = calls.map((call, index) => ({ ...call, call: nodeRun.calls.length + index }));
  execution.record({ type: "reply", ...eventFields, ...reply, toolCalls });
}

/**
 * True if replies go to the chat user: the handoff root is a scheduled agent with no downstream agent, and `node` has
 * no `output` schema.
 */
export function isUserFacing(node: AgentNodeOf<"agent">, nodeRun: NodeRun): boolean {
  const { origin, indexedNode } = getHandoffRoot(nodeRun);
  if (origin || node.output) return false;
  const getSuccessors = (from: IndexedNode): IndexedNode[] =>
    from.outgoing.filter(({ edge }) => edge.type !== "error").map(({ to }) => to);
  const downstream = collectReachable(getSuccessors(indexedNode), (other) =>
    other.node.type === "agent" ? [] : getSuccessors(other),
  );
  return ![...downstream].some((other) => other.node.type === "agent");
}
