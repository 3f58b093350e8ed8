import type { Env } from "../env.ts";
import type { JsonObject } from "../graph/json.ts";
import { createToolNameAllocator } from "../graph/names.ts";
import type { Tool, ToolDefinition, ToolFailure, ToolInvocation, ToolResult } from "../graph/tool.ts";
import { raceWithAbort } from "../primitives/abortable.ts";
import { getErrorMessage } from "../primitives/errors.ts";
import { validateArguments } from "./tools/arguments.ts";
import { callHttpTool } from "./tools/http.ts";
import type { McpOperation } from "./tools/mcp.ts";
import { createAbortFailure, runRemoteCall } from "./tools/remote-call.ts";
import { callWorkflowTool } from "./tools/workflow.ts";

type McpTool = Extract<Tool, { type: "mcp" }>;

/** Executes one tool invocation. Never throws: every error is returned as a `ToolFailure`. */
export async function invokeTool(env: Env, invocation: ToolInvocation, signal?: AbortSignal): Promise<ToolResult> {
  try {
    signal?.throwIfAborted();
    return await dispatchInvocation(env, invocation, signal);
  } catch (error) {
    if (signal?.aborted) return createAbortFailure(signal);
    const cause = getErrorMessage(error);
    return { ok: false, reason: "error", message: `The tool "${invocation.tool.name}" failed: ${cause}` };
  }
}

async function dispatchInvocation(
  env: Env,
  invocation: ToolInvocation,
  signal: AbortSignal | undefined,
): Promise<ToolResult> {
  const { tool, operation, idempotencyKey } = invocation;
  const validation = validateArguments(invocation.args, tool.type === "mcp" ? undefined : tool.parameters);
  if (!validation.ok) return validation;
  const { args } = validation;
  const scope = { ...invocation.scope, args };
  switch (tool.type) {
    case "http":
      return runRemoteCall(env, tool, scope, signal, (connection) => callHttpTool(connection, idempotencyKey));
    case "mcp":
      if (!operation) return createBadToolFailure(`operation is required for the MCP tool "${tool.name}".`);
      if (!isOperationAllowed(tool, operation))
        return createBadToolFailure(`"${operation}" is not on the allow list of "${tool.name}".`);
      return runRemoteCall(env, tool, scope, signal, async (connection) =>
        (await import("./tools/mcp.ts")).callMcpTool(connection, operation, args),
      );
    case "workflow":
      if (!tool.workflowId) return createBadToolFailure(`workflowId is required for the workflow tool "${tool.name}".`);
      return raceWithAbort(callWorkflowTool(env, tool.workflowId, { ...invocation, args }, tool.timeoutMs), signal);
  }
}

/** Lists all tools of an MCP server, ignoring `tool.allow`. */
export async function discoverTools(
  env: Env,
  tool: McpTool,
  scope: JsonObject,
): Promise<{ ok: true; items: McpOperation[] } | ToolFailure> {
  const result = await runRemoteCall(env, tool, scope, undefined, async (connection) =>
    (await import("./tools/mcp.ts")).listMcpTools(connection),
  );
  return result.ok ? { ok: true, items: result.value as McpOperation[] } : result;
}

/**
 * Builds the tool definitions for a model request. Throws if listing an MCP server's tools fails, unless `onFailure` is
 * set: then it receives the error message, and the other definitions are returned.
 */
export async function buildToolDefinitions(
  env: Env,
  tools: Tool[],
  scope: JsonObject,
  onFailure?: (message: string) => void,
): Promise<ToolDefinition[]> {
  const definitions = await Promise.all(
    tools.map(async (tool): Promise<ToolDefinition[]> => {
      if (tool.type !== "mcp") {
        const parameters = { type: "object", properties: {}, ...tool.parameters };
        return [{ name: tool.name, description: tool.description ?? "", parameters, tool }];
      }
      const discovery = await discoverTools(env, tool, scope);
      if (discovery.ok) {
        return discovery.items
          .filter(({ name }) => isOperationAllowed(tool, name))
          .map((item) => ({ ...item, tool, operation: item.name }));
      }
      const message = `The tools of MCP server "${tool.name}" could not be listed. ${discovery.message}`;
      if (!onFailure) throw new Error(message);
      onFailure(message);
      return [];
    }),
  );
  // Allocate names to declared tools first, so that an MCP tool cannot shadow a name that a prompt references.
  const sortedDefinitions = definitions
    .flat()
    .sort((left, right) => Number("operation" in left) - Number("operation" in right));
  const allocateName = createToolNameAllocator();
  return sortedDefinitions.map((definition) => ({ ...definition, name: allocateName(definition.name) }));
}

function isOperationAllowed({ allow }: McpTool, operation: string): boolean {
  return allow === undefined || allow.includes(operation);
}

function createBadToolFailure(message: string): ToolFailure {
  return { ok: false, reason: "bad-tool", message };
}
