import { CARD_SIZE, GAP } from "./geometry.ts";
import type { Point } from "./graph.ts";

/** An edge's endpoints. `end` is undefined for an edge that terminates at its label. */
export interface Endpoints {
  start: Point;
  end: Point | undefined;
}

export type EdgePath = {
  path: string;
  arrow: string | undefined;
  labelX: number;
  labelY: number;
  /** True above `MAX_DASHED_LENGTH`. The line is then solid, because browsers paint every dash, even off screen. */
  isVeryLong: boolean;
};

const BEND_HEIGHT = GAP.y / 2;
const MAX_DASHED_LENGTH = 4000;

export function getEndpoints(source: Point, target: Point | undefined): Endpoints {
  return {
    start: { x: source.x + CARD_SIZE.width / 2, y: source.y + CARD_SIZE.height },
    end: target && { x: target.x + CARD_SIZE.width / 2, y: target.y },
  };
}

/** Builds an edge path that runs through a vertical lane at `laneX`, where its label is positioned. */
export function buildEdgePath(endpoints: Endpoints, laneX: number): EdgePath {
  const { start, end } = endpoints;
  return {
    path: buildPathData(endpoints, laneX),
    arrow: end && `M${end.x},${end.y}l-4.5,-7h9z`,
    labelX: laneX,
    labelY: getLaneSpan(endpoints).labelY,
    isVeryLong: end !== undefined && Math.hypot(end.x - start.x, end.y - start.y) > MAX_DASHED_LENGTH,
  };
}

/** Returns the lane's vertical extent and the label's y coordinate. */
export function getLaneSpan({ start, end }: Endpoints): { top: number; bottom: number; labelY: number } {
  if (!end) return { top: start.y + BEND_HEIGHT, bottom: start.y + BEND_HEIGHT, labelY: start.y + BEND_HEIGHT };
  if (end.y <= start.y) return { top: end.y, bottom: start.y, labelY: Math.max(start.y - CARD_SIZE.height / 2, end.y) };
  const bend = Math.min(BEND_HEIGHT, (end.y - start.y) / 2);
  return { top: start.y + bend, bottom: end.y - bend, labelY: start.y + bend };
}

function buildPathData({ start, end }: Endpoints, laneX: number): string {
  const { top, bottom } = getLaneSpan({ start, end });
  const from = `M${start.x},${start.y}`;
  if (!end) return `${from}${buildCurve(start, { x: laneX, y: top })}`;
  if (end.y > start.y) {
    return `${from}${buildCurve(start, { x: laneX, y: top })}V${bottom}${buildCurve({ x: laneX, y: bottom }, end)}`;
  }
  return `${from}${buildUTurn(start, laneX, 1)}V${end.y}${buildUTurn({ x: laneX, y: end.y }, end.x, -1)}`;
}

/** Builds a U-turn that starts at `from`, heading down (`direction` 1) or up (-1), and ends at `x` with the same y. */
function buildUTurn(from: Point, x: number, direction: 1 | -1): string {
  const horizontalY = from.y + direction * (BEND_HEIGHT / 2 - 4);
  const cornerOffset = getCornerOffset(from.x, x);
  return `Q${from.x},${horizontalY} ${from.x + cornerOffset},${horizontalY}H${x - cornerOffset}Q${x},${horizontalY} ${x},${from.y}`;
}

function getCornerOffset(from: number, to: number): number {
  return Math.sign(to - from) * Math.min(Math.abs(to - from) / 2, BEND_HEIGHT / 2);
}

/** Builds two 90-degree curves joined by a horizontal segment. */
function buildCurve(from: Point, to: Point): string {
  const middleY = (from.y + to.y) / 2;
  const cornerOffset = getCornerOffset(from.x, to.x);
  return `Q${from.x},${middleY} ${from.x + cornerOffset},${middleY}H${to.x - cornerOffset}Q${to.x},${middleY} ${to.x},${to.y}`;
}
