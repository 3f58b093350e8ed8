import { describe, expect, test } from "vitest";
import { renderRequest } from "../../../worker/graph/request.ts";
import { voiceDocumentSchema } from "../../../worker/voice/document.ts";
import { importFlow } from "../../../worker/voice/import/import-flow.ts";
import { validateVoice } from "../../../worker/voice/validator/validate.ts";
import { createSuccessResult, startTestCall } from "../engine/harness.ts";
import { blandFlow, dograhFlow, pipecatFlow, RETELL_KEY, retellFlow, vapiFlow } from "./exports.ts";

const environment = { call: { id: "call1", channel: "phone" as const, from: "+14155550123", to: "+14155550199" } };

function importTestFlow(file: any) {
  const { draft, warnings, source } = importFlow(file);
  const getNode = (id: string): any => draft.nodes.find((candidate) => candidate.id === id);
  const getOutgoingEdges = (id: string) => draft.edges!.filter(({ from }) => from === id);
  const getWarningCodes = (id?: string) => warnings.filter(({ nodeId }) => nodeId === id).map(({ code }) => code);
  /** Builds a decision that selects the node's first prompt edge. */
  const buildPromptDecision = (id: string, values = {}) => ({
    values,
    edgeId: getOutgoingEdges(id).find(({ type }) => type === "prompt")!.id,
  });
  return { draft, warnings, source, getNode, getOutgoingEdges, getWarningCodes, buildPromptDecision };
}

function renderSentRequest({ invocation: { tool, args, scope } }: any): any {
  const { request } = renderRequest(tool.request, {
    ...scope,
    args,
    secrets: { SPOKES_KEY: "k1", LIBRARY_API_KEY: "k2", TABLES: "k3" },
  }) as any;
  return { ...request, body: JSON.parse(request.body) };
}

test.each(
  Object.entries({ retell: retellFlow, vapi: vapiFlow, bland: blandFlow, pipecat: pipecatFlow, dograh: dograhFlow }),
)("detects a %s export and imports it without validation errors", (vendor, file) => {
  const { source, draft } = importTestFlow(file);
  expect(source).toBe(vendor);
  expect(validateVoice(voiceDocumentSchema.parse(draft)).filter(({ severity }) => severity === "error")).toEqual([]);
});

describe("Retell", () => {
  const flow = importTestFlow(retellFlow);
  const startRetellCall = (free: boolean) =>
    startTestCall(flow.draft, {
      environment,
      decide: () => ({ values: { day: "Friday" } }),
      respond: () => createSuccessResult({ slot: { free } }),
    });

  test("runs a call through a function node and a component to completion", () => {
    const call = startRetellCall(true);
    expect(call.opening.spokenTexts).toEqual(["Welcome to Spokes.", "Which day?"]);
    const turn = call.sendTurn("Friday");
    expect(renderSentRequest(turn.requests[0])).toMatchObject({
      headers: { authorization: "Bearer k1", "x-branch": "north" },
      body: { name: "find_slot", args: { day: "Friday", via: "phone" }, call: { from_number: "+14155550123" } },
    });
    expect(turn.spokenTexts).toEqual(["How did we do?"]);
    expect(call.sendTurn("Well")).toMatchObject({ spokenTexts: ["We will ring +14155550123."], outcome: "completed" });
  });

  test("routes an unsupported node through its error edge", () => {
    expect(startRetellCall(false).sendTurn("Friday")).toMatchObject({
      path: ["find", "text", "person"],
      outcome: "transferred",
    });
    expect(startTestCall({ ...flow.draft, start: "script" }).opening).toMatchObject({
      path: ["script", "failed"],
      outcome: "error",
    });
    for (const id of ["text", "script", "key", "swap", "bridge", "cancel"])
      expect(flow.getWarningCodes(id)).toContain("placeholder");
  });

  test("produces the same draft for all three envelope formats", () => {
    for (const key of ["conversationFlow", "conversation_flow"])
      expect(importTestFlow({ [key]: retellFlow }).draft).toEqual(flow.draft);
  });

  test("does not import special edges as prompt conditions", () => {
    const conditions = flow.draft.edges!.map(({ condition }) => condition);
    expect(
      conditions.filter((condition) =>
        /^(Else|Always|Skip response|Transfer failed|Sent|Failed)/.test(condition ?? ""),
      ),
    ).toEqual([]);
  });

  test("imports positions, globals, cooldowns and clock built-ins", () => {
    expect(flow.getNode("node_hello").position).toEqual({ x: 10, y: 20 });
    expect([flow.getNode("price").global, flow.getOutgoingEdges("price")]).toMatchObject([
      { condition: "They ask the price", cooldown: 3 },
      [{ to: "$return" }],
    ]);
    expect(flow.draft.settings).toEqual({
      timezone: "America/Chicago",
      globalPrompt: "You book bike repairs for {{ shop_name }}. It is {{ now.weekday }} {{ now.date }} {{ now.time }}.",
    });
    expect(flow.getOutgoingEdges("hours")[0]!.condition).toBe('{{now.time}} >= "17:30"');
  });

  test("attaches a warning to each repaired node", () => {
    expect([flow.getWarningCodes("ask"), flow.getWarningCodes("hours"), flow.getWarningCodes("facts")]).toEqual([
      ["dropped-edge"],
      ["added-edge"],
      ["changed", "renamed-variable"],
    ]);
    expect(flow.getWarningCodes(undefined)).toContain("knowledge-base");
  });

  test("omits credentials from the draft and the warnings", () => {
    expect(JSON.stringify(flow)).not.toMatch(new RegExp(`${RETELL_KEY}|abcd`));
    expect(flow.warnings.find(({ code }) => code === "secret")!.message).toMatch(/SPOKES_KEY.*api\.spokes\.example/);
  });
});

test("runs a Vapi flow through an API request to completion", () => {
  const { draft, buildPromptDecision } = importTestFlow(vapiFlow);
  const call = startTestCall(draft, { environment, variables: { fine: "2" } });
  expect(call.opening.spokenTexts).toEqual(["Hello reader. You owe 2. Which book?"]);
  const turn = call.sendTurn("Emma", buildPromptDecision("Ask_title", { book_title: "Emma" }));
  expect(renderSentRequest(turn.requests[0])).toMatchObject({
    headers: { "x-api-key": "k2" },
    body: { title: "Emma", phone: "+14155550123" },
  });
  expect(turn).toMatchObject({ spokenTexts: ["Emma is yours."], outcome: "completed" });
});

test("routes a Bland flow by its webhook response", () => {
  const { draft, buildPromptDecision, getOutgoingEdges, getNode } = importTestFlow(blandFlow);
  const turn = startTestCall(draft, { respond: () => createSuccessResult({ table: 7 }) }).sendTurn(
    "four",
    buildPromptDecision("node_1", { guests: 4 }),
  );
  expect(renderSentRequest(turn.requests[0])).toMatchObject({
    headers: { authorization: "k3" },
    body: { guests: 4, note: "For 4" },
  });
  expect(turn).toMatchObject({ spokenTexts: ["Table 7."], outcome: "completed" });
  expect(getOutgoingEdges("node_2").map(({ type }) => type)).toEqual(["equation", "error", "else"]);
  expect([draft.settings!.globalPrompt, getNode("node_5").prompt]).toEqual([
    "You run a bistro.",
    expect.stringContaining("Parking is free."),
  ]);
});

test("waits for a Pipecat function's required argument before transitioning", () => {
  const { draft, buildPromptDecision, getNode } = importTestFlow(pipecatFlow);
  const call = startTestCall(draft, { hasModel: true });
  expect(call.opening.spokenTexts).toEqual(["Tea shop.", expect.stringMatching(/You sell tea.*Ask which tea/s)]);
  expect(call.sendTurn("some tea", buildPromptDecision("start")).node).toBe("start");
  expect(call.sendTurn("green", buildPromptDecision("start", { tea: "green" }))).toMatchObject({
    outcome: "completed",
    variables: { tea: "green" },
  });
  expect([getNode("end").global.condition, getNode("stock_check").placeholder]).toEqual([
    "They want to stop",
    "a decision in Python",
  ]);
});

test("speaks a Dograh edge's transition_speech before the end node", () => {
  const { draft, buildPromptDecision, getWarningCodes } = importTestFlow(dograhFlow);
  const call = startTestCall(draft, { hasModel: true });
  expect([call.opening.spokenTexts, call.sendTurn("Hi").node]).toEqual([["Hello there."], "node_2"]);
  expect(call.sendTurn("nine", buildPromptDecision("node_2", { score: 9 }))).toMatchObject({
    spokenTexts: ["Noted.", "Thanks for the 9."],
    outcome: "completed",
  });
  expect([draft.settings!.globalPrompt, getWarningCodes("node_2")]).toEqual(["Be brief.", ["knowledge-base"]]);
});
