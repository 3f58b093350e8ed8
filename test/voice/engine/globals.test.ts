import { describe, expect, test } from "vitest";
import { createElseEdge, createErrorEdge } from "../../support/edges.ts";
import {
  buildCollectorNode,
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
import { createFailureResult, startTestCall, type TestCallOptions } from "./harness.ts";

/** Starts a call that asks for an age, with `nodes` as additional globals. */
const startAgeCall = (
  nodes: object[],
  edges: object[] = [],
  startNodeOverrides: object = {},
  options?: TestCallOptions,
) =>
  startTestCall(
    buildVoiceDocument(
      [buildVariable("age", "integer"), buildVariable("x", "integer"), buildVariable("note", "string")],
      [
        buildQuestionNode("a", { require: ["age"], extract: ["x"], reprompt: "Again?", ...startNodeOverrides }),
        buildEndNode("adult"),
        buildEndNode("minor"),
        ...nodes,
      ],
      [buildEquationEdge("a", "{{age}} >= 18", "adult"), createElseEdge("a", "minor"), ...edges],
    ),
    options,
  );
const buildPriceGlobal = (trigger?: object, overrides?: object) =>
  buildQuestionNode("price", { ...buildKeywordGlobal("price", trigger), ...overrides });

describe("global triggers", () => {
  test.each([
    ["The PRICE?", true],
    ["no, the price", true],
    ["it is priceless", false],
    ["not the price", false],
    ["it isn't a price", false],
    ["never price", false],
  ])("matches keywords as whole words, case-insensitively, unless negated: %s", (text, shouldFire) => {
    expect(startAgeCall([buildPriceGlobal()]).sendTurn(text, {}).path).toEqual(shouldFire ? ["price", "a"] : []);
  });

  test("includes only unblocked prompt globals in the decision request", () => {
    const upset = buildQuestionNode("upset", { global: { type: "prompt", condition: "They are upset", cooldown: 1 } });
    const call = startAgeCall([buildPriceGlobal(), upset]);
    expect(call.getDecisionRequest().globals).toEqual([{ id: "upset", condition: "They are upset", examples: [] }]);
    expect(call.sendTurn("grr", { globalIds: ["upset", "price"] }).path).toEqual(["upset", "a"]);
    expect(call.getDecisionRequest().globals).toEqual([]);
    expect(startAgeCall([upset], [], { interruptible: false }).getDecisionRequest().globals).toEqual([]);
  });

  test("matches digits against the whole DTMF entry, and does not also extract it", () => {
    const call = startAgeCall([buildPriceGlobal({ digits: "0" })]);
    const turn = call.sendTurn({ digits: "0" }, { values: { age: 0 } });
    expect([turn.path, turn.variables]).toEqual([["price", "a"], {}]);
    expect(call.sendTurn({ digits: "10" }, { values: { age: 10 } }).outcome).toBe("minor");
  });

  test("does not extract a turn that fires a global as free text", () => {
    const call = startAgeCall([buildPriceGlobal()], [], { require: ["note"] });
    expect(call.sendValues({ note: "what is the price" }, "What is the price?").variables).toEqual({});
  });

  const buildEquationGlobal = (overrides?: object) =>
    buildQuestionNode("big", { global: { type: "equation", condition: "{{x}} > 5", ...overrides } });

  test("fires an equation global once per false-to-true change", () => {
    const call = startAgeCall([buildEquationGlobal()]);
    const paths = [9, 8, 1, 7].map((x) => call.sendValues({ x }).path);
    expect(paths).toEqual([["big", "a"], [], [], ["big", "a"]]);
  });

  test("keeps an equation global pending while another global takes precedence", () => {
    const call = startAgeCall([buildPriceGlobal(), buildEquationGlobal({ cooldown: 2 })]);
    expect(call.sendValues({ x: 9 }, "price").path).toEqual(["price", "a"]);
    expect(call.sendValues({}).path).toEqual(["big", "a"]);
    call.sendValues({ x: 1 });
    expect(call.sendValues({ x: 9 }).path).toEqual([]);
    expect(call.sendValues({}).path).toEqual(["big", "a"]);
  });

  test("fires an equation global on the next turn when it is initially true or a set node makes it true", () => {
    expect(startAgeCall([buildEquationGlobal()], [], {}, { variables: { x: 9 } }).sendValues({}).path).toEqual([
      "big",
      "a",
    ]);
    const call = startAgeCall([buildEquationGlobal(), buildSetNode("s", { x: 9 }, buildKeywordGlobal("more"))]);
    expect(call.sendValues({}, "more").path).toEqual(["s", "a"]);
    expect(call.sendValues({}).path).toEqual(["big", "a"]);
  });

  test("fires only urgent globals at a node with interruptible: false", () => {
    expect(startAgeCall([buildPriceGlobal()], [], { interruptible: false }).sendValues({}, "price").path).toEqual([]);
    expect(
      startAgeCall([buildPriceGlobal({ urgent: true })], [], { interruptible: false }).sendValues({}, "price").path,
    ).toEqual(["price", "a"]);
  });

  test("gives only urgent globals precedence over an edge matched in the same turn", () => {
    expect(startAgeCall([buildPriceGlobal({ urgent: true })]).sendValues({ age: 30 }, "30, price")).toMatchObject({
      path: ["price", "a"],
      variables: { age: 30 },
    });
    expect(startAgeCall([buildPriceGlobal()]).sendValues({ age: 30 }, "30, price").path).toEqual(["adult"]);
  });

  test("fires the first matching global in document order that is not in cooldown", () => {
    const call = startAgeCall([
      buildQuestionNode("hours", buildKeywordGlobal("hours", { cooldown: 1 })),
      buildPriceGlobal(),
    ]);
    expect(call.sendValues({}, "price and hours").path).toEqual(["hours", "a"]);
    expect(call.sendValues({}, "price and hours").path).toEqual(["price", "a"]);
  });
});

describe("return from a global", () => {
  test("speaks, returns and reprompts in one turn when the global has no edges", () => {
    expect(startAgeCall([buildPriceGlobal()]).sendValues({}, "price")).toMatchObject({
      node: "a",
      path: ["price", "a"],
      spokenTexts: ["price?", "Again?"],
    });
  });

  test("returns from a request global in the same turn, even with an error edge", () => {
    const call = startAgeCall(
      [buildRequestNode("look", buildKeywordGlobal("look"))],
      [createErrorEdge("look", "minor")],
    );
    expect(call.sendValues({}, "look")).toMatchObject({ path: ["look", "a"], requests: [{ nodeId: "look" }] });
  });

  test("merges two generated lines into one reply with a single Global Prompt", () => {
    const document = buildVoiceDocument(
      [],
      [buildPromptNode("a"), buildPromptNode("price", buildKeywordGlobal("price"))],
      [],
      {
        settings: { globalPrompt: "Be kind." },
      },
    );
    const turn = startTestCall(document, { hasModel: true }).sendValues({}, "price");
    expect(turn.path).toEqual(["price", "a"]);
    expect(turn.spokenTexts).toEqual(["[Be kind.\n\nFirst, briefly:\nDo price.\n\nThen, in the same reply:\nDo a.]"]);
  });

  test("emits two lines when only one is generated", () => {
    expect(
      startAgeCall([buildPromptNode("price", buildKeywordGlobal("price"))], [], {}, { hasModel: true }).sendValues(
        {},
        "price",
      ).spokenTexts,
    ).toEqual(["[Do price.]", "Again?"]);
  });

  test("returns from a waiting global when require is satisfied and no edge matches", () => {
    const call = startAgeCall(
      [buildPriceGlobal({}, { require: ["x"] })],
      [buildEquationEdge("price", "{{x}} > 5", "adult")],
    );
    expect(call.sendValues({}, "price").path).toEqual(["price"]);
    expect(call.sendValues({}).path).toEqual([]);
    expect(call.sendValues({ x: 1 })).toMatchObject({ path: ["a"], spokenTexts: ["Again?"] });
    call.sendValues({}, "price");
    expect(call.sendValues({}).node).toBe("price");
    expect(call.sendValues({ x: 9 }).outcome).toBe("adult");
  });

  test("returns from a collector global after it accepts a value", () => {
    const call = startAgeCall([buildCollectorNode("get", "x", buildKeywordGlobal("change"))]);
    expect(call.sendValues({}, "change").node).toBe("get");
    expect(call.sendValues({}).node).toBe("get");
    expect(call.sendValues({ x: 4 })).toMatchObject({ path: ["a"], variables: { x: 4 } });
  });

  test("waits at a global with a $return edge until an edge matches", () => {
    const call = startAgeCall([buildPriceGlobal()], [buildPromptEdge("price", "$return", { id: "done" })]);
    call.sendValues({}, "price");
    expect(call.sendValues({}).node).toBe("price");
    expect(call.sendTurn("thanks", { edgeId: "done" })).toMatchObject({
      path: ["a"],
      traces: [{}, { via: "return", edgeId: "done" }],
    });
  });

  test("follows $return from any node after the global, at most once", () => {
    const call = startAgeCall(
      [buildPriceGlobal(), buildQuestionNode("more")],
      [
        createElseEdge("price", "more"),
        createElseEdge("more", "$return"),
        buildEquationEdge("a", "{{x}} exists", "more"),
      ],
    );
    call.sendValues({}, "price");
    call.sendValues({});
    expect(call.sendValues({}).path).toEqual(["a"]);
    call.sendValues({ x: 1 });
    expect(call.sendValues({})).toMatchObject({ outcome: "error", notices: ["no-return"] });
  });

  test("replaces the return point when a global interrupts another non-global node", () => {
    const call = startAgeCall(
      [buildPriceGlobal(), buildQuestionNode("more"), buildQuestionNode("hours", buildKeywordGlobal("hours"))],
      [createElseEdge("price", "more"), createElseEdge("more", "$return")],
    );
    call.sendValues({}, "price");
    call.sendValues({});
    expect(call.sendValues({}, "hours").path).toEqual(["hours", "more"]);
    expect(call.sendValues({}).outcome).toBe("error");
  });

  test("returns to the original node after two consecutive globals", () => {
    const call = startAgeCall([
      buildPriceGlobal({}, { require: ["x"] }),
      buildQuestionNode("hours", buildKeywordGlobal("hours")),
    ]);
    call.sendValues({}, "price");
    expect(call.sendValues({}, "hours")).toMatchObject({ path: ["hours", "a"], spokenTexts: ["hours?", "Again?"] });
  });

  test("does not return implicitly from a transfer or end global", () => {
    expect(
      startAgeCall([buildTransferNode("person", buildKeywordGlobal("person"))]).sendValues({}, "person"),
    ).toMatchObject({
      path: ["person"],
      outcome: "transferred",
    });
    expect(
      startAgeCall(
        [buildTransferNode("person", buildKeywordGlobal("person"))],
        [],
        {},
        { transfer: () => createFailureResult("busy") },
      ).sendValues({}, "person").outcome,
    ).toBe("error");
    expect(startAgeCall([buildEndNode("bye", "Bye.", buildKeywordGlobal("bye"))]).sendValues({}, "bye").outcome).toBe(
      "bye",
    );
  });

  test("treats a global without a return point as an ordinary waiting node", () => {
    const call = startTestCall(
      buildVoiceDocument(
        [],
        [buildQuestionNode("menu", buildKeywordGlobal("menu")), buildEndNode("sales")],
        [buildPromptEdge("menu", "sales")],
      ),
    );
    expect(call.sendValues({}, "menu")).toMatchObject({ path: [], spokenTexts: ["menu?"] });
  });

  test("retains values from the interrupting turn, and resumes the same visit", () => {
    const call = startAgeCall([buildPriceGlobal()]);
    expect(call.sendValues({ age: 12 }, "twelve, and the price?")).toMatchObject({
      path: ["price", "a"],
      variables: { age: 12 },
    });
    expect(call.sendValues({}).outcome).toBe("minor");
  });

  test("preserves stale variables across a global", () => {
    const call = startAgeCall([buildPriceGlobal()], [buildEquationEdge("a", "{{age}} == 1", "a")]);
    call.sendValues({ age: 1 });
    call.sendValues({}, "price");
    expect(call.sendValues({}).path).toEqual([]);
  });

  test("clears the stale flag of a variable that the global extracts", () => {
    const call = startAgeCall(
      [buildPriceGlobal({}, { require: ["x"], extract: ["age"] })],
      [buildEquationEdge("a", "{{age}} == 1", "a")],
    );
    call.sendValues({ age: 1 });
    call.sendValues({}, "price");
    call.sendValues({ age: 12, x: 1 });
    expect(call.sendValues({}).outcome).toBe("minor");
  });
});

describe("cooldowns", () => {
  test("blocks a global with cooldown 2 for exactly two turns after its return", () => {
    const call = startAgeCall([buildPriceGlobal({ cooldown: 2 }, { require: ["x"] })]);
    for (const text of ["price", "hmm", "hmm", "hmm"]) call.sendValues({}, text);
    expect(call.sendValues({ x: 1 })).toMatchObject({ path: ["a"], state: { turn: 5 } });
    const turns = [6, 7, 8].map(() => call.sendValues({}, "price"));
    expect(turns.map(({ path }) => path)).toEqual([[], [], ["price"]]);
    expect(turns[0]!.traces).toContainEqual({ type: "cooldowns", turns: { price: 1 } });
  });

  test("applies the cooldown to urgent globals", () => {
    const call = startAgeCall([buildPriceGlobal({ cooldown: 1, urgent: true })]);
    call.sendValues({}, "price");
    expect(call.sendValues({}, "price").path).toEqual([]);
  });

  test("fires on consecutive turns without a cooldown, but never interrupts itself", () => {
    const immediateReturnCall = startAgeCall([buildPriceGlobal()]);
    expect([1, 2].map(() => immediateReturnCall.sendValues({}, "price").path[0])).toEqual(["price", "price"]);
    const waitingCall = startAgeCall([buildPriceGlobal({ urgent: true }, { require: ["x"] })]);
    waitingCall.sendValues({}, "price");
    expect(waitingCall.sendValues({}, "price").path).toEqual([]);
  });
});
