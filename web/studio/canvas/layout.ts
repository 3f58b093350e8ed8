import { Graph, layout } from "@dagrejs/dagre";
import { CARD_SIZE, GAP, getNoteSize, ORIGIN } from "./geometry.ts";
import type { GraphDocument, GraphEdge, Point } from "./graph.ts";
import { straightenLayout } from "./straighten.ts";
import { computeTreeLayout } from "./tree-layout.ts";

/** The largest graph for Dagre, which produces fewer edge crossings but has superlinear running time. */
const DAGRE_LIMIT = { nodes: 60, edges: 120 };

/** Positions every node in a top-down tree. Existing note positions are preserved. */
export function layOutDocument<Document extends GraphDocument>(document: Document): Document {
  const positions = computePositions(document);
  const nodes = document.nodes.map((node) => ({ ...node, position: positions.get(node.id) }));
  return positionNotes({ ...document, nodes });
}

/** Positions only the nodes and notes without a `position`, beside the positioned nodes. */
export function addMissingPositions<Document extends GraphDocument>(document: Document): Document {
  const unpositionedNodes = document.nodes.filter((node) => !node.position);
  if (unpositionedNodes.length === 0) return positionNotes(document);
  const rightBounds = document.nodes.flatMap(({ position }) =>
    position ? [position.x + CARD_SIZE.width + 2 * GAP.x] : [],
  );
  const left = Math.max(0, ...rightBounds);
  const positions = computePositions({ ...document, nodes: unpositionedNodes });
  const nodes = document.nodes.map((node) => {
    const computedPosition = node.position ? undefined : positions.get(node.id);
    return computedPosition ? { ...node, position: { x: computedPosition.x + left, y: computedPosition.y } } : node;
  });
  return positionNotes({ ...document, nodes });
}

function positionNotes<Document extends GraphDocument>(document: Document): Document {
  if (!document.notes?.some((note) => !note.position)) return document;
  let y = 0;
  const notes = document.notes.map((note) => {
    if (note.position) return note;
    const { width, height } = getNoteSize(note);
    const bottom = y + height + GAP.x;
    const nodeLefts = document.nodes.flatMap(({ position = ORIGIN }) => (position.y < bottom ? [position.x] : []));
    const position = { x: (nodeLefts.length > 0 ? Math.min(...nodeLefts) : 0) - width - GAP.x, y };
    y = bottom;
    return { ...note, position };
  });
  return { ...document, notes };
}

function computePositions({ nodes, edges = [], start }: GraphDocument): Map<string, Point> {
  const nodeIds = new Set(nodes.map((node) => node.id));
  const links = edges.filter(({ from, to }) => from !== to && nodeIds.has(from) && nodeIds.has(to));
  const targetIds = new Set(links.map((edge) => edge.to));
  const connectedIds = new Set([...targetIds, ...links.map((edge) => edge.from), start]);
  const getRank = (id: string): number => (id === start ? 0 : targetIds.has(id) ? 2 : 1);
  const ids = [...nodeIds].filter((id) => connectedIds.has(id)).sort((a, b) => getRank(a) - getRank(b));
  const isSmall = ids.length <= DAGRE_LIMIT.nodes && links.length <= DAGRE_LIMIT.edges;
  const positions = isSmall ? straightenLayout(computeDagreLayout(ids, links), links) : computeTreeLayout(ids, links);

  // Positions isolated nodes, such as most globals, in columns beside the tree, so that they do not widen its top row.
  const points = [...positions.values()];
  const left = Math.max(0, ...points.map(({ x }) => x + CARD_SIZE.width + GAP.x));
  const isolatedIds = [...nodeIds].filter((id) => !connectedIds.has(id));
  const rowCount = Math.max(6, Math.ceil(Math.sqrt(isolatedIds.length)));
  for (const [index, id] of isolatedIds.entries()) {
    const x = left + Math.floor(index / rowCount) * (CARD_SIZE.width + GAP.x);
    positions.set(id, { x, y: (index % rowCount) * (CARD_SIZE.height + GAP.x) });
  }
  return positions;
}

/**
 * Computes node positions with Dagre. It breaks cycles by traversing in the order of `ids`, so the first ID has the top
 * rank.
 */
function computeDagreLayout(ids: readonly string[], edges: readonly GraphEdge[]): Map<string, Point> {
  if (ids.length === 0) return new Map();
  // Dagre stores nodes in plain objects, so an unprefixed ID such as `constructor` would match a prototype property.
  const toDagreKey = (id: string): string => `node ${id}`;
  const graph = new Graph().setGraph({ nodesep: GAP.x, edgesep: GAP.x / 2, ranksep: GAP.y });
  for (const id of ids) graph.setNode(toDagreKey(id), { ...CARD_SIZE });
  for (const { from, to, type } of edges)
    graph.setEdge(toDagreKey(from), toDagreKey(to), { weight: type === "error" ? 1 : 4 });
  layout(graph);
  return new Map(
    ids.map((id) => {
      const { x, y } = graph.node(toDagreKey(id));
      return [id, { x: Math.round(x - CARD_SIZE.width / 2), y: Math.round(y - CARD_SIZE.height / 2) }];
    }),
  );
}
