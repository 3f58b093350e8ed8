import * as fc from "fast-check";
import { expect, test } from "vitest";
import { renderText } from "../../../worker/graph/template/render.ts";
import { voiceDocumentSchema } from "../../../worker/voice/document.ts";
import { ImportError } from "../../../worker/voice/import/import-error.ts";
import { importFlow } from "../../../worker/voice/import/import-flow.ts";
import { validateVoice } from "../../../worker/voice/validator/validate.ts";
import { createSuccessResult, startTestCall } from "../engine/harness.ts";
import {
  blandFlow,
  buildRetellEquationEdge,
  buildRetellPromptEdge,
  buildStaticInstruction,
  dograhFlow,
  pipecatFlow,
  retellFlow,
  vapiFlow,
} from "./exports.ts";

function importToolFlow(tool: object, node = {}, overrides = {}): any {
  const tools = [{ type: "custom", tool_id: "t", name: "t", url: "https://api.shop.example/a", ...tool }];
  const nodes = [
    { id: "f", type: "function", tool_id: "t", ...node },
    { id: "yes", type: "end" },
    { id: "no", type: "end" },
  ];
  return importFlow({ start_node_id: "f", tools, nodes, ...overrides } as any);
}

test.each(['Reply as {"a": {"b": 1}}', "Use {{ 1 + 1 }} or {% this %} {# here", '{{"a": 1}} and {{ open', "{{}}"])(
  "preserves the literal text %j",
  (text) => {
    const { draft }: any = importFlow({
      start_node_id: "a",
      nodes: [{ id: "a", type: "end", instruction: buildStaticInstruction(text) }],
    });
    expect(renderText(draft.nodes[0].message, {})).toBe(text);
  },
);

test.each<[object, object?]>([
  [{ headers: { "X-Anything": "a1b2c3d4e5f6g7h8i9j0k1" } }],
  [{ url: "https://api.shop.example/a?b=1&token=a1b2c3d4e5f6g7h8i9j0k1" }],
  [{ url: "https://me:a1b2c3d4e5f6g7h8i9j0k1@api.shop.example/a" }],
  [{ query_params: { apiKey: "a1b2c3d4e5f6g7h8i9j0k1" } }],
  [{ parameters: { properties: { api_key: { const: "a1b2c3d4e5f6g7h8i9j0k1" } } } }],
  [
    { headers: { Authorization: "Bearer {{pass}}" } },
    { default_dynamic_variables: { pass: "a1b2c3d4e5f6g7h8i9j0k1" } },
  ],
  [{ headers: { "api-key": "a1b2c3d4e5f6g7h8i9j0k1" } }, { global_prompt: "The key is a1b2c3d4e5f6g7h8i9j0k1" }],
])("replaces a credential with a secret reference in any field (%#)", (tool, overrides) => {
  const text = JSON.stringify(importToolFlow(tool, {}, overrides));
  expect([text.includes("a1b2c3"), text.includes("{{ secrets.")]).toEqual([false, true]);
});

test("replaces a templated host with the variable's default or a placeholder", () => {
  const getImportedUrl = (overrides: object) =>
    importToolFlow({ url: "{{base}}/orders/{{id}}" }, {}, overrides).draft.tools[0].request.url;
  expect(getImportedUrl({ default_dynamic_variables: { base: "https://shop.example/v1" } })).toBe(
    "https://shop.example/v1/orders/{{ id }}",
  );
  expect(getImportedUrl({})).toBe("https://replace-me.invalid/orders/{{ id }}");
});

test("adds an error edge only when the export identifies a failure branch", () => {
  const getErrorEdgeTarget = (node: object) =>
    importToolFlow({}, node).draft.edges.find(({ type }: any) => type === "error")?.to;
  expect(
    getErrorEdgeTarget({
      edges: [buildRetellPromptEdge("It worked", "yes"), buildRetellPromptEdge("The booking failed", "no")],
    }),
  ).toBe("no");
  expect(
    getErrorEdgeTarget({
      edges: [buildRetellPromptEdge("Booked successfully", "yes")],
      else_edge: buildRetellPromptEdge("Else", "no"),
    }),
  ).toBe("no");
  expect(
    getErrorEdgeTarget({
      edges: [buildRetellPromptEdge("No slot is free", "no")],
      else_edge: buildRetellPromptEdge("Else", "yes"),
    }),
  ).toBeUndefined();
  expect(getErrorEdgeTarget({ edges: [buildRetellPromptEdge("There was no error", "yes")] })).toBeUndefined();
});

test("parses an equation without braces, and converts prose to a prompt edge", () => {
  const importEquationEdge = (value: string) =>
    importToolFlow({}, { edges: [{ destination_node_id: "yes", transition_condition: { type: "equation", value } }] })
      .draft.edges[0];
  expect(importEquationEdge("plan == 'pro' AND seats > 2")).toMatchObject({
    type: "equation",
    condition: "{{plan}} == 'pro' AND {{seats}} > 2",
  });
  expect(importEquationEdge("the plan is big")).toMatchObject({ type: "prompt", condition: "the plan is big" });
});

test("inlines a subflow at each use, and replaces a recursive use with a placeholder", () => {
  const buildSubflowNode = (id: string, next: string) => ({
    id,
    type: "subflow",
    conversation_flow_component_id: "c",
    else_edge: buildRetellPromptEdge("Else", next),
  });
  const components = [
    { conversation_flow_component_id: "c", nodes: [buildSubflowNode("again", "out"), { id: "out", type: "end" }] },
  ];
  const { draft } = importFlow({
    start_node_id: "a",
    components,
    nodes: [buildSubflowNode("a", "b"), buildSubflowNode("b", "z"), { id: "z", type: "end" }],
  } as any);
  expect(draft.nodes.filter((node) => "placeholder" in node).map(({ id }) => id)).toEqual(["a_again", "b_again"]);
});

test("imports reserved and overlong variable names without validation errors", () => {
  const hook = {
    id: "1",
    type: "Webhook",
    data: {
      isStart: true,
      url: "https://shop.example/{{args.id}}",
      responsePathways: [["x".repeat(200), "==", "1", "1"]],
    },
  };
  const { draft } = importFlow({ nodes: [hook] });
  expect(validateVoice(draft).filter(({ severity }) => severity === "error")).toEqual([]);
});

test("imports numeric strings the same as numbers", () => {
  const stringifiedFlow = JSON.parse(JSON.stringify(retellFlow), (_, value) =>
    typeof value === "number" ? String(value) : value,
  );
  expect(importFlow(stringifiedFlow)).toEqual(importFlow(retellFlow as any));
});

function listProperties(value: any): [any, string][] {
  return typeof value === "object" && value
    ? Object.keys(value).flatMap((key): [any, string][] => [[value, key], ...listProperties(value[key])])
    : [];
}

const malformedValue = fc.constantFrom<any>(
  undefined,
  null,
  "",
  " ",
  0,
  -1.5,
  1e30,
  true,
  [],
  {},
  [null],
  [[]],
  [{}],
  "__proto__",
  "constructor",
  "$return",
  "now",
  "args",
  "none",
  "1",
  "ask",
  "bye",
  "end",
  "größe #1",
  "注文",
  "x".repeat(200),
  "{{",
  "{{a.b[0]}} {{a b}}{{{c}}}",
  "{{ secrets.A }}{{args.b}}",
  "{% if %}",
  '{{a | b: "c" }}',
  "{{call.x}}",
  "{{a.}}",
  "{{a[b]}}",
  'a"b\\',
  "http://",
  "https://a b/",
);

test("produces a valid draft or throws ImportError for any mutated export", async () => {
  const files = fc.constantFrom<object>(retellFlow, vapiFlow, blandFlow, pipecatFlow, dograhFlow);
  const property = fc.property(
    files,
    fc.array(fc.tuple(fc.nat(), malformedValue, fc.boolean()), { minLength: 1, maxLength: 8 }),
    (validFile, mutations) => {
      const file = structuredClone(validFile);
      const properties = listProperties(file);
      for (const [index, value, asKey] of mutations) {
        const [owner, key] = properties[index % properties.length]!;
        if (asKey && typeof value === "string" && value !== "__proto__") owner[value] = owner[key];
        else owner[key] = structuredClone(value);
      }
      try {
        const { draft } = importFlow(JSON.parse(JSON.stringify(file)));
        expect(validateVoice(voiceDocumentSchema.parse(draft)).filter(({ severity }) => severity === "error")).toEqual(
          [],
        );
      } catch (error) {
        if (!(error instanceof ImportError)) throw error;
      }
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 600 });
});

test.each([
  ["18", "<", "{{age}}", "18 < {{age}}"],
  ["Leeds, York", "contains", "{{city}}", '"Leeds, York" contains {{city}}'],
  ["city", "==", "{{home}}", "{{city}} == {{home}}"],
  ["{{current_time_Europe/London}}", "contains", "Saturday", '{{now.weekday}} contains "Saturday"'],
  ["{{call_type}}", "==", "web_call", '{{call.channel}} == "web"'],
])("translates the condition row %s %s %s", (left, operator, right, condition) => {
  const { draft } = importToolFlow({}, { edges: [buildRetellEquationEdge(left, operator, right, "yes")] });
  expect(draft.edges[0]).toMatchObject({ type: "equation", condition });
});

test("resolves built-ins in a request despite parameters and defaults with the same names", () => {
  const properties = {
    call_id: { type: "string" },
    phone: { type: "string", description: "{{user_number}}" },
    at: { type: "string", description: "{{current_time_UTC}}" },
    city: { type: "string", description: "{{city}}" },
  };
  const { draft } = importToolFlow(
    { parameters: JSON.stringify({ properties, required: Object.keys(properties) }) },
    { else_edge: buildRetellPromptEdge("Else", "yes") },
    { default_dynamic_variables: { user_number: "+14155550000" } },
  );
  const environment = { call: { id: "call1", channel: "phone" as const, from: "+14155550123" } };
  const { requests } = startTestCall(draft, { environment, decide: () => ({ values: { city: "Leeds" } }) }).opening;
  expect(requests[0].invocation.args).toEqual({
    call_id: "call1",
    phone: "+14155550123",
    at: "Monday 2027-03-08 15:00",
    city: "Leeds",
  });
  expect(draft.tools[0].request.body.call.call_id).toBe("{{ call.id }}");
});

test("stores a mapped response array as JSON in a string variable", () => {
  const { draft } = importToolFlow(
    { response_variables: { free: "$.times" } },
    { else_edge: buildRetellPromptEdge("Else", "yes") },
  );
  expect(startTestCall(draft, { respond: () => createSuccessResult({ times: ["9:00"] }) }).opening.variables).toEqual({
    free: '["9:00"]',
  });
});

test("imports a || default value and a single-element language array", () => {
  const nodes = [{ id: "a", type: "end", instruction: buildStaticInstruction("Hi {{ name || 'there' }}") }];
  const { draft }: any = importFlow({ language: ["de-DE"], conversationFlow: { start_node_id: "a", nodes } });
  expect([renderText(draft.nodes[0].message, {}), draft.settings.language]).toEqual(["Hi there", "de-DE"]);
});
