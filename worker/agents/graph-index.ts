import type { Tool } from "../graph/tool.ts";
import type { AgentDocument, AgentEdge, AgentNode } from "./document.ts";

/** A node with its edges, each list in document order. */
export interface IndexedNode {
  node: AgentNode;
  /** The parallel, conditional and error edges, which decide when nodes run. */
  incoming: IndexedEdge[];
  outgoing: IndexedEdge[];
  /** Outgoing (`uses`) and incoming (`usedBy`) tool edges. */
  uses: IndexedEdge[];
  usedBy: IndexedEdge[];
}

export interface IndexedEdge {
  edge: AgentEdge;
  from: IndexedNode;
  to: IndexedNode;
}

/** A document indexed for traversal. Omits edges with a missing endpoint, which the validator reports. */
export interface GraphIndex {
  indexedNodes: Map<string, IndexedNode>;
  starts: IndexedNode[];
  tools: Map<string, Tool>;
}

export function buildGraphIndex(document: AgentDocument): GraphIndex {
  const indexedNodes = new Map<string, IndexedNode>();
  for (const node of document.nodes) {
    if (!indexedNodes.has(node.id))
      indexedNodes.set(node.id, { node, incoming: [], outgoing: [], uses: [], usedBy: [] });
  }
  for (const edge of document.edges ?? []) {
    const from = indexedNodes.get(edge.from);
    const to = indexedNodes.get(edge.to);
    if (!from || !to) continue;
    const indexedEdge = { edge, from, to };
    (edge.type === "tool" ? from.uses : from.outgoing).push(indexedEdge);
    (edge.type === "tool" ? to.usedBy : to.incoming).push(indexedEdge);
  }
  const starts = [...indexedNodes.values()].filter(({ node }) => node.type === "start");
  return { indexedNodes, starts, tools: new Map(document.tools?.map((tool) => [tool.name, tool])) };
}

/** Returns the nodes in `from` and their transitive closure under `getNeighbors`. */
export function collectReachable(
  from: Iterable<IndexedNode>,
  getNeighbors: (indexedNode: IndexedNode) => IndexedNode[],
): Set<IndexedNode> {
  const visited = new Set(from);
  for (const indexedNode of visited) for (const neighbor of getNeighbors(indexedNode)) visited.add(neighbor);
  return visited;
}

/** `scheduled` contains the nodes that can be scheduled from `starts`. `reachable` adds those that agents can call. */
export function computeReachability(starts: IndexedNode[]): {
  scheduled: Set<IndexedNode>;
  reachable: Set<IndexedNode>;
} {
  const scheduled = collectReachable(starts, ({ outgoing }) => outgoing.map(({ to }) => to));
  return { scheduled, reachable: collectReachable(scheduled, ({ uses }) => uses.map(({ to }) => to)) };
}

export function getNodeTool(graphIndex: GraphIndex, node: AgentNode): Tool | undefined {
  return node.type === "tool" && node.tool !== undefined ? graphIndex.tools.get(node.tool) : undefined;
}
