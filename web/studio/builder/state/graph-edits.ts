import { LIMITS } from "../../../../worker/graph/limits.ts";
import { NOTE_PREFIX } from "../../canvas/elements.ts";
import { CARD_SIZE, GAP, getCardBox, getNoteBox, isOverlapping } from "../../canvas/geometry.ts";
import type { GraphDocument, GraphEdge, GraphNode, Point, Selection } from "../../canvas/graph.ts";
import type { EditorDefinition } from "../editor-definition.ts";
import { applyPatch } from "./patch.ts";

/** Patches only the first item with `id`, so that a duplicate ID can be fixed by renaming. */
export function patchItem<Item extends { id?: string }>(items: Item[] = [], id: string, patch: Partial<Item>): Item[] {
  const index = items.findIndex((item) => item.id === id);
  const item = items[index];
  return item ? items.with(index, applyPatch(item, patch)) : items;
}

export function moveElements(document: GraphDocument, positions: ReadonlyMap<string, Point>): GraphDocument {
  function moveItem<Item extends { id: string }>(item: Item, prefix: string): Item {
    const to = positions.get(prefix + item.id);
    return to ? { ...item, position: { x: Math.round(to.x), y: Math.round(to.y) } } : item;
  }
  const nodes = document.nodes.map((node) => moveItem(node, ""));
  return applyPatch(document, { nodes, notes: document.notes?.map((note) => moveItem(note, NOTE_PREFIX)) });
}

export function removeSelection(document: GraphDocument, selection: Selection): GraphDocument {
  const [nodes, edges, notes] = [new Set(selection.nodes), new Set(selection.edges), new Set(selection.notes)];
  if (nodes.size + edges.size + notes.size === 0) return document;
  return applyPatch(document, {
    start: nodes.has(document.start ?? "") ? undefined : document.start,
    nodes: document.nodes.filter((node) => !nodes.has(node.id)),
    edges: document.edges?.filter(({ id = "", from, to }) => !edges.has(id) && !nodes.has(from) && !nodes.has(to)),
    notes: document.notes?.filter((note) => !notes.has(note.id)),
  });
}

export function renameNode(
  definition: EditorDefinition,
  document: GraphDocument,
  from: string,
  to: string,
): GraphDocument {
  const mapId = (id: string): string => (id === from ? to : id);
  const renamed = applyPatch(document, {
    start: document.start && mapId(document.start),
    nodes: patchItem<GraphNode>(document.nodes, from, { id: to }),
    edges: document.edges?.map((edge) => ({ ...edge, from: mapId(edge.from), to: mapId(edge.to) })),
  });
  return definition.renameNode?.(renamed, from, to) ?? renamed;
}

/** Returns the types that are valid for `edge` with the target `to`. */
export function getValidEdgeTypes(
  definition: EditorDefinition,
  document: GraphDocument,
  edge: GraphEdge,
  to = edge.to,
): string[] {
  return definition.getEdgeTypes(
    { ...document, edges: document.edges?.filter((other) => other !== edge) },
    edge.from,
    to,
  );
}

export function swapItems<Item>(items: readonly Item[], first: Item, second: Item): Item[] {
  return items.map((item) => (item === first ? second : item === second ? first : item));
}

/** Returns the first position at or to the right of `preferredPosition` where a card overlaps no card or note. */
export function findFreePosition(document: GraphDocument, preferredPosition: Point): Point {
  const occupiedBoxes = [
    ...document.nodes.map((node) => getCardBox(node.position)),
    ...(document.notes ?? []).map(getNoteBox),
  ];
  const position = { x: Math.round(preferredPosition.x), y: Math.round(preferredPosition.y) };
  while (occupiedBoxes.some((box) => isOverlapping(box, getCardBox(position), GAP.x / 4)))
    position.x += (CARD_SIZE.width + GAP.x) / 2;
  return position;
}

export function getGraphLimitError({ nodes, edges = [] }: GraphDocument): string | undefined {
  if (nodes.length > LIMITS.nodes)
    return `The workflow would have ${nodes.length} nodes; the maximum is ${LIMITS.nodes}.`;
  if (edges.length > LIMITS.edges)
    return `The workflow would have ${edges.length} edges; the maximum is ${LIMITS.edges}.`;
  return undefined;
}
