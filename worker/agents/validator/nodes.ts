import { validateUniqueNames } from "../../graph/checks/structure.ts";
import type { Issue } from "../../graph/issue.ts";
import { createToolNameAllocator } from "../../graph/names.ts";
import { MODEL_PROVIDERS, splitModel } from "../../outbound/models/providers.ts";
import { AGENT_DEFAULTS, type AgentNode, type AgentNodeOf } from "../document.ts";
import { getEdgeTool } from "../edge-tools.ts";
import { type GraphIndex, getNodeTool, type IndexedNode } from "../graph-index.ts";

export function validateNodes(graphIndex: GraphIndex): Issue[] {
  return [...graphIndex.indexedNodes.values()].flatMap((indexedNode) => {
    const { node } = indexedNode;
    if (node.type === "agent") return [...validateModel(node), ...validateToolChoice(graphIndex, indexedNode, node)];
    if (node.type === "switch") {
      return validateUniqueNames(
        "cases",
        (node.cases ?? []).map(({ id }) => id),
        () => ({ nodeId: node.id }),
      );
    }
    return node.type === "tool" ? validateToolNode(graphIndex, indexedNode, node) : [];
  });
}

function validateModel(node: AgentNodeOf<"agent">): Issue[] {
  if (splitModel(node.model ?? "")) return [];
  const message = `Set the model of ${formatNodeName(node)} in the format provider/name. The providers are ${MODEL_PROVIDERS.join(", ")}.`;
  return [createNodeError(node, "no-model", message)];
}

/**
 * Validates an agent's tool choice. An MCP server's tools are known only at run time, so any name is accepted if a
 * server has no `allow` list.
 */
function validateToolChoice(
  graphIndex: GraphIndex,
  { uses, usedBy }: IndexedNode,
  node: AgentNodeOf<"agent">,
): Issue[] {
  const choice = node.toolChoice;
  if (!choice || ["auto", "required", "none"].includes(choice)) return [];
  const tools = uses.flatMap((indexedEdge) => getEdgeTool(graphIndex, indexedEdge) ?? []);
  if (tools.some((tool) => tool.type === "mcp" && !tool.allow)) return [];
  const bidirectionalEdges = usedBy.filter(({ edge }) => edge.mode === "async_bidir");
  const names = [
    ...tools.flatMap((tool) => (tool.type === "mcp" ? (tool.allow ?? []) : tool.name)),
    ...bidirectionalEdges.map(({ edge }) => edge.replyToolName || AGENT_DEFAULTS.replyToolName),
  ];
  if (names.includes(choice) || names.map(createToolNameAllocator()).includes(choice)) return [];
  const choices = ["auto", "required", "none", ...new Set(names)].join(", ");
  return [
    createNodeError(
      node,
      "unknown-tool",
      `toolChoice "${choice}" does not match any tool of ${formatNodeName(node)}. Choose from: ${choices}.`,
    ),
  ];
}

function validateToolNode(graphIndex: GraphIndex, { incoming }: IndexedNode, node: AgentNodeOf<"tool">): Issue[] {
  const tool = getNodeTool(graphIndex, node);
  const createIssues = (message: string): Issue[] => [createNodeError(node, "unknown-tool", message)];
  if (!node.tool) return createIssues(`Choose a tool for ${formatNodeName(node)}.`);
  if (!tool)
    return createIssues(
      `Tool "${node.tool}" is not declared. Declare it, or select a different tool for ${formatNodeName(node)}.`,
    );
  if (tool.type === "mcp" && incoming.length > 0 && !node.operation) {
    return createIssues(
      `"${tool.name}" is an MCP server. Set the operation of ${formatNodeName(node)} to one of its tools.`,
    );
  }
  return [];
}

export function formatNodeName(node: AgentNode): string {
  return `"${node.label || node.id}"`;
}

export function createNodeError(node: AgentNode, code: string, message: string): Issue {
  return { code, severity: "error", message, nodeId: node.id };
}
