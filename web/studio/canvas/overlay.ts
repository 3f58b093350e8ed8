/** A highlight applied over the base style of one node or edge. */
export type Highlight = {
  /** Relative traffic, from 0 to 1. */
  heat?: number;
  tone?: "succeeded" | "failed" | "warning" | "uncovered" | "active";
  badge?: string;
};

/** The canvas highlights for a call, run or report. Edges are keyed by the IDs that `withEdgeIds` assigns. */
export interface Overlay {
  /** The ID of the active node, which is highlighted and panned into view. */
  liveNode?: string;
  highlightedNodes?: readonly string[];
  highlightedEdges?: readonly string[];
  nodes?: Readonly<Record<string, Highlight>>;
  edges?: Readonly<Record<string, Highlight>>;
}
