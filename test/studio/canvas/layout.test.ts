import * as fc from "fast-check";
import { expect, test } from "vitest";
import { CARD_SIZE, getBounds, getCardBox, isOverlapping } from "../../../web/studio/canvas/geometry.ts";
import { EMPTY_SELECTION } from "../../../web/studio/canvas/graph.ts";
import { LABEL_SIZE } from "../../../web/studio/canvas/lanes.ts";
import { addMissingPositions, layOutDocument } from "../../../web/studio/canvas/layout.ts";
import { createLinkBuilder } from "../../../web/studio/canvas/link-elements.ts";
import { getMinZoom } from "../../../web/studio/canvas/use-viewport-controls.ts";

function buildGraph(nodeCount: number, links: [number, number][]): any {
  return {
    kind: "voice",
    start: "n0",
    nodes: Array.from({ length: nodeCount }, (_, index) => ({ id: `n${index}`, type: "conversation" })),
    edges: links.map(([from, to]) => ({ from: `n${from}`, to: `n${to}`, type: "else" })),
  };
}

function hasOverlap(nodes: any[]): boolean {
  const boxes = nodes.map((node) => getCardBox(node.position));
  return boxes.some((box, index) => boxes.slice(0, index).some((other) => isOverlapping(box, other)));
}

test.each([12, 200])("lays out %i nodes without overlap for arbitrary edges", async (nodeCount) => {
  const index = fc.nat(nodeCount - 1);
  const links = fc.array(fc.tuple(index, index), { maxLength: nodeCount * 2, size: "max" });
  await fc.assert(
    fc.property(links, (edges) => !hasOverlap(layOutDocument(buildGraph(nodeCount, edges)).nodes)),
    { seed: 1, numRuns: 30 },
  );
});

test("positions the start node at the top when it is in a cycle and listed last", () => {
  const document = buildGraph(3, [
    [1, 2],
    [2, 0],
    [0, 1],
  ]);
  const yPositions = layOutDocument({ ...document, nodes: document.nodes.toReversed() }).nodes.map(
    (node: any) => node.position.y,
  );
  expect(yPositions[2]).toBeLessThan(yPositions[1]);
  expect(yPositions[1]).toBeLessThan(yPositions[0]);
});

test("lays out a chain of 2,000 nodes in one column", () => {
  const { nodes } = layOutDocument(
    buildGraph(
      2000,
      Array.from({ length: 1999 }, (_, index) => [index, index + 1]),
    ),
  );
  expect(new Set(nodes.map((node: any) => node.position.x)).size).toBe(1);
  expect(nodes[1999].position.y).toBeGreaterThan(1999 * CARD_SIZE.height);
});

test.each([
  ["a tree", (index: number) => (index - 1) >> 1],
  ["a star", () => 0],
  ["a star of stars", (index: number) => (index <= 40 ? 0 : 1 + (index % 40))],
])("lays out %s of 2,000 nodes with an aspect ratio below 4 and all edges pointing down", (_, getParentIndex) => {
  const links = Array.from({ length: 1999 }, (_, index): [number, number] => [getParentIndex(index + 1), index + 1]);
  const document = layOutDocument(buildGraph(2000, links));
  const { width, height } = getBounds(document);
  expect(Math.max(width / height, height / width)).toBeLessThan(4);
  expect(links.filter(([from, to]) => document.nodes[from].position.y >= document.nodes[to].position.y)).toEqual([]);
});

test("getMinZoom fits a workflow that is 500,000 px wide", () => {
  const document = buildGraph(2, []);
  document.nodes[1].position = { x: 500_000, y: 0 };
  expect(getMinZoom(document) * getBounds(document).width).toBeLessThan(400);
});

test("addMissingPositions preserves existing positions and avoids overlap", () => {
  const document = buildGraph(3, [
    [0, 1],
    [1, 2],
  ]);
  document.nodes[0].position = { x: 5, y: 7 };
  const { nodes } = addMissingPositions(document);
  expect(nodes[0].position).toEqual({ x: 5, y: 7 });
  expect(hasOverlap(nodes)).toBe(false);
});

test("edge labels do not overlap cards or other labels", () => {
  const { nodes, edges, ...rest } = layOutDocument(
    buildGraph(3, [
      [0, 1],
      [0, 1],
      [0, 2],
      [1, 2],
      [2, 0],
      [1, 1],
      [1, 9],
    ]),
  );
  const labeledEdges = edges.map((edge: any, index: number) => ({
    ...edge,
    id: `e${index}`,
    label: "A long condition",
  }));
  const links = createLinkBuilder()({
    document: { ...rest, nodes, edges: labeledEdges },
    overlay: undefined,
    selection: EMPTY_SELECTION,
  });
  const labels = links.map(({ data }) => {
    const { labelX, labelY, width } = data!;
    return { x: labelX - width / 2, y: labelY - LABEL_SIZE.height / 2, width, height: LABEL_SIZE.height };
  });
  const boxes = [...nodes.map((node: any) => getCardBox(node.position)), ...labels];
  expect(labels).toHaveLength(7);
  expect(boxes.filter((box, index) => boxes.slice(0, index).some((other) => isOverlapping(box, other)))).toEqual([]);
});
