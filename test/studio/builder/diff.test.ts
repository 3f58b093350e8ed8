import { expect, test } from "vitest";
import { diffDocuments } from "../../../web/studio/builder/state/diff.ts";

const before: any = {
  kind: "voice",
  nodes: ["a", "b", "c"].map((id) => ({ id, type: "conversation", firstMessage: "Hello" })),
  edges: ["b", "c"].map((to) => ({ from: "a", to, type: "equation", condition: "{{n}} > 1" })),
};

test("diffDocuments ignores node positions, notes and edge IDs", () => {
  const after = {
    ...before,
    nodes: before.nodes.map((node: any) => ({ ...node, position: { x: 1, y: 2 } })),
    edges: before.edges.map((edge: any, index: number) => ({ ...edge, id: `e${index}` })),
    notes: [{ id: "note", text: "Ask legal" }],
  };
  expect(diffDocuments(before, after)).toEqual([]);
});

test("diffDocuments reports each changed field with its old and new values", () => {
  const nodes = [{ ...before.nodes[0], firstMessage: "Hi" }, before.nodes[1]];
  const after = { ...before, settings: { director: { temperature: 0 } }, nodes, edges: [before.edges[0]] };
  expect(diffDocuments(before, after)).toMatchObject([
    { entityType: "Workflow", fields: [{ field: "settings.director.temperature", after: 0 }] },
    { type: "changed", name: "a", fields: [{ field: "firstMessage", before: "Hello", after: "Hi" }] },
    { type: "removed", entityType: "Node", name: "c" },
    { type: "removed", entityType: "Edge", name: "a → c" },
  ]);
});

test("diffDocuments reports reordered equation edges", () => {
  expect(diffDocuments(before, { ...before, edges: before.edges.toReversed() })).toMatchObject([
    { name: "equation edges from a", fields: [{ before: ["b", "c"], after: ["c", "b"] }] },
  ]);
});
