import { createWarningIssue } from "../../graph/checks/sources.ts";
import type { Issue } from "../../graph/issue.ts";
import type { VoiceNode } from "../document.ts";
import { describeNode } from "../engine/nodes/registry.ts";
import { type DocumentIndex, getEdgeLocation, getNodeLocation } from "./document-index.ts";

/** Warns about nodes and edges that require a configured model. */
export function validateModelRequirements(documentIndex: DocumentIndex): Issue[] {
  const nodes = documentIndex.document.nodes.flatMap((node) => {
    const location = getNodeLocation(node);
    const advice = describeNode(node).noModelAdvice ?? getGlobalAdvice(node);
    return advice
      ? [
          createWarningIssue(
            location,
            "needs-model",
            `${location.name} requires a model. To run without one, ${advice}.`,
          ),
        ]
      : [];
  });
  const edges = documentIndex.edges
    .filter((edge) => edge.type === "prompt" && !edge.examples?.length && !edge.digits)
    .map((edge) => {
      const location = getEdgeLocation(edge, documentIndex);
      return createWarningIssue(
        location,
        "needs-model",
        `Evaluating ${location.name} requires a model. To run without one, add examples to the edge.`,
      );
    });
  return [...nodes, ...edges];
}

function getGlobalAdvice({ global }: VoiceNode): string | undefined {
  return global?.type === "prompt" && !global.examples?.length && !global.digits
    ? "add examples to its global condition"
    : undefined;
}
