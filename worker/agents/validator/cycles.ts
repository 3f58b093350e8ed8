import type { Issue } from "../../graph/issue.ts";
import type { GraphIndex, IndexedEdge, IndexedNode } from "../graph-index.ts";
import { formatNodeName } from "./nodes.ts";

/** Returns one issue per back edge. The depth-first search is iterative, because a chain can have 2,000 nodes. */
export function validateCycles({ indexedNodes, starts }: GraphIndex): Issue[] {
  const issues: Issue[] = [];
  const visitStates = new Map<IndexedNode, "open" | "done">();
  const stack: { indexedNode: IndexedNode; indexedEdges: IndexedEdge[] }[] = [];
  function pushNode(indexedNode: IndexedNode): void {
    visitStates.set(indexedNode, "open");
    stack.push({
      indexedNode,
      indexedEdges: [...indexedNode.outgoing, ...indexedNode.uses].filter((indexedEdge) => !isHandoff(indexedEdge)),
    });
  }
  for (const root of [...starts, ...indexedNodes.values()]) {
    if (!visitStates.has(root)) pushNode(root);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const indexedEdge = top.indexedEdges.pop();
      if (!indexedEdge) {
        visitStates.set(top.indexedNode, "done");
        stack.pop();
      } else if (!visitStates.has(indexedEdge.to)) pushNode(indexedEdge.to);
      else if (visitStates.get(indexedEdge.to) === "open") issues.push(createCycleIssue(indexedEdge));
    }
  }
  return issues;
}

function isHandoff({ edge }: IndexedEdge): boolean {
  return edge.type === "tool" && edge.mode === "handoff";
}

function createCycleIssue({ edge, from, to }: IndexedEdge): Issue {
  const message = `The edge from ${formatNodeName(from.node)} to ${formatNodeName(to.node)} creates a cycle. Only handoff edges may form a cycle.`;
  return { code: "cycle", severity: "error", message, edgeId: edge.id, nodeId: to.node.id };
}
