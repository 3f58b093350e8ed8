import { getEndpoints, getLaneSpan } from "./edge-path.ts";
import { CARD_SIZE, GAP, getCardBox, isOverlapping } from "./geometry.ts";
import type { Box, Point } from "./graph.ts";

export const LABEL_SIZE = { height: 22, maxWidth: 200 } as const;

export interface Link {
  source: Point;
  /** Undefined for an edge that terminates at its label. */
  target?: Point;
  /** The endpoint that the lane is aligned with where possible, and moves with during a drag. */
  anchor: Point;
  labelWidth: number;
}

const MARGIN = 6;
const LANE_WIDTH = 8;
const LANE_STEP = 20;
/** Limits on a lane's horizontal offset and on the length checked for collisions. Both keep routing linear in time. */
const MAX_LANE_OFFSET = 800;
const MAX_CHECKED_LENGTH = 24 * (CARD_SIZE.height + GAP.y);
const CELL_SIZE = 512;

/**
 * Returns each link's offset from its anchor to the nearest lane that intersects no card, note, label or other lane.
 */
export function computeLaneOffsets(cards: readonly Point[], notes: readonly Box[], links: readonly Link[]): number[] {
  const grid = new SpatialGrid();
  for (const box of [...cards.map((position) => getCardBox(position)), ...notes]) grid.insert(box);
  const estimateLength = ({ source, target }: Link): number =>
    target ? Math.abs(target.y - source.y) + Math.abs(target.x - source.x) / 100 : 2 * (CARD_SIZE.height + GAP.y) - 1;
  const offsets = links.map(() => 0);

  // Route short edges first, so that the main path stays straight.
  for (const [index, link] of [...links.entries()].sort(([, a], [, b]) => estimateLength(a) - estimateLength(b))) {
    const { top, bottom, labelY } = getLaneSpan(getEndpoints(link.source, link.target));
    const x = link.anchor.x + CARD_SIZE.width / 2;
    const parts: Box[] = [
      {
        x: x - link.labelWidth / 2,
        y: labelY - LABEL_SIZE.height / 2,
        width: link.labelWidth,
        height: LABEL_SIZE.height,
      },
      { x: x - LANE_WIDTH / 2, y: top, width: LANE_WIDTH, height: Math.min(bottom - top, MAX_CHECKED_LENGTH) },
    ];
    const offset = findNearestFreeOffset(parts, grid);
    if (offset === undefined) continue;
    for (const part of parts) grid.insert({ ...part, x: part.x + offset });
    offsets[index] = offset;
  }
  return offsets;
}

function findNearestFreeOffset(parts: readonly Box[], grid: SpatialGrid): number | undefined {
  const blockedRanges = parts.flatMap((part) =>
    grid.findNeighbors(part).map((box) => ({
      from: box.x - part.x - part.width - MARGIN,
      to: box.x + box.width - part.x + MARGIN,
    })),
  );
  for (let distance = 0; distance <= MAX_LANE_OFFSET; distance += LANE_STEP) {
    const freeOffset = [distance, -distance].find(
      (offset) => !blockedRanges.some(({ from, to }) => from < offset && offset < to),
    );
    if (freeOffset !== undefined) return freeOffset;
  }
  return undefined;
}

/** A spatial index of occupied boxes. A query reads only nearby grid cells. */
class SpatialGrid {
  readonly #cells = new Map<number, Box[]>();

  insert(box: Box): void {
    for (const key of getCellKeys(box)) {
      const cell = this.#cells.get(key);
      if (cell) cell.push(box);
      else this.#cells.set(key, [box]);
    }
  }

  /** Returns the boxes that the given box could intersect when shifted horizontally by up to `MAX_LANE_OFFSET`. */
  findNeighbors({ x, y, width, height }: Box): Box[] {
    const searchArea = {
      x: x - MAX_LANE_OFFSET,
      y: y - MARGIN,
      width: width + 2 * MAX_LANE_OFFSET,
      height: height + 2 * MARGIN,
    };
    const neighbors: Box[] = [];
    for (const key of getCellKeys(searchArea)) {
      for (const box of this.#cells.get(key) ?? []) if (isOverlapping(box, searchArea)) neighbors.push(box);
    }
    return neighbors;
  }
}

function getCellKeys({ x, y, width, height }: Box): number[] {
  const keys: number[] = [];
  const [left, top] = [Math.floor(x / CELL_SIZE), Math.floor(y / CELL_SIZE)];
  for (let column = 0; column <= (x + width) / CELL_SIZE - left; column++) {
    for (let row = 0; row <= (y + height) / CELL_SIZE - top; row++) keys.push((left + column) * 8192 + top + row);
  }
  return keys;
}
