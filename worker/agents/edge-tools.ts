import type { Tool } from "../graph/tool.ts";
import { type GraphIndex, getNodeTool, type IndexedEdge } from "./graph-index.ts";

const MESSAGE_PARAMETERS = { type: "object", properties: { message: { type: "string" } }, required: ["message"] };

/** Default parameter schema for a workflow tool that declares none. An Agent node reads `text` by default. */
const TEXT_PARAMETERS = { type: "object", properties: { text: { type: "string", description: "The request" } } };

const MODE_DESCRIPTIONS = {
  sync: "Ask this agent, and get its answer:",
  async_inject: "Start this agent. Its answer reaches you later:",
  async_bidir: "Start this agent, or message it while it runs. Its messages and answer reach you later:",
  fire_forget: "Start this agent. Nothing comes back:",
  handoff: "Hand the conversation over to this agent:",
} as const;

/** Returns the tool that a tool edge exposes to its agent: a declared tool or a child agent. */
export function getEdgeTool(graphIndex: GraphIndex, indexedEdge: IndexedEdge): Tool | undefined {
  return indexedEdge.to.node.type === "agent" ? createAgentTool(indexedEdge) : getDeclaredTool(graphIndex, indexedEdge);
}

/** Returns a copy of the declared tool, restricted to `node.operation` if that is set. */
export function getDeclaredTool(graphIndex: GraphIndex, { to: { node } }: IndexedEdge): Tool | undefined {
  const tool = getNodeTool(graphIndex, node);
  if (tool?.type === "workflow") return { parameters: TEXT_PARAMETERS, ...tool };
  if (tool?.type !== "mcp" || node.type !== "tool" || !node.operation) return tool && { ...tool };
  return { ...tool, allow: [node.operation].filter((name) => !tool.allow || tool.allow.includes(name)) };
}

export function createMessageTool(name: string, description: string): Tool {
  return { type: "http", name, description, parameters: MESSAGE_PARAMETERS };
}

function createAgentTool({ edge, to: { node } }: IndexedEdge): Tool {
  const description = `${MODE_DESCRIPTIONS[edge.mode ?? "sync"]} ${node.label || node.id}`;
  return createMessageTool(edge.toolName || node.id, edge.toolDescription || description);
}
