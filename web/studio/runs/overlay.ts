import { useEffect } from "react";
import type { AgentDocument, AgentEdge } from "../../../worker/agents/document.ts";
import { isTerminal, type RunStatus } from "../../../worker/agents/run/events.ts";
import type { NodeRunRecord } from "../../../worker/agents/run/record.ts";
import { assignEdgeIds } from "../../../worker/graph/edge-ids.ts";
import type { Overlay } from "../canvas/overlay.ts";
import { STATE_STYLES } from "./state-badge.tsx";

export type NodeProgress = Pick<NodeRunRecord, "id" | "nodeId" | "parentId" | "state" | "case">;

/** Highlights node states and traversed edges. A node with several runs shows an active run, otherwise the latest. */
export function buildRunOverlay({ edges = [] }: AgentDocument, nodeRuns: readonly NodeProgress[]): Overlay {
  const byId = new Map(nodeRuns.map((nodeRun) => [nodeRun.id, nodeRun]));
  const getPriority = ({ state }: NodeProgress): number => (state === "skipped" ? 0 : isTerminal(state) ? 1 : 2);
  // An agent with a blocked tool call is displayed as waiting, because only the tool call requires approval.
  const blockedParentIds = new Set(nodeRuns.filter(({ state }) => state === "blocked").map(({ parentId }) => parentId));
  const getDisplayState = ({ id, state }: NodeProgress): RunStatus =>
    state === "blocked" && blockedParentIds.has(id) ? "waiting" : state;
  const nodeStates = [
    ...new Map(
      nodeRuns
        .toSorted((first, second) => getPriority(first) - getPriority(second))
        .map((nodeRun) => [nodeRun.nodeId, getDisplayState(nodeRun)]),
    ),
  ];
  const toolCallKeys = new Set(nodeRuns.map(({ parentId, nodeId }) => `${byId.get(parentId ?? "")?.nodeId} ${nodeId}`));

  function wasEdgeTraversed(edge: AgentEdge): boolean {
    if (edge.type === "tool") return toolCallKeys.has(`${edge.from} ${edge.to}`);
    const source = byId.get(edge.from);
    if (source?.state !== (edge.type === "error" ? "failed" : "completed")) return false;
    return edge.type !== "conditional" || source.case === edge.case;
  }

  return {
    highlightedNodes: nodeStates.filter(([, state]) => state === "completed").map(([id]) => id),
    highlightedEdges: assignEdgeIds(edges)
      .filter(wasEdgeTraversed)
      .map(({ id }) => id),
    nodes: Object.fromEntries(
      nodeStates.map(([id, state]) => [id, { tone: STATE_STYLES[state].mark, badge: STATE_STYLES[state].label }]),
    ),
  };
}

/** Applies `overlay` to the builder's canvas while the component is mounted. */
export function useCanvasOverlay(
  overlay: Overlay | undefined,
  setOverlay: (overlay: Overlay | undefined) => void,
): void {
  useEffect(() => {
    setOverlay(overlay);
    return () => setOverlay(undefined);
  }, [overlay, setOverlay]);
}
