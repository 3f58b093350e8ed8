import { CARD_SIZE, GAP } from "./geometry.ts";
import type { GraphEdge, Point } from "./graph.ts";

const MIN_COLUMN_LIMIT = 16;

/** A node and its descendants, as a block of grid cells. `column` and `row` are relative to the parent's block. */
interface Subtree {
  id: string;
  children: Subtree[];
  column: number;
  row: number;
  columns: number;
  rows: number;
}

/**
 * Lays out the breadth-first tree from each root in linear time, with each parent centered above its children. Subtrees
 * that exceed `maxColumns` wrap below their siblings, which bounds the aspect ratio.
 */
export function computeTreeLayout(ids: readonly string[], edges: readonly GraphEdge[]): Map<string, Point> {
  const { roots, branches: subtrees } = buildSpanningForest(ids, edges);
  const maxColumns = Math.max(MIN_COLUMN_LIMIT, Math.ceil(1.5 * Math.sqrt(ids.length)));
  for (const subtree of subtrees.toReversed()) Object.assign(subtree, packBlocks(subtree.children, 1, maxColumns));
  packBlocks(roots, 0, maxColumns);

  const positions = new Map<string, Point>();
  for (const { id, children, column, row, columns } of subtrees) {
    for (const child of children) {
      child.column += column;
      child.row += row;
    }
    // Integer columns leave continuous vertical gaps for edges that span several rows.
    const centerColumn = column + Math.floor((columns - 1) / 2);
    positions.set(id, { x: centerColumn * (CARD_SIZE.width + GAP.x), y: row * (CARD_SIZE.height + GAP.y) });
  }
  return positions;
}

/** Builds a breadth-first spanning forest. The returned subtrees list each parent before its children. */
function buildSpanningForest(
  ids: readonly string[],
  edges: readonly GraphEdge[],
): { roots: Subtree[]; branches: Subtree[] } {
  const outgoing = Map.groupBy(edges, (edge) => edge.from);
  const subtreesById = new Map<string, Subtree>();
  function createSubtree(id: string): Subtree {
    const subtree = { id, children: [], column: 0, row: 0, columns: 1, rows: 1 };
    subtreesById.set(id, subtree);
    return subtree;
  }

  const roots: Subtree[] = [];
  for (const id of ids) {
    if (subtreesById.has(id)) continue;
    const root = createSubtree(id);
    roots.push(root);
    const queue = [root];
    for (const subtree of queue) {
      for (const { to } of outgoing.get(subtree.id) ?? [])
        if (!subtreesById.has(to)) subtree.children.push(createSubtree(to));
      queue.push(...subtree.children);
    }
  }
  return { roots, branches: [...subtreesById.values()] };
}

/** Packs `blocks` left to right from `firstRow`, wrapping at `maxColumns`. Returns the total size. */
function packBlocks(
  blocks: readonly Subtree[],
  firstRow: number,
  maxColumns: number,
): { columns: number; rows: number } {
  const size = { columns: 1, rows: firstRow };
  let [column, row] = [0, firstRow];
  for (const block of blocks) {
    if (column + block.columns > maxColumns) [column, row] = [0, size.rows];
    Object.assign(block, { column, row });
    column += block.columns;
    size.columns = Math.max(size.columns, column);
    size.rows = Math.max(size.rows, row + block.rows);
  }
  return size;
}
