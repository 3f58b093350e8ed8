import { describe, expect, test } from "vitest";
import { createElseEdge, createErrorEdge } from "../../support/edges.ts";
import {
  buildConditionNode,
  buildEndNode,
  buildEquationEdge,
  buildKeywordGlobal,
  buildPromptEdge,
  buildPromptNode,
  buildQuestionNode,
  buildRequestNode,
  buildSetNode,
  buildVariable,
  buildVoiceDocument,
} from "./documents.ts";
import { createSuccessResult, startTestCall } from "./harness.ts";

const age = buildVariable("age", "integer");

describe("the routing order", () => {
  const buildMenuDocument = (node?: object) =>
    buildVoiceDocument(
      [age],
      [
        buildQuestionNode("menu", { extract: ["age"], ...node }),
        buildQuestionNode("help", buildKeywordGlobal("help")),
        ...["other", "billing", "adult", "senior"].map((id) => buildEndNode(id)),
      ],
      [
        createElseEdge("menu", "other"),
        buildPromptEdge("menu", "billing"),
        buildEquationEdge("menu", "{{age}} >= 18", "adult"),
        buildEquationEdge("menu", "{{age}} >= 65", "senior"),
      ],
    );

  test("prefers the first true equation edge over prompt edges, globals and the else edge", () => {
    expect(
      startTestCall(buildMenuDocument()).sendTurn("help", { values: { age: 70 }, edgeId: "billing" }).path,
    ).toEqual(["adult"]);
  });

  test("prefers a prompt edge over globals and the else edge", () => {
    expect(startTestCall(buildMenuDocument()).sendTurn("help", { edgeId: "billing" }).path).toEqual(["billing"]);
  });

  test("evaluates the else edge after globals, regardless of document order", () => {
    expect(startTestCall(buildMenuDocument()).sendTurn("help", {}).path).toEqual(["help", "menu"]);
    expect(startTestCall(buildMenuDocument()).sendTurn("hmm", {}).path).toEqual(["other"]);
  });

  test("blocks prompt and else edges while a required variable is unset, and traces its name", () => {
    const turn = startTestCall(buildMenuDocument({ require: ["age"] })).sendTurn("billing", { edgeId: "billing" });
    expect(turn).toMatchObject({ node: "menu", path: [], spokenTexts: ["menu?"] });
    expect(turn.traces).toMatchObject([
      {
        type: "routed",
        missing: ["age"],
        stayed: true,
        checks: [
          { result: "false", values: { age: null } },
          { result: "false" },
          { kind: "prompt", result: "held" },
          { kind: "else", result: "held" },
        ],
      },
    ]);
  });

  test("follows an equation edge while a required variable is unset", () => {
    const document = buildVoiceDocument(
      [age, buildVariable("vip", "boolean")],
      [buildQuestionNode("a", { require: ["age"] }), buildEndNode("vip")],
      [buildEquationEdge("a", "{{vip}} is_true", "vip")],
    );
    expect(startTestCall(document, { variables: { vip: true } }).sendTurn("hello", {}).outcome).toBe("vip");
  });

  test("ignores a decision's edgeId that is not a prompt edge of the node", () => {
    expect(
      startTestCall(buildMenuDocument({ require: ["age"] })).sendTurn("x", { values: { age: 3 }, edgeId: "e2" })
        .outcome,
    ).toBe("other");
  });

  test("waits for a user turn at a conversation node even if an equation is already true", () => {
    expect(startTestCall(buildMenuDocument(), { variables: { age: 30 } }).opening).toMatchObject({
      path: ["menu"],
      outcome: undefined,
    });
  });

  test("extracts and transitions in one step, and emits only the target's line with the new value", () => {
    const document = buildVoiceDocument(
      [age],
      [buildPromptNode("a", { require: ["age"] }), buildPromptNode("b", { prompt: "They are {{age}}." })],
      [buildEquationEdge("a", "{{age}} exists", "b")],
    );
    expect(startTestCall(document, { hasModel: true }).sendValues({ age: 4 })).toMatchObject({
      path: ["b"],
      spokenTexts: ["[They are 4.]"],
    });
  });
});

describe("internal nodes", () => {
  const buildBranchDocument = (node: object) =>
    buildVoiceDocument(
      [age],
      [buildQuestionNode("a"), node, buildEndNode("adult"), buildEndNode("upset"), buildEndNode("rest")],
      [
        createElseEdge("a", "c"),
        buildEquationEdge("c", "{{age}} >= 18", "adult"),
        buildPromptEdge("c", "upset"),
        createElseEdge("c", "rest"),
      ],
    );

  test("evaluates prompt edges on the whole conversation, only when no equation is true", () => {
    const decide = () => ({ edgeId: "upset" });
    expect(startTestCall(buildBranchDocument(buildConditionNode("c")), { decide: decide }).sendTurn("x")).toMatchObject(
      {
        outcome: "upset",
        decisionRequests: [{ scope: "conversation", edges: [{ id: "upset" }] }],
      },
    );
    expect(
      startTestCall(buildBranchDocument(buildConditionNode("c")), { decide: decide, variables: { age: 20 } }).sendTurn(
        "x",
      ),
    ).toMatchObject({
      outcome: "adult",
      decisionRequests: [],
    });
  });

  test("uses one decision request for a condition node's extraction and edges", () => {
    const turn = startTestCall(buildBranchDocument(buildConditionNode("c", { extract: ["age"] })), {
      decide: () => ({ values: { age: 9 } }),
    }).sendTurn("x");
    expect(turn).toMatchObject({
      outcome: "rest",
      variables: { age: 9 },
      decisionRequests: [{ variables: [{ name: "age" }], edges: [{ id: "upset" }] }],
    });
  });

  test("extracts before sending a request, and evaluates prompt edges after its result", () => {
    const turn = startTestCall(buildBranchDocument(buildRequestNode("c", { extract: ["age"] })), {
      decide: () => ({ values: { age: 9 } }),
    }).sendTurn("x");
    expect(turn.effects.map(({ type }) => type).filter((type) => type !== "trace")).toEqual([
      "decide",
      "request",
      "decide",
      "say",
      "end",
    ]);
    expect(turn.requests[0]!.invocation.scope.age).toBe(9);
  });

  test("does not evaluate globals at an internal node", () => {
    const document = buildVoiceDocument(
      [age],
      [
        buildSetNode("s", { age: 1 }),
        buildEndNode("e"),
        buildEndNode("g", "g", { global: { type: "equation", condition: "{{age}} == 1" } }),
      ],
      [createElseEdge("s", "e")],
    );
    expect(startTestCall(document).opening.path).toEqual(["s", "e"]);
  });

  test("fails with no-edge when no edge matches", () => {
    expect(startTestCall(buildVoiceDocument([], [buildConditionNode("c")], [])).opening).toMatchObject({
      outcome: "error",
      notices: ["no-edge"],
    });
  });

  const buildChainDocument = (length: number) => {
    const ids = Array.from({ length }, (_, index) => `n${index}`);
    return buildVoiceDocument(
      [],
      [...ids.map((id) => buildConditionNode(id)), buildEndNode("done")],
      ids.map((id, index) => createElseEdge(id, ids[index + 1] ?? "done")),
    );
  };

  test("traverses at most 100 nodes without a user turn", () => {
    expect(startTestCall(buildChainDocument(100)).opening.outcome).toBe("done");
    expect(startTestCall(buildChainDocument(101)).opening).toMatchObject({ outcome: "error", notices: ["node-limit"] });
  });

  test("applies the node limit across requests, bypasses error edges and speaks errorMessage", () => {
    const document = buildVoiceDocument(
      [],
      [buildRequestNode("r"), buildEndNode("caught")],
      [createElseEdge("r", "r"), createErrorEdge("r", "caught")],
      {
        settings: { errorMessage: "Oops." },
      },
    );
    const { opening } = startTestCall(document);
    expect([opening.requests.length, opening.spokenTexts, opening.outcome]).toEqual([100, ["Oops."], "error"]);
  });

  test("resets the node count on each user turn", () => {
    const call = startTestCall(
      buildVoiceDocument(
        [],
        [buildQuestionNode("a"), buildConditionNode("c")],
        [createElseEdge("a", "c"), createElseEdge("c", "a")],
      ),
    );
    for (let turn = 0; turn < 120; turn++) expect(call.sendTurn("x").path).toEqual(["c", "a"]);
  });
});

describe("loops", () => {
  const buildSeatsDocument = (intermediateNode: object) =>
    buildVoiceDocument(
      [buildVariable("seats", "integer")],
      [
        buildQuestionNode("a", { firstMessage: "Not {{seats}}?", require: ["seats"] }),
        intermediateNode,
        buildEndNode("done"),
      ],
      [buildEquationEdge("a", "{{seats}} > 8", "b"), createElseEdge("a", "done"), createElseEdge("b", "a")],
    );

  test("treats a value from an earlier visit as unset for edges and require, but not for templates", () => {
    const call = startTestCall(buildSeatsDocument(buildConditionNode("b")));
    expect(call.sendValues({ seats: 20 })).toMatchObject({ path: ["b", "a"], spokenTexts: ["Not 20?"] });
    expect(call.sendTurn("hmm", {})).toMatchObject({ path: [], variables: { seats: 20 } });
    expect(call.sendValues({ seats: 6 }).outcome).toBe("done");
  });

  test("clears the stale flag when the same value is extracted again", () => {
    const call = startTestCall(buildSeatsDocument(buildConditionNode("b")));
    call.sendValues({ seats: 20 });
    expect(call.sendValues({ seats: 20 }).path).toEqual(["b", "a"]);
  });

  test("clears the stale flag when another node extracts the variable", () => {
    const call = startTestCall(buildSeatsDocument(buildQuestionNode("b", { require: ["seats"] })));
    call.sendValues({ seats: 20 });
    call.sendValues({ seats: 6 });
    expect(call.sendTurn("fine", {}).outcome).toBe("done");
  });

  test("clears the stale flag when a set or request node writes the variable", () => {
    for (const intermediateNode of [
      buildSetNode("b", { seats: 8 }),
      buildRequestNode("b", { map: { seats: "left" } }),
    ]) {
      const call = startTestCall(buildSeatsDocument(intermediateNode), {
        respond: () => createSuccessResult({ left: 8 }),
      });
      call.sendValues({ seats: 20 });
      expect(call.sendTurn("fine", {}).outcome).toBe("done");
    }
  });

  test("evaluates changed as true only in the turn that replaces a value, including on a later visit", () => {
    const call = startTestCall(
      buildVoiceDocument(
        [buildVariable("day", "date")],
        [buildQuestionNode("a", { extract: ["day"] }), buildConditionNode("moved")],
        [buildEquationEdge("a", "{{day}} changed", "moved"), createElseEdge("moved", "a")],
      ),
    );
    expect(call.sendValues({ day: "2027-03-09" }).path).toEqual([]);
    expect(call.sendValues({ day: "2027-03-09" }).path).toEqual([]);
    expect(call.sendValues({ day: "2027-03-11" }).path).toEqual(["moved", "a"]);
    expect(call.sendTurn("hmm", {}).path).toEqual([]);
    expect(call.sendValues({ day: "2027-03-12" }).path).toEqual(["moved", "a"]);
  });
});

describe("early speech", () => {
  const document = buildVoiceDocument(
    [age],
    [
      buildQuestionNode("a", { extract: ["age"], reprompt: "Again?" }),
      buildQuestionNode("help", buildKeywordGlobal("help")),
      buildEndNode("done"),
    ],
    [createElseEdge("a", "done")],
  );

  test("returns the same state object for an early turn that fires no global", () => {
    const call = startTestCall(document);
    const turn = call.sendTurn("yes", { values: { age: 3 } }, true);
    expect(turn.state).toBe(call.opening.state);
    expect(turn.effects).toEqual([]);
  });

  test("fires a global on an early turn, then emits the entry line again", () => {
    expect(startTestCall(document).sendTurn("help", { values: { age: 3 } }, true)).toMatchObject({
      spokenTexts: ["help?", "a?"],
      state: { turn: 1, variables: {} },
    });
  });
});
