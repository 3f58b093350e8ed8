import type { IssueLocation } from "../../graph/checks/sources.ts";
import { assignEdgeIds } from "../../graph/edge-ids.ts";
import type { Tool } from "../../graph/tool.ts";
import type { VoiceDocument, VoiceEdge, VoiceNode } from "../document.ts";

export type Edge = VoiceEdge & { id: string };

/** A document with precomputed lookup maps, so every check runs in linear time. */
export interface DocumentIndex {
  document: VoiceDocument;
  /** Nodes by id. For a duplicate id, contains the first node. */
  nodes: Map<string, VoiceNode>;
  edges: Edge[];
  outgoingEdges: Map<string, Edge[]>;
  tools: Map<string, Tool>;
}

export function buildDocumentIndex(document: VoiceDocument): DocumentIndex {
  const nodes = new Map<string, VoiceNode>();
  for (const node of document.nodes) if (!nodes.has(node.id)) nodes.set(node.id, node);
  const edges = assignEdgeIds(document.edges ?? []);
  const tools = new Map(document.tools?.map((tool) => [tool.name, tool]));
  return { document, nodes, edges, outgoingEdges: Map.groupBy(edges, (edge) => edge.from), tools };
}

export function getNodeLocation(node: VoiceNode): IssueLocation {
  return { name: `"${node.label || node.id}"`, nodeId: node.id };
}

export function getEdgeLocation({ id, from, to }: Edge, { nodes }: DocumentIndex): IssueLocation {
  return { name: `the edge from "${nodes.get(from)?.label || from}" to "${nodes.get(to)?.label || to}"`, edgeId: id };
}

/** Returns the ids of the nodes reachable from the start node or any global. */
export function findReachableIds({ document, outgoingEdges }: DocumentIndex): Set<string> {
  const reached = new Set(
    document.nodes.filter((node) => node.global || node.id === document.start).map(({ id }) => id),
  );
  for (const id of reached) for (const edge of outgoingEdges.get(id) ?? []) reached.add(edge.to);
  return reached;
}
