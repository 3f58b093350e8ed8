import { expect, test } from "vitest";
import { agentDocumentSchema } from "../../worker/agents/document.ts";
import { buildAgentTemplates } from "../../worker/agents/templates/catalog.ts";
import { validateAgents } from "../../worker/agents/validator/validate.ts";
import { describeVoiceAgent } from "../../worker/agents/voice-agent.ts";
import {
  buildAgentDocument,
  buildAgentNode,
  buildConditionalEdge,
  buildHttpTool,
  buildMergeNode,
  buildParallelEdge,
  buildSwitchNode,
  buildToolEdge,
  buildToolNode,
} from "./documents.ts";

const getIssueCodes = (document: unknown) =>
  validateAgents(agentDocumentSchema.parse(document)).map(({ code }) => code);
const buildSingleNodeDocument = (node: any, tools: object[] = []) =>
  buildAgentDocument([node], [buildParallelEdge("start", node.id)], tools);
const buildMutualCallDocument = (mode: string) =>
  buildAgentDocument(
    [buildAgentNode("a"), buildAgentNode("b")],
    [buildParallelEdge("start", "a"), buildToolEdge("a", "b", { mode }), buildToolEdge("b", "a", { mode })],
  );

test.each<[string, string, unknown]>([
  ["no-start", "an empty graph", { format: 1, kind: "agent", nodes: [] }],
  ["cycle", "two agents that call each other", buildMutualCallDocument("sync")],
  ["missing-node", "an edge to a missing node", buildAgentDocument([], [buildParallelEdge("start", "gone")])],
  [
    "duplicate-id",
    "two nodes with the same id",
    buildAgentDocument([buildMergeNode("a"), buildMergeNode("a")], [buildParallelEdge("start", "a")]),
  ],
  [
    "bad-edge",
    "a conditional edge from a Start",
    buildAgentDocument([buildMergeNode("a")], [buildConditionalEdge("start", "else", "a")]),
  ],
  [
    "bad-edge",
    "an undefined Switch case",
    buildAgentDocument(
      [buildSwitchNode("a", "1 == 1"), buildMergeNode("b")],
      [buildParallelEdge("start", "a"), buildConditionalEdge("a", "no", "b")],
    ),
  ],
  [
    "bad-edge",
    "a tool edge to a Merge",
    buildAgentDocument(
      [buildAgentNode("a"), buildMergeNode("b")],
      [buildParallelEdge("start", "a"), buildToolEdge("a", "b")],
    ),
  ],
  ["bad-edge", "an edge to a Note", buildSingleNodeDocument({ id: "a", type: "note" })],
  [
    "unknown-tool",
    "a toolChoice that names no tool",
    buildSingleNodeDocument(buildAgentNode("a", { toolChoice: "pay" })),
  ],
  ["unknown-tool", "a tool that is not declared", buildSingleNodeDocument(buildToolNode("a"))],
  [
    "unknown-reference",
    "a sibling's output",
    buildAgentDocument(
      [buildAgentNode("a"), buildAgentNode("b", { system: "{{ a.text }}" })],
      [buildParallelEdge("start", "a"), buildParallelEdge("start", "b")],
    ),
  ],
  [
    "unknown-reference",
    "a secret in a prompt",
    buildSingleNodeDocument(buildAgentNode("a", { system: "{{ secrets.KEY }}" })),
  ],
  [
    "unknown-reference",
    "a request that references an unknown node",
    buildSingleNodeDocument(buildToolNode("a"), [buildHttpTool("a", { body: "{{ b.text }}" })]),
  ],
  ["bad-equation", "an incomplete comparison", buildSingleNodeDocument(buildSwitchNode("a", "{{ start.n }} >"))],
  ["bad-template", "an unclosed tag", buildSingleNodeDocument(buildAgentNode("a", { message: "{{ start" }))],
  ["no-model", "a model with no provider", buildSingleNodeDocument(buildAgentNode("a", { model: "gpt" }))],
  ["unreachable", "a disconnected node", buildAgentDocument([buildMergeNode("a"), { id: "b", type: "note" }], [])],
])("reports only %s for %s", (code, _, document) => {
  expect(getIssueCodes(document)).toEqual([code]);
});

test("allows a cycle of handoff edges", () => {
  expect(getIssueCodes(buildMutualCallDocument("handoff"))).toEqual([]);
});

test("lets a called node reference its parent's scope, but not the parent's output", () => {
  const buildParentChildDocument = (system: string) =>
    buildAgentDocument(
      [buildAgentNode("a", { mappings: { who: "{{ start.who }}" } }), buildAgentNode("b", { system })],
      [buildParallelEdge("start", "a"), buildToolEdge("a", "b")],
    );
  expect(getIssueCodes(buildParentChildDocument("{{ start.x }} {{ who }} {{ input }} {{ args.message }}"))).toEqual([]);
  expect(getIssueCodes(buildParentChildDocument("{{ a.text }}"))).toEqual(["unknown-reference"]);
});

test("every template is valid", () => {
  expect(buildAgentTemplates("https://callsheet.example").map(({ document }) => getIssueCodes(document))).toEqual([
    [],
    [],
    [],
    [],
  ]);
});

test("describeVoiceAgent omits tools that require approval", () => {
  const voiceAgent = buildAgentNode("a", {
    voice: { voice: "marin" },
    system: "Help {{ start.who }}.",
    memory: { id: "{{ start.chat_id }}" },
  });
  const edges = [buildParallelEdge("start", "a"), buildToolEdge("a", "find"), buildToolEdge("a", "pay")];
  const document = buildAgentDocument(
    [voiceAgent, buildToolNode("find"), buildToolNode("pay", { approval: true })],
    edges,
    [buildHttpTool("find"), buildHttpTool("pay")],
  );
  expect(describeVoiceAgent(document, { who: "Sam", chat_id: "c" })).toMatchObject({
    system: "Help Sam.",
    voice: { voice: "marin" },
    tools: [{ name: "find" }],
    memory: { id: "c" },
  });
  expect(describeVoiceAgent(document, {})?.memory).toBeUndefined();
  expect(describeVoiceAgent(buildSingleNodeDocument(buildAgentNode("a")), {})).toBeUndefined();
});

test("accepts a toolChoice only if it names a tool, a child agent or an allowed MCP tool", () => {
  const buildMcpTool = (allow?: string[]) => ({ name: "t", type: "mcp", url: "https://mcp.example", allow });
  const validateToolChoice = (toolChoice: string, tool: object) => {
    const edges = [
      buildParallelEdge("start", "a"),
      buildToolEdge("a", "t"),
      buildToolEdge("a", "b", { toolName: "ask" }),
    ];
    return getIssueCodes(
      buildAgentDocument([buildAgentNode("a", { toolChoice }), buildToolNode("t"), buildAgentNode("b")], edges, [tool]),
    );
  };
  expect(
    [
      validateToolChoice("t", buildHttpTool("t")),
      validateToolChoice("ask", buildHttpTool("t")),
      validateToolChoice("find", buildMcpTool()),
      validateToolChoice("a_b", buildMcpTool(["a.b"])),
    ].flat(),
  ).toEqual([]);
  expect([validateToolChoice("b", buildHttpTool("t")), validateToolChoice("find", buildMcpTool(["other"]))]).toEqual([
    ["unknown-tool"],
    ["unknown-tool"],
  ]);
});
