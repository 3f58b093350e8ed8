import type { Issue } from "../../graph/issue.ts";
import type { AgentEdge, AgentNode } from "../document.ts";
import { ELSE } from "../else-case.ts";
import type { GraphIndex } from "../graph-index.ts";
import { formatNodeName } from "./nodes.ts";

export function validateEdges({ indexedNodes }: GraphIndex): Issue[] {
  const indexedEdges = [...indexedNodes.values()].flatMap(({ outgoing, uses }) => [...outgoing, ...uses]);
  return indexedEdges.flatMap(({ edge, from, to }): Issue[] => {
    const message = getEdgeError(edge, from.node, to.node);
    return message ? [{ code: "bad-edge", severity: "error", message, edgeId: edge.id }] : [];
  });
}

/** Returns an error message if `edge` is invalid between `from` and `to`. */
export function getEdgeError(
  edge: Pick<AgentEdge, "type" | "case" | "mode">,
  from: AgentNode,
  to: AgentNode,
): string | undefined {
  if (from.type === "note" || to.type === "note")
    return "A Note node is not executed and cannot have edges. Delete this edge.";
  if (to.type === "start") return "A Start node cannot have incoming edges. Delete this edge.";
  if (edge.type === "conditional") {
    if (from.type !== "switch")
      return "The source of a conditional edge must be a Switch node. Set the edge type to parallel.";
    const cases = [...(from.cases ?? []).map(({ id }) => id), ELSE];
    if (!cases.includes(edge.case ?? ""))
      return `Set the edge's case to one of the cases of ${formatNodeName(from)}: ${cases.join(", ")}.`;
  }
  if (edge.type === "tool") {
    if (from.type !== "agent") return "The source of a tool edge must be an Agent node. Set the edge type to parallel.";
    if (to.type !== "tool" && to.type !== "agent")
      return "The target of a tool edge must be a Tool node or another Agent node.";
    if (to.type === "tool" && (edge.mode ?? "sync") !== "sync")
      return `Edge mode "${edge.mode}" requires an Agent node as the target.`;
  }
  return undefined;
}
