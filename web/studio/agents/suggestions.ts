import type { AgentDocument } from "../../../worker/agents/document.ts";
import {
  buildGraphIndex,
  collectReachable,
  getNodeTool,
  type IndexedNode,
} from "../../../worker/agents/graph-index.ts";
import type { JsonObject } from "../../../worker/graph/json.ts";
import { getSchemaProperties } from "../builder/fields/schema-field.tsx";
import type { Suggestion } from "../builder/fields/suggestions.tsx";
import { type GraphNode, getNodeDisplayName } from "../canvas/graph.ts";

const CHAT_FIELDS: Suggestion[] = [
  { path: "text", type: "string", description: "The chat's message" },
  { path: "chat_id", type: "string", description: "The chat's ID" },
  { path: "files", description: "The message's files" },
];
const CALL_FIELDS: Suggestion[] = [
  { path: "transcript", description: "After a call: what was said" },
  { path: "variables", description: "After a call: what was found out" },
  { path: "outcome", type: "string", description: "After a call: how it ended" },
];
const AGENT_FIELDS: Suggestion[] = [
  { path: "toolCalls", description: "The calls that it made" },
  { path: "iterations", type: "integer", description: "Its rounds of tool calls" },
  { path: "limitReached", type: "boolean", description: "Whether it ran out of rounds" },
  { path: "usage.totalTokens", type: "integer", description: "The tokens that it used" },
];
const ERROR_FIELDS: Suggestion[] = [
  { path: "error.message", type: "string", description: "Why it failed" },
  { path: "error.node", type: "string", description: "The node that failed" },
];

function prefixPaths(prefix: string, fields: Suggestion[]): Suggestion[] {
  return fields.map((field) => ({ ...field, path: `${prefix}.${field.path}` }));
}

function getSchemaFields(schema: JsonObject | undefined): Suggestion[] {
  return Object.entries(getSchemaProperties(schema)).map(([path, { schema: propertySchema }]) => ({
    path,
    type: propertySchema.type?.toString(),
    description: propertySchema.description?.toString(),
    options:
      propertySchema.type === "string" && Array.isArray(propertySchema.enum)
        ? propertySchema.enum.map(String)
        : undefined,
  }));
}

function getOutputFields({ node }: IndexedNode): Suggestion[] {
  if (node.type === "start") {
    const declaredFields = getSchemaFields(node.inputs);
    return [...declaredFields, ...CHAT_FIELDS, ...(declaredFields.length > 0 ? [] : CALL_FIELDS)];
  }
  if (node.type !== "agent") return [];
  const text = { path: "text", type: "string", description: `The answer of ${getNodeDisplayName(node)}` };
  return [text, ...prefixPaths("data", getSchemaFields(node.output)), ...AGENT_FIELDS];
}

function getParentNodes({ incoming }: IndexedNode): IndexedNode[] {
  return incoming.map(({ from }) => from);
}

/**
 * Returns suggestions for a node's input fields. Includes the parents' fields of switch and non-collecting merge nodes,
 * which forward their input.
 */
function getInputFields(indexedNode: IndexedNode): Suggestion[] {
  const isPassThrough = ({ node }: IndexedNode): boolean =>
    node.type === "switch" || (node.type === "merge" && node.strategy !== "collect");
  const incomingEdges = [
    ...collectReachable([indexedNode], (other) => getParentNodes(other).filter(isPassThrough)),
  ].flatMap(({ incoming }) => incoming);
  return incomingEdges.flatMap(({ edge, from }) => (edge.type === "error" ? ERROR_FIELDS : getOutputFields(from)));
}

function getOutputSuggestions(indexedNode: IndexedNode): Suggestion[] {
  const { node } = indexedNode;
  return [
    ...prefixPaths(node.id, getOutputFields(indexedNode)),
    { path: node.id, description: `All the output of ${getNodeDisplayName(node)}` },
  ];
}

/** Returns the paths in scope for `node`, nearest first. A node called as a tool inherits its callers' scope. */
export function getAgentSuggestions(document: AgentDocument, node?: GraphNode): Suggestion[] {
  const graphIndex = buildGraphIndex(document);
  const indexedNode = node && graphIndex.indexedNodes.get(node.id);
  if (!indexedNode) return graphIndex.starts.flatMap(getOutputSuggestions);
  const scopeNodes = [...collectReachable([indexedNode], ({ usedBy }) => usedBy.map(({ from }) => from))];
  const tool = getNodeTool(graphIndex, indexedNode.node);
  const args =
    indexedNode.node.type === "agent"
      ? [{ path: "message" }]
      : getSchemaFields(tool?.type === "mcp" ? undefined : tool?.parameters);
  const suggestions = [
    ...scopeNodes
      .flatMap(({ node: scopeNode }) => (scopeNode.type === "note" ? [] : Object.keys(scopeNode.mappings ?? {})))
      .map((path) => ({ path, description: "A mapping" })),
    ...(indexedNode.usedBy.length > 0 ? prefixPaths("args", args) : []),
    ...prefixPaths("input", scopeNodes.flatMap(getInputFields)),
    { path: "input", description: "All that the node before gave" },
    ...[...collectReachable(scopeNodes.flatMap(getParentNodes), getParentNodes)].flatMap(getOutputSuggestions),
  ];
  return [...new Map(suggestions.map((suggestion) => [suggestion.path, suggestion])).values()];
}
