import { expect, test } from "vitest";
import { copyFragment, insertFragment } from "../../../web/studio/builder/state/fragment.ts";
import { voiceDocumentSchema } from "../../../worker/voice/document.ts";

const definition: any = { declarations: ["tools", "variables"] };

const source: any = {
  format: 1,
  kind: "voice",
  start: "ask",
  variables: ["email", "city", "unrelated"].map((name) => ({ name, type: "string" })),
  tools: [{ name: "look-up", type: "http", request: { url: "https://example.com/{{city}}" } }],
  nodes: [
    { id: "ask", type: "collector", variable: "email", position: { x: 100, y: 100 } },
    { id: "find", type: "request", tool: "look-up", position: { x: 100, y: 300 } },
    { id: "bye", type: "end", position: { x: 100, y: 500 } },
  ],
  edges: [
    { id: "e1", from: "ask", to: "find", type: "else" },
    { id: "e2", from: "find", to: "bye", type: "else" },
    { id: "e3", from: "find", to: "$return", type: "error" },
  ],
};
const fragment = voiceDocumentSchema.parse(
  copyFragment(definition, source, { nodes: ["ask", "find"], edges: [], notes: [] }),
);

test("insertFragment assigns new IDs and preserves internal edges in the source workflow", () => {
  const { document, selection } = insertFragment(definition, source, fragment, { x: 500, y: 0 }) as any;
  expect(selection.nodes).toEqual(["ask_2", "find_2"]);
  expect(document.nodes.at(-1).position).toEqual({ x: 500, y: 200 });
  expect(document.edges.slice(3)).toEqual([
    { id: "e4", from: "ask_2", to: "find_2", type: "else" },
    { id: "e5", from: "find_2", to: "$return", type: "error" },
  ]);
  expect([document.start, document.variables]).toEqual(["ask", source.variables]);
});

test("insertFragment adds the referenced tools and variables to another workflow", () => {
  const { document } = insertFragment(definition, { format: 1, kind: "voice", nodes: [] } as any, fragment, {
    x: 0,
    y: 0,
  });
  const { variables, tools } = voiceDocumentSchema.parse(document);
  expect(variables?.map(({ name }) => name)).toEqual(["email", "city"]);
  expect(tools).toEqual(source.tools);
});
