import { assignEdgeIds } from "../../../../worker/graph/edge-ids.ts";
import { getBounds, ORIGIN } from "../../canvas/geometry.ts";
import type { GraphDocument, Point, Selection } from "../../canvas/graph.ts";
import type { EditorDefinition } from "../editor-definition.ts";
import { renameNode } from "./graph-edits.ts";
import { generateUniqueName } from "./names.ts";
import { applyPatch, omitIfEmpty } from "./patch.ts";

/** Returns `selection` as a standalone document, including the variables and tools that it references. */
export function copyFragment(
  definition: EditorDefinition,
  document: GraphDocument,
  selection: Selection,
): GraphDocument {
  const selectedIds = new Set(selection.nodes);
  const existingIds = new Set(document.nodes.map((node) => node.id));
  const nodes = document.nodes.filter((node) => selectedIds.has(node.id));
  const edges = document.edges?.filter(
    ({ from, to }) => selectedIds.has(from) && (selectedIds.has(to) || !existingIds.has(to)),
  );
  const notes = omitIfEmpty(document.notes?.filter((note) => selection.notes.includes(note.id)) ?? []);
  let fragment: GraphDocument & { format: 1 } = { format: 1, kind: document.kind, nodes, edges, notes };
  for (const list of definition.declarations) {
    const identifiers = new Set(
      JSON.stringify(fragment)
        .match(/[\w-]+/g)
        ?.flatMap((word) => [word, ...word.split("-")]),
    );
    fragment = {
      ...fragment,
      [list]: omitIfEmpty(getDeclarations(document, list).filter(({ name }) => identifiers.has(name))),
    };
  }
  return fragment;
}

/**
 * Inserts `fragment` with its top left at `corner`. Conflicting IDs are renamed, and existing declarations take
 * precedence.
 */
export function insertFragment(
  definition: EditorDefinition,
  document: GraphDocument,
  fragment: GraphDocument,
  corner: Point,
): { document: GraphDocument; selection: Selection } {
  const existingIds = new Set(document.nodes.map((node) => node.id));
  const usedIds = new Set([...document.nodes, ...fragment.nodes, ...(document.notes ?? [])].map((item) => item.id));
  function allocateId(id: string): string {
    const uniqueId = generateUniqueName(id, usedIds);
    usedIds.add(uniqueId);
    return uniqueId;
  }
  let renamed = fragment;
  for (const { id } of fragment.nodes)
    if (existingIds.has(id)) renamed = renameNode(definition, renamed, id, allocateId(id));

  const bounds = getBounds(fragment);
  const translatePoint = ({ x, y }: Point = ORIGIN): Point => ({
    x: Math.round(x - bounds.x + corner.x),
    y: Math.round(y - bounds.y + corner.y),
  });
  const nodes = renamed.nodes.map((node) => ({ ...node, position: translatePoint(node.position) }));
  const notes = (renamed.notes ?? []).map((note) => ({
    ...note,
    id: allocateId(note.id),
    position: translatePoint(note.position),
  }));
  const edges = (renamed.edges ?? []).map((edge) => ({ ...edge, id: undefined }));

  let merged = applyPatch(document, {
    start: document.start ?? renamed.start,
    nodes: [...document.nodes, ...nodes],
    edges: assignEdgeIds([...(document.edges ?? []), ...edges]),
    notes: omitIfEmpty([...(document.notes ?? []), ...notes]),
  });
  for (const list of definition.declarations) {
    const existingDeclarations = getDeclarations(document, list);
    const added = getDeclarations(renamed, list).filter(
      ({ name }) => !existingDeclarations.some((item) => item.name === name),
    );
    if (added.length > 0) merged = { ...merged, [list]: [...existingDeclarations, ...added] };
  }
  return {
    document: merged,
    selection: { nodes: nodes.map(({ id }) => id), notes: notes.map(({ id }) => id), edges: [] },
  };
}

function getDeclarations(document: GraphDocument, list: string): { name: string }[] {
  return Reflect.get(document, list) ?? [];
}
