import { describe, expect, test } from "vitest";
import type { Tool } from "../../../worker/graph/tool.ts";
import { createElseEdge, createErrorEdge } from "../../support/edges.ts";
import {
  buildEndNode,
  buildEquationEdge,
  buildKeywordGlobal,
  buildPromptEdge,
  buildPromptNode,
  buildQuestionNode,
  buildRequestNode,
  buildSetNode,
  buildTransferNode,
  buildVariable,
  buildVoiceDocument,
} from "./documents.ts";
import { createFailureResult, createSuccessResult, startTestCall, type TestCallOptions } from "./harness.ts";

const variables = [
  buildVariable("n", "integer"),
  buildVariable("text", "string"),
  buildVariable("at", "time"),
  buildVariable("list", "json"),
];
const lookup: Tool = { type: "http", name: "lookup", request: { url: "https://api.example/x" }, map: { n: "n" } };
const errorEdge = createErrorEdge("it", "sorry");

const runNode = (
  node: object,
  options?: TestCallOptions,
  edges: object[] = [createElseEdge("it", "done"), errorEdge],
) =>
  startTestCall(
    buildVoiceDocument(
      variables,
      [node, buildEndNode("done"), buildEndNode("sorry", "{{error.reason}} {{error.status}}")],
      edges,
      {
        tools: [lookup],
        settings: { timezone: "Europe/Paris" },
      },
    ),
    options,
  ).opening;

describe("set", () => {
  test("runs assignments in order and converts each value to its variable's type", () => {
    expect(runNode(buildSetNode("it", { n: "4", text: "{{ n * 2 }}", list: ["{{ n }}"] })).variables).toEqual({
      n: 4,
      text: "8",
      list: [4],
    });
  });

  test("clears a variable on null, and on an invalid value with a notice", () => {
    const turn = runNode(buildSetNode("it", { text: null, n: "many" }), { variables: { n: 1, text: "x" } });
    expect([turn.variables, turn.notices]).toEqual([{}, ["invalid-value"]]);
  });

  test("assigns nothing when any template is invalid", () => {
    const turn = runNode(buildSetNode("it", { n: 4, text: "{{ n" }));
    expect([turn.variables, turn.outcome]).toEqual([{}, "sorry"]);
  });
});

describe("request", () => {
  test("maps response paths, converts a timestamp to the workflow's time zone, and clears on a missing path", () => {
    const node = buildRequestNode("it", { map: { n: "slots[0].id", at: "slots[0].start", text: "gone" } });
    const turn = runNode(node, {
      variables: { text: "old" },
      respond: () => createSuccessResult({ slots: [{ id: 7, start: "2027-03-09T14:30:00Z" }] }),
    });
    expect(turn.variables).toEqual({ n: 7, at: "15:30" });
  });

  test("passes rendered args to a declared tool, and merges its map with the node's", () => {
    const node = { id: "it", type: "request", tool: "lookup", args: { who: "{{ text }}" }, map: { text: "name" } };
    const turn = runNode(node, { variables: { text: "jo" }, respond: () => createSuccessResult({ n: 1, name: "Jo" }) });
    expect(turn).toMatchObject({
      variables: { n: 1, text: "Jo" },
      requests: [{ wait: true, invocation: { tool: lookup, args: { who: "jo" } } }],
    });
  });

  test("fails without sending when an argument is unset", () => {
    expect(runNode({ id: "it", type: "request", tool: "lookup", args: { who: "{{ text }}" } })).toMatchObject({
      outcome: "sorry",
      requests: [],
    });
  });

  test("ignores the failure of a request with wait: false", () => {
    expect(
      runNode(buildRequestNode("it", { wait: false }), { respond: () => createFailureResult("timeout") }),
    ).toMatchObject({
      outcome: "done",
      requests: [{ wait: false }],
    });
  });

  test("attaches the filler to the request effect instead of emitting a line", () => {
    expect(runNode(buildRequestNode("it", { filler: "One moment." }))).toMatchObject({
      spokenTexts: ["done."],
      requests: [{ filler: { text: "One moment.", bargeIn: true } }],
    });
  });

  test("follows the error edge on failure, maps nothing, and sets error.reason and error.status", () => {
    const turn = runNode(buildRequestNode("it", { map: { n: "n" } }), {
      variables: { n: 1 },
      respond: () => createFailureResult("status", 503),
    });
    expect(turn).toMatchObject({ spokenTexts: ["status 503"], variables: { n: 1 } });
  });

  test("ends with outcome error on failure without an error edge", () => {
    expect(
      runNode(buildRequestNode("it"), { respond: () => createFailureResult("timeout") }, [
        createElseEdge("it", "done"),
      ]),
    ).toMatchObject({
      path: ["it"],
      outcome: "error",
    });
  });

  test("uses a new idempotency key for a retry, and clears the error on success", () => {
    const results = [createFailureResult("timeout"), createSuccessResult({})];
    const turn = runNode(buildRequestNode("it"), { respond: () => results.shift()! }, [
      createErrorEdge("it", "it"),
      buildEquationEdge("it", "{{error.reason}} exists", "sorry"),
      createElseEdge("it", "done"),
    ]);
    expect([turn.outcome, ...turn.requests.map(({ invocation }) => invocation.idempotencyKey)]).toEqual([
      "done",
      "call1-1",
      "call1-2",
    ]);
  });

  test("fails a placeholder node without sending a request", () => {
    expect(runNode(buildRequestNode("it", { placeholder: "Send an SMS" }))).toMatchObject({
      spokenTexts: ["unsupported"],
      requests: [],
    });
  });
});

describe("transfer", () => {
  test("speaks the message, dials, and ends with outcome transferred when no edge matches", () => {
    const node = buildTransferNode("it", {
      to: "{{ text }}",
      message: "Hold on.",
      mode: "warm",
      briefing: "Order {{ n }}",
    });
    const { effects } = runNode(node, { variables: { text: "+15550100", n: 4 } }, [errorEdge]);
    expect(effects.filter(({ type }) => type !== "trace")).toMatchObject([
      { line: { text: "Hold on." } },
      { type: "transfer", to: "+15550100", mode: "warm", briefing: "Order 4" },
      { type: "end", outcome: "transferred" },
    ]);
  });

  test("follows the else edge after an answered transfer", () => {
    expect(runNode(buildTransferNode("it")).outcome).toBe("done");
  });

  test.each(["busy", "no-answer"])("follows the error edge with error.reason %s", (reason) => {
    expect(runNode(buildTransferNode("it"), { transfer: () => createFailureResult(reason) }).spokenTexts).toEqual([
      reason,
    ]);
  });

  test("fails before speaking the message when the number is empty", () => {
    expect(runNode(buildTransferNode("it", { to: "{{ text }}", message: "Hold on." })).spokenTexts).toEqual([
      "missing-value",
    ]);
  });
});

describe("conversation node tools", () => {
  function startToolCall(node: object, edges: object[], options?: TestCallOptions) {
    const nodes = [
      buildPromptNode("a", { prompt: "n is {{ n }}", tools: ["lookup"], ...node }),
      buildEndNode("big"),
      buildEndNode("happy"),
      buildEndNode("rest"),
      buildPromptNode("price", { tools: ["lookup"], ...buildKeywordGlobal("price") }),
    ];
    const call = startTestCall(buildVoiceDocument(variables, nodes, edges, { tools: [lookup] }), {
      hasModel: true,
      decide: () => ({}),
      ...options,
    });
    const sendToolResult = (result: any, line = call.opening.lines[0]) =>
      call.sendEvent({ type: "tools-returned", line, results: [{ tool: lookup, result }] });
    return { ...call, sendToolResult };
  }
  const edges = [
    buildEquationEdge("a", "{{n}} > 5", "big"),
    buildPromptEdge("a", "happy"),
    createElseEdge("a", "rest"),
  ];

  test("stores mapped values and follows a true equation edge immediately", () => {
    expect(startToolCall({}, edges).sendToolResult(createSuccessResult({ n: 9 }))).toMatchObject({
      spokenTexts: ["big."],
      decisionRequests: [],
    });
  });

  test("evaluates prompt edges after a tool result unless a required variable is unset", () => {
    const decide = () => ({ edgeId: "happy" });
    expect(startToolCall({}, edges, { decide: decide }).sendToolResult(createSuccessResult({ n: 1 })).outcome).toBe(
      "happy",
    );
    expect(
      startToolCall({ require: ["text"] }, edges, { decide: decide }).sendToolResult(createSuccessResult({ n: 1 })),
    ).toMatchObject({
      path: [],
      decisionRequests: [],
    });
  });

  test("skips the else edge and continues the reply with the mapped value", () => {
    expect(startToolCall({}, edges).sendToolResult(createSuccessResult({ n: 1 }))).toMatchObject({
      path: [],
      spokenTexts: ["[n is 1]"],
    });
  });

  test("maps nothing and continues the reply when a tool fails", () => {
    expect(
      startToolCall({}, edges, { variables: { n: 2 } }).sendToolResult(createFailureResult("timeout")).spokenTexts,
    ).toEqual(["[n is 2]"]);
  });

  test("completes the reply without routing after the node has been exited", () => {
    const call = startToolCall({ wait: false }, [
      buildEquationEdge("a", "{{n}} > 5", "big"),
      createElseEdge("a", "rest"),
    ]);
    expect(call.sendToolResult(createSuccessResult({ n: 9 }))).toMatchObject({
      spokenTexts: ["[n is 9]"],
      path: [],
      outcome: "rest",
    });
  });

  test("retains the global's instructions in a merged reply after tool calls", () => {
    const call = startToolCall({}, edges);
    expect(
      call.sendToolResult(createSuccessResult({ n: 1 }), call.sendValues({}, "price").lines[0]).spokenTexts[0],
    ).toMatch(/Do price.*n is 1/s);
  });

  test("removes the tools at MAX_TOOL_ROUNDS, then ends the call with an error", () => {
    const call = startToolCall({}, []);
    const rounds = Array.from({ length: 9 }, () => call.sendToolResult(createSuccessResult({})));
    expect([rounds[6]!.lines[0].tools, rounds[7]!.lines[0].tools, rounds[8]!.outcome]).toEqual([[lookup], [], "error"]);
  });

  test("ignores values mapped on an earlier visit when routing", () => {
    const document = buildVoiceDocument(
      variables,
      [buildPromptNode("a", { tools: ["lookup"] }), buildQuestionNode("b", { wait: false })],
      [buildEquationEdge("a", "{{n}} exists", "b"), createElseEdge("b", "a")],
      { tools: [lookup] },
    );
    const call = startTestCall(document, { hasModel: true });
    expect(
      call.sendEvent({
        type: "tools-returned",
        line: call.opening.lines[0],
        results: [{ tool: lookup, result: createSuccessResult({ n: 1 }) }],
      }).path,
    ).toEqual(["b", "a"]);
    expect(call.sendValues({}).path).toEqual([]);
  });
});
