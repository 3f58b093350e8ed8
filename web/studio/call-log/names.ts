import type { VoiceDocument } from "../../../worker/voice/document.ts";
import type { CallRecord } from "../../../worker/voice/record.ts";
import { getNodeDisplayName } from "../canvas/graph.ts";

/** Resolves node and edge ids in call events to display names. */
export interface NameResolver {
  getNodeName(id: string): string;
  /** Returns the name of the edge's target node. */
  getTargetName(edgeId: string | undefined): string | undefined;
}

export function createNameResolver(document: VoiceDocument | undefined): NameResolver {
  const namesByNodeId = new Map(document?.nodes.map((graphNode) => [graphNode.id, getNodeDisplayName(graphNode)]));
  const targetsByEdgeId = new Map(document?.edges?.map((edge) => [edge.id, edge.to]));
  const getNodeName = (id: string): string => namesByNodeId.get(id) ?? (id === "$return" ? "the interrupted node" : id);
  return {
    getNodeName,
    getTargetName(edgeId) {
      const targetId = edgeId === undefined ? undefined : targetsByEdgeId.get(edgeId);
      return targetId && getNodeName(targetId);
    },
  };
}

export function describeExecutedVersion({ ran, version }: Pick<CallRecord, "ran" | "version">): string {
  if (ran === "version") return `Version ${version}`;
  return ran === "draft" ? "Draft" : "Behavior prompt";
}
