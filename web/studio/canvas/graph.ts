export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface GraphNode {
  id: string;
  type: string;
  label?: string;
  position?: Point;
}

export interface GraphEdge {
  id?: string;
  from: string;
  to: string;
  type: string;
  label?: string;
}

export interface Note {
  id: string;
  text: string;
  position?: Point;
}

/** The document fields that the canvas uses. Kind-specific fields are preserved unchanged. */
export interface GraphDocument {
  kind: string;
  start?: string;
  nodes: GraphNode[];
  edges?: GraphEdge[];
  notes?: Note[];
}

export interface Selection {
  nodes: readonly string[];
  edges: readonly string[];
  notes: readonly string[];
}

export const EMPTY_SELECTION: Selection = { nodes: [], edges: [], notes: [] };

export function getNodeDisplayName(node: GraphNode): string {
  return node.label?.trim() || node.id;
}
