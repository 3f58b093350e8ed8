import { validateEdgeEndpoints, validateUniqueIds } from "../../graph/checks/structure.ts";
import { validateTool } from "../../graph/checks/tools.ts";
import { assignEdgeIds } from "../../graph/edge-ids.ts";
import type { Issue } from "../../graph/issue.ts";
import type { AgentDocument } from "../document.ts";
import { buildGraphIndex, computeReachability, type GraphIndex, getNodeTool } from "../graph-index.ts";
import { validateCycles } from "./cycles.ts";
import { validateEdges } from "./edges.ts";
import { formatNodeName, validateNodes } from "./nodes.ts";
import { validateReferences } from "./references.ts";

export function validateAgents(input: AgentDocument): Issue[] {
  const document = { ...input, edges: assignEdgeIds(input.edges ?? []) };
  const graphIndex = buildGraphIndex(document);
  const usedTools = new Set(document.nodes.flatMap((node) => getNodeTool(graphIndex, node) ?? []));
  return [
    ...validateStartNodes(graphIndex),
    ...validateUniqueIds(document),
    ...validateEdgeEndpoints(document.edges, graphIndex.indexedNodes),
    ...validateEdges(graphIndex),
    ...validateCycles(graphIndex),
    ...validateNodes(graphIndex),
    ...[...usedTools].flatMap(validateTool),
    ...validateReferences(graphIndex),
  ];
}

function validateStartNodes(graphIndex: GraphIndex): Issue[] {
  if (graphIndex.starts.length === 0) {
    return [{ code: "no-start", severity: "error", message: "The workflow has no entry point. Add a Start node." }];
  }
  const { reachable } = computeReachability(graphIndex.starts);
  return [...graphIndex.indexedNodes.values()]
    .filter((indexedNode) => indexedNode.node.type !== "note" && !reachable.has(indexedNode))
    .map(({ node }) => ({
      code: "unreachable",
      severity: "warning",
      message: `${formatNodeName(node)} is unreachable from every Start node. Connect it or delete it.`,
      nodeId: node.id,
    }));
}
