import type { AgentDocument } from "../../../worker/agents/document.ts";
import { getNodeDisplayName } from "../canvas/graph.ts";

export type NodeNameLookup = (nodeId: string) => string;

export function createNodeNameLookup({ nodes }: AgentDocument): NodeNameLookup {
  const names = new Map(nodes.map((node) => [node.id, getNodeDisplayName(node)]));
  return (id) => names.get(id) ?? id;
}
