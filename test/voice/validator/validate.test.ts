import { expect, test } from "vitest";
import { voiceDocumentSchema } from "../../../worker/voice/document.ts";
import { validateVoice } from "../../../worker/voice/validator/validate.ts";

const buildQuestionNode = (id: string, overrides = {}) => ({
  id,
  type: "conversation",
  firstMessage: "Hi",
  ...overrides,
});
const buildEndNode = (id: string, overrides = {}) => ({ id, type: "end", ...overrides });
const buildEdge = (from: string, to: string, type = "else", condition?: string) => ({ from, to, type, condition });
const buildStringVariable = (name: string, overrides = {}) => ({ name, type: "string", ...overrides });
const url = "https://shop.example/a";

function getIssues(overrides: any, options = {}) {
  const base = {
    format: 1,
    kind: "voice",
    start: "a",
    nodes: [buildQuestionNode("a"), buildEndNode("z")],
    edges: [buildEdge("a", "z")],
  };
  return validateVoice(voiceDocumentSchema.parse({ ...base, ...overrides }), options);
}
const getIssueCodes = (overrides: any, severity = "error") =>
  getIssues(overrides)
    .filter((issue) => issue.severity === severity)
    .map(({ code }) => code);
const replaceStartNode = (node: object) => ({ nodes: [{ id: "a", ...node }, buildEndNode("z")] });

test("accepts a document that uses every built-in and local name", () => {
  expect(
    getIssues({
      settings: {
        timezone: "Europe/London",
        region: "gb",
        globalPrompt: "{{ now.weekday }} {{ call.from }}",
        language: "{{ who }}",
      },
      variables: [
        buildStringVariable("who", { input: true }),
        buildStringVariable("slots", { type: "json" }),
        buildStringVariable("slot", { options: "{{ slots }}", label: "{{ option.time }}" }),
        buildStringVariable("n", { default: 0 }),
      ],
      tools: [
        {
          name: "find",
          type: "http",
          map: { slots: "slots" },
          request: { url: `${url}/{{ args.id }}`, auth: { type: "bearer", token: "{{ secrets.KEY }}" } },
        },
      ],
      nodes: [
        { id: "a", type: "request", tool: "find", args: { id: "{{ who }}" } },
        buildQuestionNode("pick", {
          require: ["slot"],
          firstMessage: "{% for s in slots %}{{ s.time }}{{ loop.index }}{% endfor %}",
        }),
        buildQuestionNode("price", { global: { type: "keywords", keywords: ["price"] } }),
        buildQuestionNode("help", { global: { type: "equation", condition: "{{n}} > 1" } }),
        buildEndNode("z", { message: "{{ error.reason }}" }),
      ],
      edges: [
        buildEdge("a", "pick"),
        buildEdge("a", "z", "error"),
        buildEdge("pick", "z", "equation", "{{slot.id}} exists or {{slots}} is_empty"),
        buildEdge("help", "$return"),
      ],
    }),
  ).toEqual([]);
});

test.each<[string, object]>([
  ["no-start", { start: undefined }],
  ["no-start", { start: "gone" }],
  ["dead-end", { edges: [] }],
  ["dead-end", { ...replaceStartNode({ type: "condition" }), edges: [] }],
  ["missing-node", { edges: [buildEdge("a", "gone")] }],
  ["missing-node", { edges: [buildEdge("a", "z"), buildEdge("gone", "lost")] }],
  ["duplicate-id", { nodes: [buildQuestionNode("a"), buildEndNode("z"), buildEndNode("z"), buildEndNode("z")] }],
  ["duplicate-id", { variables: [buildStringVariable("v"), buildStringVariable("v")] }],
  [
    "no-else",
    { ...replaceStartNode(buildQuestionNode("a", { wait: false })), edges: [buildEdge("a", "z", "prompt", "Yes")] },
  ],
  ["no-else", { ...replaceStartNode({ type: "request", request: { url } }), edges: [buildEdge("a", "z", "error")] }],
  [
    "no-extractor",
    { variables: [buildStringVariable("v")], edges: [buildEdge("a", "z", "equation", "{{v}} exists or {{v.a}} == 1")] },
  ],
  ["bad-equation", { edges: [buildEdge("a", "z", "equation")] }],
  ["bad-template", replaceStartNode(buildQuestionNode("a", { prompt: "{{ gone" }))],
  ["unconfigured-request", replaceStartNode({ type: "request" })],
  ["unconfigured-request", replaceStartNode({ type: "request", request: {} })],
  ["unconfigured-collector", replaceStartNode({ type: "collector" })],
  ["unconfigured-transfer", replaceStartNode({ type: "transfer" })],
  [
    "unconfigured-tool",
    { ...replaceStartNode(buildQuestionNode("a", { tools: ["t"] })), tools: [{ name: "t", type: "workflow" }] },
  ],
  ["unknown-tool", replaceStartNode({ type: "request", tool: "gone" })],
  ["unknown-tool", replaceStartNode(buildQuestionNode("a", { tools: ["gone"] }))],
  ["templated-host", replaceStartNode({ type: "request", request: { url: "https://{{ call.from }}/a" } })],
  ["bad-url", replaceStartNode({ type: "request", request: { url: "shop.example" } })],
  ["bad-header", replaceStartNode({ type: "request", request: { url, headers: { "a b": "c" } } })],
  ["reserved-name", { variables: [buildStringVariable("now")] }],
  ["bad-timezone", { settings: { timezone: "London" } }],
  ["bad-region", { settings: { region: "UK" } }],
])("reports %s as the only error (%#)", (code, overrides) => expect(getIssueCodes(overrides)).toEqual([code]));

test.each<object>([
  replaceStartNode(buildQuestionNode("a", { prompt: "{{ v }}", reprompt: "{{ v.a }}", extract: ["v"] })),
  replaceStartNode(buildQuestionNode("a", { require: ["v"] })),
  replaceStartNode(buildQuestionNode("a", { prompt: "{{ secrets.KEY }}" })),
  replaceStartNode(buildQuestionNode("a", { prompt: "{{ option }}" })),
  replaceStartNode(buildQuestionNode("a", { prompt: "{{ call.name }}" })),
  replaceStartNode(buildQuestionNode("a", { global: { type: "equation", condition: "{{v}} exists" } })),
  replaceStartNode({ type: "collector", variable: "v" }),
  replaceStartNode({ type: "set", assign: [{ variable: "v", value: 1 }] }),
  replaceStartNode({ type: "transfer", to: "{{ v }}" }),
  replaceStartNode({ type: "request", request: { url, body: { deep: ["{{ v }}"] } } }),
  replaceStartNode({ type: "request", request: { url, body: "{{ secrets }}" } }),
  replaceStartNode({ type: "request", request: { url }, map: { v: "a" } }),
  { edges: [buildEdge("a", "z", "equation", "{{v}} exists")] },
  { edges: [buildEdge("a", "z", "prompt", "They want {{ v }}")] },
  { settings: { globalPrompt: "{{ v }}" } },
  { variables: [buildStringVariable("slot", { options: "{{ v }}" })] },
  { tools: [{ name: "t", type: "mcp", url, headers: { a: "{{ v }}" } }] },
])("reports an undeclared variable once, in any field (%#)", (overrides) => {
  expect(getIssueCodes(overrides)).toEqual(["undeclared-variable"]);
});

test.each<[string, object]>([
  ["unreachable", { nodes: [buildQuestionNode("a"), buildEndNode("z"), buildQuestionNode("lost")] }],
  ["no-error-edge", replaceStartNode({ type: "request", request: { url } })],
  ["unconfigured-tool", { tools: [{ name: "t", type: "workflow" }] }],
  ["unused-variable", { variables: [buildStringVariable("v")] }],
  ["shadowed-edge", { edges: [buildEdge("a", "z"), buildEdge("a", "a")] }],
  ["shadowed-edge", { edges: [buildEdge("a", "z", "equation", "1 == 1"), buildEdge("a", "a", "equation", "1==1")] }],
  ["needs-model", replaceStartNode({ type: "conversation", prompt: "Chat" })],
  [
    "placeholder",
    {
      ...replaceStartNode({ type: "request", placeholder: "an SMS" }),
      edges: [buildEdge("a", "z"), buildEdge("a", "z", "error")],
    },
  ],
])("reports %s as a warning, with no errors (%#)", (code, overrides) => {
  expect([getIssueCodes(overrides), getIssueCodes(overrides, "warning")]).toEqual([[], [code]]);
});

test("omits needs-model warnings when hasModel is true", () => {
  expect(getIssues(replaceStartNode({ type: "conversation", prompt: "Chat" }), { hasModel: true })).toEqual([]);
});

test("reports the location and position of an invalid equation or template", () => {
  expect(
    getIssues({
      ...replaceStartNode(buildQuestionNode("a", { firstMessage: "Hi {{ a b }}" })),
      edges: [buildEdge("a", "z", "equation", "1 >")],
    }),
  ).toMatchObject([
    { nodeId: "a", message: expect.stringContaining("position 3") },
    { edgeId: "e1", message: expect.stringContaining("position 3") },
  ]);
});
