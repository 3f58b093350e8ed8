import type { Box, GraphDocument, Note, Point } from "./graph.ts";

/** Card size in pixels. It is fixed, so layout and edge routing need no DOM measurement. */
export const CARD_SIZE = { width: 240, height: 84 } as const;

/** The spacing between cards, in pixels. `y` leaves space for an edge label. */
export const GAP = { x: 40, y: 88 } as const;

export const ORIGIN: Point = { x: 0, y: 0 };

const NOTE_LINE = { width: 340, characters: 48, height: 18 };

export function getNoteSize(note: Note): { width: number; height: number } {
  const lineCount = note.text
    .split("\n")
    .reduce((count, line) => count + Math.max(1, Math.ceil(line.length / NOTE_LINE.characters)), 0);
  return { width: NOTE_LINE.width, height: Math.max(2, lineCount) * NOTE_LINE.height + 24 };
}

export function getNoteBox(note: Note): Box {
  return { ...(note.position ?? ORIGIN), ...getNoteSize(note) };
}

export function getCardBox(position: Point = ORIGIN): Box {
  return { ...position, ...CARD_SIZE };
}

export function isOverlapping(a: Box, b: Box, margin = 0): boolean {
  return (
    a.x < b.x + b.width + margin &&
    b.x < a.x + a.width + margin &&
    a.y < b.y + b.height + margin &&
    b.y < a.y + a.height + margin
  );
}

/** Returns the bounding box of the document's cards and notes. */
export function getBounds({ nodes, notes = [] }: GraphDocument): Box {
  const boxes = [...nodes.map((node) => getCardBox(node.position)), ...notes.map(getNoteBox)];
  if (boxes.length === 0) return getCardBox();
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}
