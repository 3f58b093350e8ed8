import { collectReachable, type GraphIndex, type IndexedNode } from "../graph-index.ts";

/** All bits set. Every node is visible to a node in or downstream of a cycle, so only the cycle is reported. */
const ALL_NODES_MASK = -1n;

/**
 * Returns a predicate for whether `name` is in a node's scope: an upstream node, or a calling agent's upstream node or
 * mapping.
 */
export function createVisibilityCheck({
  indexedNodes,
}: GraphIndex): (indexedNode: IndexedNode, name: string) => boolean {
  const bits = new Map([...indexedNodes.keys()].map((id, index) => [id, 1n << BigInt(index)]));
  const upstream = computeUpstreamSets([...indexedNodes.values()], bits);
  const isUpstream = (indexedNode: IndexedNode, name: string): boolean =>
    ((upstream.get(indexedNode) ?? ALL_NODES_MASK) & (bits.get(name) ?? 0n)) !== 0n;
  const hasMapping = ({ node }: IndexedNode, name: string): boolean =>
    node.type === "agent" && Object.hasOwn(node.mappings ?? {}, name);
  const getCallers = ({ usedBy }: IndexedNode): IndexedNode[] => usedBy.map(({ from }) => from);

  return (indexedNode, name) =>
    isUpstream(indexedNode, name) ||
    [...collectReachable(getCallers(indexedNode), getCallers)].some(
      (caller) => isUpstream(caller, name) || hasMapping(caller, name),
    );
}

/** Computes a bitset of each node's upstream nodes, in one topological pass. */
function computeUpstreamSets(indexedNodes: IndexedNode[], bits: Map<string, bigint>): Map<IndexedNode, bigint> {
  const sets = new Map<IndexedNode, bigint>();
  const inDegrees = new Map(indexedNodes.map((indexedNode) => [indexedNode, indexedNode.incoming.length]));
  const ready = indexedNodes.filter(({ incoming }) => incoming.length === 0);
  for (const indexedNode of ready) {
    const inherited = indexedNode.incoming.map(({ from }) => (sets.get(from) ?? 0n) | (bits.get(from.node.id) ?? 0n));
    sets.set(
      indexedNode,
      inherited.reduce((all, set) => all | set, 0n),
    );
    for (const { to } of indexedNode.outgoing) {
      const inDegree = (inDegrees.get(to) ?? 0) - 1;
      inDegrees.set(to, inDegree);
      if (inDegree === 0) ready.push(to);
    }
  }
  return sets;
}
