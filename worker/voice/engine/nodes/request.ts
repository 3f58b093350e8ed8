import { createErrorIssue, createWarningIssue, type IssueLocation } from "../../../graph/checks/sources.ts";
import { validateRequestTemplate } from "../../../graph/checks/tools.ts";
import type { Issue } from "../../../graph/issue.ts";
import type { Tool } from "../../../graph/tool.ts";
import type { NodeOf } from "../../document.ts";
import type { Flow } from "../flow.ts";
import { createFailureTransition } from "../step-context.ts";
import type { NodeBehavior, NodeDefinition } from "./types.ts";

type RequestNode = NodeOf<"request">;

export const requestDefinition: NodeDefinition<RequestNode> = {
  describe: ({ wait, extract, map = {}, tool, request }) => ({
    mode: "automatic",
    canFail: wait !== false,
    extracted: extract,
    mapped: Object.keys(map),
    tools: tool ? [tool] : [],
    request,
  }),
  validate({ placeholder, tool, request, operation }, location, tools) {
    const { name } = location;
    if (placeholder) {
      const message = `${name} is a placeholder for an unsupported feature (${placeholder}), and always fails. Replace it with a request.`;
      return [createWarningIssue(location, "placeholder", message)];
    }
    if (!tool && request?.url?.trim()) return validateRequestTemplate(location, request);
    if (tool && (operation || tools.get(tool)?.type !== "mcp")) return validateToolNames([tool], location, tools);
    const message = tool
      ? `"${tool}" is an MCP server. Set the operation of ${name} to one of its tools.`
      : `${name} has no request configured. Set a URL, or select a tool.`;
    return [createErrorIssue(location, "unconfigured-request", message)];
  },
};

export const requestBehavior: NodeBehavior<RequestNode> = {
  getMessage: (node) => node.filler,
  isSilent: (node) => node.wait === false,
  describeRequest: (node, flow) => ({
    isAwaited: node.wait !== false,
    responseMap: { ...resolveTool(node, flow)?.map, ...node.map },
  }),
  execute(node, runtime) {
    const { id, placeholder, operation, args, filler, wait = true } = node;
    if (placeholder !== undefined) {
      const message = `Node "${id}" is a placeholder for an unsupported feature: ${placeholder}`;
      return createFailureTransition("unsupported", message);
    }
    const tool = resolveTool(node, runtime.context.flow);
    if (!tool) return createFailureTransition("unconfigured", `Node "${id}" has neither a request nor a declared tool`);
    return runtime.sendRequest({ tool, operation, args, filler, wait });
  },
};

function resolveTool({ id, tool, request }: RequestNode, flow: Flow): Tool | undefined {
  return tool ? flow.tools.get(tool) : request && { type: "http", name: id, request };
}

export function validateToolNames(names: string[], location: IssueLocation, tools: ReadonlyMap<string, Tool>): Issue[] {
  return names
    .filter((name) => !tools.has(name))
    .map((name) =>
      createErrorIssue(
        location,
        "unknown-tool",
        `Tool "${name}" is not declared. Declare it, or remove it from ${location.name}.`,
      ),
    );
}
