import type { AgentDocument, AgentEdge, AgentNode } from "../../../worker/agents/document.ts";
import { ELSE } from "../../../worker/agents/else-case.ts";
import { buildGraphIndex, collectReachable } from "../../../worker/agents/graph-index.ts";
import { getEdgeError } from "../../../worker/agents/validator/edges.ts";
import { applyPatch } from "../builder/state/patch.ts";

type EdgeType = AgentEdge["type"];

function createsCycle(document: AgentDocument, from: string, to: string): boolean {
  const { indexedNodes } = buildGraphIndex(document);
  const [source, target] = [indexedNodes.get(from), indexedNodes.get(to)];
  if (!source || !target) return false;
  return collectReachable([target], ({ outgoing, uses }) =>
    [...outgoing, ...uses.filter(({ edge }) => edge.mode !== "handoff")].map((indexedEdge) => indexedEdge.to),
  ).has(source);
}

function getCandidateEdgeTypes(source: AgentNode, target: AgentNode): EdgeType[] {
  if (source.type === "start") return ["parallel"];
  if (source.type === "switch") return ["conditional", "parallel", "error"];
  return target.type === "tool" ? ["tool", "parallel", "error"] : ["parallel", "tool", "error"];
}

export function getAgentEdgeTypes(document: AgentDocument, from: string, to: string): EdgeType[] {
  const [source, target] = [from, to].map((id) => document.nodes.find((node) => node.id === id));
  if (!source || !target || from === to) return [];
  const existingEdges = document.edges?.filter((edge) => edge.from === from && edge.to === to) ?? [];
  const allowedTypes = getCandidateEdgeTypes(source, target).filter(
    (type) =>
      !getEdgeError({ type, case: ELSE }, source, target) &&
      (type === "conditional" || !existingEdges.some((edge) => edge.type === type)),
  );
  // Only a handoff edge may create a cycle.
  return createsCycle(document, from, to)
    ? allowedTypes.filter((type) => type === "tool" && target.type === "agent")
    : allowedTypes;
}

function findUnusedCase({ nodes, edges = [] }: AgentDocument, from: string): string {
  const source = nodes.find(({ id }) => id === from);
  const usedCaseIds = new Set(edges.filter((edge) => edge.from === from).map((edge) => edge.case));
  return (source?.type === "switch" && source.cases?.find(({ id }) => !usedCaseIds.has(id))?.id) || ELSE;
}

export function retypeAgentEdge(
  { id, from, to, label }: AgentEdge,
  type: EdgeType,
  document: AgentDocument,
): AgentEdge {
  return applyPatch<AgentEdge>(
    { id, from, to, label, type },
    {
      case: type === "conditional" ? findUnusedCase(document, from) : undefined,
      mode: type === "tool" && createsCycle(document, from, to) ? "handoff" : undefined,
    },
  );
}
