import { isJsonObject } from "../../graph/json.ts";
import type { AgentNodeOf } from "../document.ts";
import type { NodeRunContext } from "../run/node-context.ts";
import { isActive, type ToolCallState } from "../run/state.ts";
import {
  delegateToChild,
  getChildResult,
  handOffConversation,
  recordToolResult,
  replyToParent,
  spawnChild,
} from "./delegate.ts";
import type { ToolSet } from "./tool-set.ts";

/** Runs the latest reply's pending tool calls concurrently. A handoff runs last, so the other calls are not dropped. */
export async function runToolRound(
  context: NodeRunContext,
  node: AgentNodeOf<"agent">,
  toolSet: ToolSet,
): Promise<void> {
  const { round } = context.nodeRun;
  const pendingCalls = round.filter((call) => !call.response);
  const handoff = pendingCalls.find(({ name }) => toolSet.get(name)?.indexedEdge?.edge.mode === "handoff");
  const regularCalls = pendingCalls.filter((call) => call !== handoff);
  for (const call of regularCalls) if (!call.child) dispatchToolCall(context, call, toolSet);
  await Promise.all(regularCalls.map((call) => waitForChild(context, call)));

  const failedCall = node.onToolError === "fail" && round.find((call) => call.response?.ok === false);
  if (failedCall) throw new Error(`The tool ${failedCall.name} failed: ${failedCall.response?.result}`);
  const child = handoff && toolSet.get(handoff.name)?.indexedEdge?.to;
  if (handoff && child) handOffConversation(context, handoff, child);
}

function dispatchToolCall(context: NodeRunContext, call: ToolCallState, toolSet: ToolSet): void {
  const { name, args } = call;
  const entry = toolSet.get(name);
  const rejectCall = (message: string): void => recordToolResult(context, call, false, message);
  if (!entry) rejectCall(`Unknown tool "${name}". Available tools: ${[...toolSet.keys()].join(", ") || "none"}.`);
  else if (!isJsonObject(args)) rejectCall(`The arguments of ${name} are invalid: they must be a JSON object.`);
  else if (entry.indexedEdge?.to.node.type === "tool") {
    spawnChild(context, entry.indexedEdge.to, { mode: "sync", args, call: call.index, operation: entry.operation });
  } else if (entry.indexedEdge?.edge.mode === "handoff")
    rejectCall("The conversation can be handed to only one agent.");
  else if (typeof args.message !== "string")
    rejectCall(`The arguments of ${name} are invalid: "message" must be text.`);
  else if (entry.indexedEdge)
    delegateToChild(context, call, entry.indexedEdge.to, entry.indexedEdge.edge.mode ?? "sync", args.message);
  else replyToParent(context, call, args.message);
}

async function waitForChild(context: NodeRunContext, call: ToolCallState): Promise<void> {
  const { child } = call;
  if (!child || call.response) return;
  await context.execution.waitUntil(() => !isActive(child), context.signal);
  const { ok, result } = getChildResult(child);
  recordToolResult(context, call, ok, result);
}
