import { expect, test } from "vitest";
import { getAgentEdgeTypes, retypeAgentEdge } from "../../../web/studio/agents/edge-rules.ts";
import { renameNodeReferences } from "../../../web/studio/agents/rename.ts";
import { getAgentSuggestions } from "../../../web/studio/agents/suggestions.ts";
import { renameNode } from "../../../web/studio/builder/state/graph-edits.ts";
import { validateAgents } from "../../../worker/agents/validator/validate.ts";

const model = "openai/gpt-6-luna";
const document: any = {
  format: 1,
  kind: "agent",
  tools: [{ name: "find", type: "http", request: { url: "https://shop.example/{{ triage.data.topic }}" } }],
  nodes: [
    { id: "start", type: "start" },
    { id: "triage", type: "agent", model, output: { type: "object", properties: { topic: { type: "string" } } } },
    { id: "route", type: "switch", cases: [{ id: "orders", condition: '{{triage.data.topic}} == "triage"' }] },
    {
      id: "helper",
      type: "agent",
      model,
      system: "After triage: {{ triage.text }}",
      mappings: { asked: "{{ start.text }}" },
    },
    { id: "find", type: "tool", tool: "find" },
    { id: "note", type: "note" },
  ],
  edges: [
    { from: "start", to: "triage", type: "parallel" },
    { from: "triage", to: "route", type: "parallel" },
    { from: "route", to: "helper", type: "conditional", case: "orders" },
    { from: "helper", to: "find", type: "tool" },
  ],
};

test("no allowed edge type causes a bad-edge or cycle issue", () => {
  const allowedEdges = document.nodes.flatMap(({ id: from }: any) =>
    document.nodes.flatMap(({ id: to }: any) =>
      getAgentEdgeTypes(document, from, to).map((type) => retypeAgentEdge({ from, to, type }, type, document)),
    ),
  );
  expect(allowedEdges).toContainEqual({ from: "helper", to: "triage", type: "tool", mode: "handoff" });
  expect(allowedEdges).toContainEqual({ from: "route", to: "find", type: "conditional", case: "else" });
  for (const edge of allowedEdges) {
    const issues = validateAgents({ ...document, edges: [...document.edges, edge] });
    expect(issues.filter(({ code }) => code === "bad-edge" || code === "cycle")).toEqual([]);
  }
});

test("suggests only paths that pass validation in the node", () => {
  const getSuggestedPaths = (index: number) =>
    getAgentSuggestions(document, document.nodes[index]).map(({ path }) => path);
  expect(getSuggestedPaths(3)).toEqual(
    expect.arrayContaining(["asked", "input.data.topic", "triage.text", "start.chat_id"]),
  );
  expect(getSuggestedPaths(4)).toEqual(expect.arrayContaining(["asked", "triage.text"]));
  for (const index of [1, 3, 4]) {
    const text = getSuggestedPaths(index)
      .map((path) => `{{ ${path} }}`)
      .join("");
    const nodes = document.nodes.with(index, {
      ...document.nodes[index],
      ...(index === 4 ? { args: { text } } : { message: text }),
    });
    expect(validateAgents({ ...document, nodes })).toEqual([]);
  }
});

test("renameNode rewrites references in templates, cases and tools, but not literal text", () => {
  const renamed: any = renameNode({ renameNode: renameNodeReferences } as any, document, "triage", "sorter");
  expect(validateAgents(renamed)).toEqual([]);
  expect(renamed.nodes[2].cases[0].condition).toBe('{{sorter.data.topic}} == "triage"');
  expect(renamed.nodes[3].system).toBe("After triage: {{ sorter.text }}");
});
