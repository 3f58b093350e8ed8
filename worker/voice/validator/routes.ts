import { createErrorIssue, createWarningIssue } from "../../graph/checks/sources.ts";
import type { Issue } from "../../graph/issue.ts";
import type { VoiceNode } from "../document.ts";
import { describeNode, isFinalMode } from "../engine/nodes/registry.ts";
import { type DocumentIndex, type Edge, findReachableIds, getEdgeLocation, getNodeLocation } from "./document-index.ts";

/** Checks that each node is reachable and has the outgoing edges that it requires. */
export function validateRoutes(documentIndex: DocumentIndex): Issue[] {
  const { start = "" } = documentIndex.document;
  const hasStart = documentIndex.nodes.has(start);
  const reached = findReachableIds(documentIndex);
  const issues = [...documentIndex.nodes.values()].flatMap((node) => {
    const outgoingEdges = documentIndex.outgoingEdges.get(node.id) ?? [];
    const nodeIssues = [
      ...validateOutgoingEdges(node, outgoingEdges, reached.has(node.id)),
      ...findShadowedEdges(documentIndex, node, outgoingEdges),
    ];
    if (reached.has(node.id) || !hasStart) return nodeIssues;
    const location = getNodeLocation(node);
    return [
      createWarningIssue(
        location,
        "unreachable",
        `${location.name} is unreachable from the start node. Connect it, make it global or delete it.`,
      ),
      ...nodeIssues,
    ];
  });
  if (hasStart) return issues;
  const cause = start ? `Start node "${start}" does not exist.` : "The workflow has no start node.";
  return [{ code: "no-start", severity: "error", message: `${cause} Choose the start node.` }, ...issues];
}

function validateOutgoingEdges(node: VoiceNode, outgoingEdges: Edge[], isReached: boolean): Issue[] {
  const location = getNodeLocation(node);
  const { mode, canFail } = describeNode(node);
  const hasEdgeType = (type: Edge["type"]): boolean => outgoingEdges.some((edge) => edge.type === type);
  const issues: Issue[] = [];
  if (outgoingEdges.length === 0 && isReached && !node.global && !isFinalMode(mode)) {
    issues.push(
      createErrorIssue(location, "dead-end", `${location.name} has no outgoing edge. Add one, such as to an End node.`),
    );
  }
  if (outgoingEdges.length > 0 && mode === "automatic" && !hasEdgeType("else")) {
    const message = `${location.name} does not wait for caller input, so it requires an else edge for when no condition matches. Add one.`;
    issues.push(createErrorIssue(location, "no-else", message));
  }
  if (canFail && !hasEdgeType("error")) {
    const message = `If ${location.name} fails, the call ends with the error message. Add an error edge to handle the failure.`;
    issues.push(createWarningIssue(location, "no-error-edge", message));
  }
  return issues;
}

function findShadowedEdges(documentIndex: DocumentIndex, node: VoiceNode, outgoingEdges: Edge[]): Issue[] {
  const isTerminal = describeNode(node).mode === "terminal";
  const previousTriggers = new Set<string>();
  const issues: Issue[] = [];
  for (const edge of outgoingEdges) {
    const triggers = getTriggerKeys(edge);
    const isDuplicate = triggers.some((trigger) => previousTriggers.has(trigger));
    for (const trigger of triggers) previousTriggers.add(trigger);
    if (!isDuplicate && !isTerminal) continue;
    const location = getEdgeLocation(edge, documentIndex);
    const cause = isDuplicate ? "An earlier edge has the same condition" : "An End node terminates the call";
    const message = `${cause}, so ${location.name} is never taken. Change or delete it.`;
    issues.push(createWarningIssue(location, "shadowed-edge", message));
  }
  return issues;
}

/** Returns the edge's trigger keys. Two edges of one node that share a key match the same input. */
function getTriggerKeys({ type, condition = "", digits }: Edge): string[] {
  if (type === "else" || type === "error") return [type];
  const normalizedCondition = condition.replace(/\s+/g, "");
  return [
    ...(normalizedCondition
      ? [`${type} ${type === "prompt" ? normalizedCondition.toLowerCase() : normalizedCondition}`]
      : []),
    ...(digits ? [digits] : []),
  ];
}
