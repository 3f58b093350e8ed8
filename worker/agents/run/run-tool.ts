import { getToolSources } from "../../graph/checks/sources.ts";
import type { Json, JsonObject } from "../../graph/json.ts";
import { isIdempotent, renderArgs } from "../../graph/request.ts";
import type { Tool } from "../../graph/tool.ts";
import { validateArguments } from "../../outbound/tools/arguments.ts";
import { buildChatAddress, buildChatObjectName } from "../chat/stub.ts";
import { AGENT_DEFAULTS, type AgentNodeOf } from "../document.ts";
import { getNodeTool } from "../graph-index.ts";
import { getNodeSources } from "../sources.ts";
import { getNodeRunIds } from "./derived-events.ts";
import { type NodeRunContext, runDurableEffect } from "./node-context.ts";
import { buildNodeScope } from "./scope.ts";
import type { NodeRun, RunHeader, RunState } from "./state.ts";

/** Executes a Tool node that was scheduled or called by an agent. Throws on failure. */
export async function runTool(context: NodeRunContext, node: AgentNodeOf<"tool">): Promise<Json> {
  const { execution, nodeRun, signal } = context;
  const { state, services } = execution;
  const tool = getNodeTool(state.graphIndex, node);
  if (!tool) throw new Error(`Tool "${node.tool}" is not declared.`);
  const operation = nodeRun.origin?.operation ?? node.operation;
  const args = nodeRun.approval?.args ?? resolveArguments(context, node);
  if (node.approval) await waitForApproval(context, node, tool, operation, args);

  // A nested run's id is derived from the idempotency key, so a retry attaches to the same run.
  if (nodeRun.wasSent && !isIdempotent(tool) && tool.type !== "workflow") {
    throw new Error("The run restarted after this tool call was sent. The call was not retried: outcome unknown.");
  }
  signal.throwIfAborted();
  const scope = buildNodeScope(state, nodeRun, getToolSources(tool));
  const idempotencyKey = buildIdempotencyKey(state, nodeRun);
  const depth = nodeRun.origin?.parent.depth ?? nodeRun.depth;
  const parent = { runId: state.header.id, nodeRunId: nodeRun.id, chats: getLockedChats(state.header) };
  execution.record({ type: "sending", ...getNodeRunIds(nodeRun) });
  const result = await runDurableEffect(context, () =>
    services.invokeTool({ tool, operation, args, scope, idempotencyKey, depth, parent }, signal),
  );
  if (!result.ok) throw new Error(result.message);
  return result.value;
}

export function buildIdempotencyKey({ header }: RunState, nodeRun: NodeRun): string {
  return `${header.id}:${nodeRun.id}`;
}

function getLockedChats(header: RunHeader): string[] {
  const ownChats = header.chatId === null ? [] : [buildChatObjectName(buildChatAddress(header, header.chatId))];
  return [...(header.parent?.chats ?? []), ...ownChats];
}

/**
 * Merges the tool call's arguments. The node's `args` override the agent's, so an author can set values that the model
 * must not control.
 */
function resolveArguments({ execution, nodeRun }: NodeRunContext, node: AgentNodeOf<"tool">): JsonObject {
  const rendered = renderArgs(node.args, buildNodeScope(execution.state, nodeRun, getNodeSources(node)));
  if (!rendered.ok) throw new Error(rendered.message);
  return { ...nodeRun.origin?.args, ...rendered.args };
}

async function waitForApproval(
  { execution, nodeRun, signal }: NodeRunContext,
  { approval }: AgentNodeOf<"tool">,
  tool: Tool,
  operation: string | undefined,
  args: JsonObject,
): Promise<void> {
  const { state, services } = execution;
  if (!nodeRun.approval) {
    const validation = validateArguments(args, tool.type === "mcp" ? undefined : tool.parameters);
    if (!validation.ok) throw new Error(validation.message);
    const defaultSeconds =
      state.header.chatId === null ? AGENT_DEFAULTS.approvalSeconds : AGENT_DEFAULTS.chatApprovalSeconds;
    const seconds = (typeof approval === "object" && approval.timeoutSeconds) || defaultSeconds;
    const id = `approval_${state.approvals.size + 1}`;
    const expiresAt = services.now() + Math.ceil(seconds * 1000);
    execution.record({
      type: "approval",
      ...getNodeRunIds(nodeRun),
      id,
      tool: operation ?? tool.name,
      args,
      expiresAt,
    });
  }
  await execution.waitUntil(() => nodeRun.approval?.decision !== undefined, signal);
  if (nodeRun.approval?.decision === "rejected")
    throw new Error(`Approval for tool "${operation ?? tool.name}" was rejected, so the call was not made.`);
  if (nodeRun.approval?.decision === "expired")
    throw new Error(`Approval for tool "${operation ?? tool.name}" expired, so the call was rejected.`);
}
