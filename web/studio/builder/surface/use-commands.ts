import { useMemo } from "react";
import { assignEdgeIds } from "../../../../worker/graph/edge-ids.ts";
import { getAppearance, getNodeStyle } from "../../canvas/appearances.ts";
import { CARD_SIZE, GAP, getBounds } from "../../canvas/geometry.ts";
import { EMPTY_SELECTION, type GraphDocument, type GraphEdge, type Point, type Selection } from "../../canvas/graph.ts";
import { layOutDocument } from "../../canvas/layout.ts";
import { normalizeForCanvas } from "../../canvas/normalize-document.ts";
import { useViewportControls, type ViewportControls } from "../../canvas/use-viewport-controls.ts";
import { toast } from "../../ui/toast.tsx";
import type { PaletteItem } from "../editor-definition.ts";
import { useEditor } from "../state/context.ts";
import type { Editor } from "../state/editor.ts";
import { copyFragment, insertFragment } from "../state/fragment.ts";
import { findFreePosition, getGraphLimitError, removeSelection } from "../state/graph-edits.ts";
import { generateUniqueName, toId } from "../state/names.ts";

export interface Commands {
  /**
   * Adds a node at canvas position `at`, or else below `from`, or else at the viewport's center. Connects it from
   * `from`.
   */
  addNode(item: PaletteItem, placement?: { at?: Point; from?: string }): void;
  addNote(at?: Point): void;
  addEdge(from: string, to: string): void;
  removeSelection(): void;
  /** Returns the selection as a document, or `undefined` if it contains no node or note. */
  copySelection(): GraphDocument | undefined;
  insertFragment(fragment: GraphDocument, corner?: Point): void;
  duplicateSelection(): void;
  selectAll(): void;
  arrange(): void;
  fitView(): void;
  /** Selects a node or an edge and pans the viewport to it. */
  navigateTo(target: { nodeId?: string; edgeId?: string }): void;
}

export function useCommands(): Commands {
  const [editor, viewportControls] = [useEditor(), useViewportControls()];
  return useMemo(() => createCommands(editor, viewportControls), [editor, viewportControls]);
}

function createCommands(editor: Editor, viewportControls: ViewportControls): Commands {
  const { definition } = editor;

  function commitDocument(document: GraphDocument, selection: Partial<Selection>): void {
    const errorMessage = getGraphLimitError(document);
    if (errorMessage) {
      toast.error(errorMessage);
      return;
    }
    editor.edit(() => document);
    editor.inspect(selection);
  }

  function appendEdge(document: GraphDocument, from: string, to: string): GraphDocument {
    const [type] = definition.getEdgeTypes(document, from, to);
    if (!type) return document;
    const edge: GraphEdge = { from, to, type };
    const edges = [...(document.edges ?? []), definition.retypeEdge?.(edge, type, document) ?? edge];
    return { ...document, edges: assignEdgeIds(edges) };
  }

  function findPositionInViewport(): Point {
    const { x, y } = viewportControls.getCenter();
    return findFreePosition(editor.getDraft(), { x: x - CARD_SIZE.width / 2, y: y - CARD_SIZE.height / 2 });
  }

  const commands: Commands = {
    addNode(item, { at, from } = {}) {
      const draft = editor.getDraft();
      const source = item.isStandalone ? undefined : draft.nodes.find((node) => node.id === from);
      const position = at
        ? getDropPosition(at, source?.position)
        : (findPositionBelow(draft, source?.position) ?? findPositionInViewport());
      const title = item.title ?? getNodeStyle(getAppearance(draft.kind), item.node.type).title;
      const baseId = toId(title.toLowerCase());
      const id = generateUniqueName(baseId, new Set(draft.nodes.map((node) => node.id)));
      const label = title + id.slice(baseId.length).replace("_", " ");
      let document = { ...draft, nodes: [...draft.nodes, { id, ...item.node, label, position }] } as GraphDocument;
      if (definition.hasStart && !draft.start && !item.isStandalone) document = { ...document, start: id };
      commitDocument(source ? appendEdge(document, source.id, id) : document, { nodes: [id] });
      viewportControls.reveal(position);
    },
    addNote(at) {
      const draft = editor.getDraft();
      const notes = draft.notes ?? [];
      const id = generateUniqueName("note", new Set(notes.map((note) => note.id)));
      commitDocument(
        { ...draft, notes: [...notes, { id, text: "", position: at ?? findPositionInViewport() }] },
        { notes: [id] },
      );
    },
    addEdge(from, to) {
      const document = appendEdge(editor.getDraft(), from, to);
      if (document !== editor.getDraft()) commitDocument(document, { edges: [document.edges?.at(-1)?.id ?? ""] });
    },
    removeSelection: () => editor.edit((draft) => removeSelection(draft, editor.getState().selection)),
    copySelection() {
      const fragment = copyFragment(definition, editor.getDraft(), editor.getState().selection);
      return fragment.nodes.length > 0 || fragment.notes ? fragment : undefined;
    },
    insertFragment(fragment, corner = findPositionInViewport()) {
      const { document, selection } = insertFragment(
        definition,
        editor.getDraft(),
        normalizeForCanvas(fragment),
        corner,
      );
      commitDocument(document, selection);
      viewportControls.reveal(corner);
    },
    duplicateSelection() {
      const fragment = commands.copySelection();
      if (!fragment) return;
      const { x, y, width } = getBounds(fragment);
      commands.insertFragment(fragment, findFreePosition(editor.getDraft(), { x: x + width + GAP.x, y }));
    },
    selectAll() {
      const { nodes, notes = [] } = editor.getDraft();
      editor.setState({
        selection: { ...EMPTY_SELECTION, nodes: nodes.map(({ id }) => id), notes: notes.map(({ id }) => id) },
      });
    },
    arrange() {
      editor.edit(layOutDocument);
      commands.fitView();
    },
    fitView: () => viewportControls.fitView(editor.getDraft()),
    navigateTo({ nodeId, edgeId }) {
      const { nodes, edges } = editor.getDraft();
      const edge = edgeId === undefined ? undefined : edges?.find(({ id }) => id === edgeId);
      const node = nodes.find(({ id }) => id === (edge?.from ?? nodeId));
      editor.inspect(edge ? { edges: [edge.id ?? ""] } : { nodes: node ? [node.id] : [] });
      // Wait two frames: the side panel may be opening, and `reveal` needs the resized viewport.
      requestAnimationFrame(() =>
        requestAnimationFrame(() => node?.position && viewportControls.reveal(node.position)),
      );
    },
  };
  return commands;
}

function findPositionBelow(document: GraphDocument, source: Point | undefined): Point | undefined {
  return source && findFreePosition(document, { x: source.x, y: source.y + CARD_SIZE.height + GAP.y });
}

/** Returns the card position for a drop. Below `source`, it enforces a gap of `GAP.y` for the edge label. */
function getDropPosition({ x, y }: Point, source: Point | undefined): Point {
  const top = source && y > source.y ? Math.max(y, source.y + CARD_SIZE.height + GAP.y) : y;
  return { x: Math.round(x - CARD_SIZE.width / 2), y: Math.round(top) };
}
