import type { LucideIcon } from "lucide-react";
import type { Tone } from "../ui/badge.tsx";
import type { GraphEdge, GraphNode } from "./graph.ts";

export interface NodeStyle<Node extends GraphNode = GraphNode> {
  title: string;
  icon: LucideIcon;
  tone: Tone;
  /** Returns the card's two-line summary, or an empty value if the node is not configured. */
  getSummary(node: Node): string | undefined;
  /** The placeholder for an empty summary. */
  emptySummary?: string;
  noOutput?: boolean;
}

export interface EdgeStyle<Edge extends GraphEdge = GraphEdge> {
  title: string;
  icon?: LucideIcon;
  tone: Tone;
  line: "solid" | "dashed" | "dotted";
  /** Returns the default label for an edge without `label`. `siblings` are all the outgoing edges of `source`. */
  getSummary(edge: Edge, siblings: readonly Edge[], source: GraphNode | undefined): string | undefined;
}

/** The canvas styles for one workflow kind. Each style receives only nodes or edges of its own type. */
export interface Appearance {
  nodes: Readonly<Record<string, NodeStyle>>;
  edges: Readonly<Record<string, EdgeStyle>>;
  /** Returns the tag to display above the card, such as a global's trigger. */
  getTag?(node: GraphNode): { icon: LucideIcon; text: string } | undefined;
  /** Maps edge targets that are not nodes to their display labels. */
  terminals?: ReadonlyMap<string, string>;
}

/** Formats `{{age}} >= 18` as `age >= 18`. */
export function stripBraces(equation: string | undefined): string | undefined {
  return equation?.replace(/\{\{\s*|\s*\}\}/g, "");
}
