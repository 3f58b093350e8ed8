import { CARD_SIZE, GAP } from "./geometry.ts";
import type { GraphEdge, Point } from "./graph.ts";

const COLUMN_WIDTH = CARD_SIZE.width + GAP.x;

/**
 * Centers each card under its nearest parents, preserving its row and order. Dagre reserves space for every long edge,
 * which offsets the nodes of a linear sequence; the canvas routes those edges around the cards instead.
 */
export function straightenLayout(
  positions: ReadonlyMap<string, Point>,
  edges: readonly GraphEdge[],
): Map<string, Point> {
  const incomingEdges = Map.groupBy(edges, (edge) => edge.to);
  const sorted = [...positions].sort(([, a], [, b]) => a.y - b.y || a.x - b.x);
  const alignedPositions = new Map<string, Point>();
  for (const [y, row] of Map.groupBy(sorted, ([, position]) => position.y)) {
    const preferredXs = row.map(([id]) => {
      const parents = (incomingEdges.get(id) ?? []).flatMap(({ from }) => alignedPositions.get(from) ?? []);
      const maxParentY = Math.max(...parents.map((parent) => parent.y));
      return computeMean(parents.filter((parent) => parent.y === maxParentY).map((parent) => parent.x));
    });
    const lefts = resolveOverlaps(preferredXs);
    for (const [index, [id]] of row.entries()) alignedPositions.set(id, { x: lefts[index] ?? 0, y });
  }
  const left = Math.min(...[...alignedPositions.values()].map(({ x }) => x));
  return new Map([...alignedPositions].map(([id, { x, y }]) => [id, { x: Math.round(x - left), y }]));
}

/** Merges overlapping cards into clusters, each centered on the mean of its `preferredXs`. */
function resolveOverlaps(preferredXs: readonly number[]): number[] {
  const clusters: number[][] = [];
  const getClusterStart = (cluster: number[]): number =>
    computeMean(cluster.map((x, index) => x - index * COLUMN_WIDTH));
  for (const x of preferredXs) {
    let cluster = [x];
    for (
      let last = clusters.at(-1);
      last && getClusterStart(last) + last.length * COLUMN_WIDTH > getClusterStart(cluster);
      last = clusters.at(-1)
    ) {
      cluster = [...last, ...cluster];
      clusters.pop();
    }
    clusters.push(cluster);
  }
  return clusters.flatMap((cluster) => cluster.map((_, index) => getClusterStart(cluster) + index * COLUMN_WIDTH));
}

function computeMean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}
