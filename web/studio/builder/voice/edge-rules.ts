import type { VoiceDocument, VoiceEdge, VoiceNode } from "../../../../worker/voice/document.ts";
import { applyPatch } from "../state/patch.ts";

/**
 * Allowed outgoing edge types by node type. Only node types that can fail allow `error`. A new edge defaults to the
 * first available type.
 */
const EDGE_TYPES_BY_NODE_TYPE: Record<VoiceNode["type"], VoiceEdge["type"][]> = {
  conversation: ["else", "prompt", "equation"],
  collector: ["else", "error", "equation", "prompt"],
  condition: ["equation", "else", "prompt"],
  set: ["else", "equation", "prompt"],
  request: ["else", "error", "equation", "prompt"],
  transfer: ["error", "else", "equation", "prompt"],
  end: [],
};

export function getVoiceEdgeTypes({ nodes, edges = [] }: VoiceDocument, from: string, to: string): string[] {
  const source = nodes.find((node) => node.id === from);
  // A condition node changes no state, so a self-loop would never terminate.
  if (!source || (source.type === "condition" && from === to)) return [];
  const usedTypes = new Set(edges.filter((edge) => edge.from === from).map((edge) => edge.type));
  const availableTypes = EDGE_TYPES_BY_NODE_TYPE[source.type].filter(
    (type) => !usedTypes.has(type) || type === "equation" || type === "prompt",
  );
  const needsElseEdge = usedTypes.has("equation") && availableTypes.includes("else");
  return needsElseEdge ? ["else", ...availableTypes.filter((type) => type !== "else")] : availableTypes;
}

export function retypeVoiceEdge(edge: VoiceEdge, type: VoiceEdge["type"]): VoiceEdge {
  return applyPatch(edge, { type, condition: undefined, examples: undefined, digits: undefined });
}
