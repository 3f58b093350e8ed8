import { type Node, type NodeHandle, Position } from "@xyflow/react";
import type { Appearance, NodeStyle } from "./appearance.ts";
import { getAppearance, getNodeStyle } from "./appearances.ts";
import { CARD_SIZE, getNoteSize, ORIGIN } from "./geometry.ts";
import { type GraphDocument, type GraphNode, getNodeDisplayName, type Note, type Selection } from "./graph.ts";
import type { Highlight, Overlay } from "./overlay.ts";

/** The prefix of note element IDs. Node IDs cannot contain a colon, so the two cannot collide. */
export const NOTE_PREFIX = "note:";

type CardData = Highlight & {
  node: GraphNode;
  nodeStyle: NodeStyle;
  appearance: Appearance;
  isStart: boolean;
  state: "live" | "lit" | undefined;
};

export type CardElement = Node<CardData, "card">;
export type NoteElement = Node<{ note: Note }, "note">;

export interface Scene {
  document: GraphDocument;
  overlay: Overlay | undefined;
  selection: Selection;
}

const HANDLES: NodeHandle[] = [
  { type: "target", position: Position.Top, x: CARD_SIZE.width / 2, y: 0, width: 1, height: 1 },
  { type: "source", position: Position.Bottom, x: CARD_SIZE.width / 2, y: CARD_SIZE.height, width: 1, height: 1 },
];

export function buildNodeElements({ document, overlay, selection }: Scene): (CardElement | NoteElement)[] {
  const appearance = getAppearance(document.kind);
  const [selected, selectedNotes, highlightedIds] = [
    new Set(selection.nodes),
    new Set(selection.notes),
    new Set(overlay?.highlightedNodes),
  ];
  const notes = dedupeById(document.notes ?? []).map((note): NoteElement => {
    const id = NOTE_PREFIX + note.id;
    const size = getNoteSize(note);
    const position = note.position ?? ORIGIN;
    const common = { id, position, ...size, measured: size, selected: selectedNotes.has(note.id) };
    return { ...common, type: "note", ariaLabel: "Note", data: { note } };
  });
  const cards = dedupeById(document.nodes).map((node): CardElement => {
    const { id } = node;
    const nodeStyle = getNodeStyle(appearance, node.type);
    const state = overlay?.liveNode === id ? "live" : highlightedIds.has(id) ? "lit" : undefined;
    return {
      id,
      type: "card",
      position: node.position ?? ORIGIN,
      width: CARD_SIZE.width,
      height: CARD_SIZE.height,
      measured: CARD_SIZE,
      handles: HANDLES,
      selected: selected.has(id),
      ariaLabel: `${nodeStyle.title}: ${getNodeDisplayName(node)}`,
      data: { node, nodeStyle, appearance, isStart: document.start === id, state, ...getHighlight(overlay?.nodes, id) },
    };
  });
  return [...notes, ...cards];
}

export function getHighlight(
  highlights: Readonly<Record<string, Highlight>> | undefined,
  id: string,
): Highlight | undefined {
  return highlights && Object.hasOwn(highlights, id) ? highlights[id] : undefined;
}

/** Returns the first item for each ID. A draft can contain duplicates, which the validator reports. */
export function dedupeById<Item extends { id?: string }>(items: readonly Item[]): Item[] {
  const visitedIds = new Set<string | undefined>();
  return items.filter(({ id }) => !visitedIds.has(id) && visitedIds.add(id));
}
