import { expect, test } from "vitest";
import { createElseEdge, createErrorEdge } from "../../support/edges.ts";
import {
  buildCollectorNode,
  buildEndNode,
  buildEquationEdge,
  buildKeywordGlobal,
  buildPromptEdge,
  buildQuestionNode,
  buildVariable,
  buildVoiceDocument,
} from "./documents.ts";
import { startTestCall, type TestCallOptions } from "./harness.ts";

const startCollectorCall = (
  type: string,
  node: object = {},
  edges: object[] = [],
  options?: TestCallOptions,
  settings = {},
) =>
  startTestCall(
    buildVoiceDocument(
      [buildVariable("v", type)],
      [
        buildCollectorNode("get", "v", { reprompt: "Again?", ...node }),
        buildEndNode("done"),
        buildEndNode("failed", "{{error.reason}}"),
        buildEndNode("other"),
        buildQuestionNode("price", buildKeywordGlobal("price")),
      ],
      [createElseEdge("get", "done"), createErrorEdge("get", "failed"), ...edges],
      { settings },
    ),
    options,
  );
const CONFIRMED = { confirmed: true };
const REJECTED = { confirmed: false };

test.each([
  ["email", "jo@example.com", true],
  ["phone", "+12025550123", true],
  ["digits", "0042", true],
  ["name", "Shane", true],
  ["address", "1 High Street", true],
  ["string", "blue", false],
  ["integer", 4, false],
  ["date", "2027-03-09", false],
])("defaults confirm for type %s (value %s) to %s", (type, v, isReadBack) => {
  expect(startCollectorCall(type).sendValues({ v }).node).toBe(isReadBack ? "get" : "done");
  expect(startCollectorCall(type, { confirm: !isReadBack }).sendValues({ v }).node).toBe(isReadBack ? "done" : "get");
});

test("stores no value and follows no edge until the read-back is confirmed", () => {
  const call = startCollectorCall("name", {}, [buildEquationEdge("get", "1 == 1", "other")]);
  expect(call.sendValues({}).path).toEqual([]);
  const readBackTurn = call.sendValues({ v: "Shane" });
  expect([readBackTurn.spokenTexts, readBackTurn.variables, call.getDecisionRequest().readBack]).toEqual([
    ["I have Shane. Is that right?"],
    {},
    "Shane",
  ]);
  expect(call.sendTurn("yes", CONFIRMED)).toMatchObject({ outcome: "other", variables: { v: "Shane" } });
});

test("follows the prompt edge selected with the value after confirmation", () => {
  const call = startCollectorCall("name", {}, [buildPromptEdge("get", "other")]);
  expect(call.sendTurn("…", { values: { v: "Jo" }, edgeId: "other" }).path).toEqual([]);
  expect(call.sendTurn("yes", CONFIRMED).outcome).toBe("other");
});

test("reads a phone number back as a fixed line, digit by digit, even with a model", () => {
  const [line] = startCollectorCall("phone", { prompt: "Get it." }, [], { hasModel: true }).sendValues({
    v: "2025550123",
  }).lines;
  expect(line).toMatchObject({
    kind: "fixed",
    text: "I have +12025550123. Is that right?",
    isPrompt: true,
    isCacheable: false,
  });
  expect(line.ttsText).toBe("I have 2 0 2, 5 5 5, 0 1 2 3. Is that right?");
});

test("spells a corrected value in the next read-back", () => {
  const call = startCollectorCall("name");
  call.sendValues({ v: "Shane" });
  expect(call.sendTurn("no", { ...REJECTED, values: { v: "Shayne" } }).spokenTexts).toEqual([
    "I have Shayne: S, H, A, Y, N, E. Is that right?",
  ]);
  expect(call.sendTurn("yes", CONFIRMED).variables).toEqual({ v: "Shayne" });
});

test("reprompts after a rejection without a value, and spells the next value", () => {
  const call = startCollectorCall("name");
  call.sendValues({ v: "Al" });
  expect(call.sendTurn("no", REJECTED).spokenTexts).toEqual(["Again?"]);
  expect(call.getDecisionRequest().readBack).toBeUndefined();
  expect(call.sendValues({ v: "Al" }).spokenTexts).toEqual(["I have Al: A, L. Is that right?"]);
});

test("reads back a confirmation with a different value, and accepts one with the same value", () => {
  const call = startCollectorCall("digits", { maxAttempts: 1 });
  call.sendValues({ v: "12" });
  expect(call.sendTurn("yes, but", { ...CONFIRMED, values: { v: "13" } }).spokenTexts).toEqual([
    "I have 13. Is that right?",
  ]);
  expect(call.sendTurn("yes, 13", { ...CONFIRMED, values: { v: "13" } }).variables).toEqual({ v: "13" });
});

test("counts empty turns and rejections as failed attempts, and follows the error edge on the third", () => {
  const call = startCollectorCall("name");
  call.sendValues({});
  call.sendValues({ v: "Al" });
  expect(call.sendValues({}).spokenTexts).toEqual(["I have Al. Is that right?"]);
  const last = call.sendTurn("no", REJECTED);
  expect([last.outcome, last.spokenTexts, last.variables]).toEqual(["failed", ["max-attempts"], {}]);
});

test("ends with outcome error at maxAttempts without an error edge", () => {
  const call = startTestCall(
    buildVoiceDocument(
      [buildVariable("v", "integer")],
      [buildCollectorNode("get", "v", { maxAttempts: 1 }), buildEndNode("done")],
      [createElseEdge("get", "done")],
    ),
  );
  expect(call.sendValues({}).outcome).toBe("error");
});

test("prompts and resets the attempt count on each entry, even if the variable is set", () => {
  const call = startCollectorCall("integer", { maxAttempts: 2 }, [buildEquationEdge("get", "{{v}} > 9", "get")], {
    variables: { v: 1 },
  });
  expect(call.opening.spokenTexts).toEqual(["get?"]);
  expect(call.sendValues({}).path).toEqual([]);
  expect(call.sendValues({ v: 10 })).toMatchObject({ path: ["get"], spokenTexts: ["get?"] });
  expect(call.sendValues({}).path).toEqual([]);
});

test("does not count a global as a failed attempt, and preserves the attempt count", () => {
  const call = startCollectorCall("integer", { maxAttempts: 2 });
  call.sendValues({});
  expect(call.sendValues({}, "price")).toMatchObject({ path: ["price", "get"], spokenTexts: ["price?", "Again?"] });
  expect(call.sendValues({}).outcome).toBe("failed");
});

test("retains a value from a turn that fires a global, and reads it back on return", () => {
  const call = startCollectorCall("name");
  expect(call.sendValues({ v: "Al" }, "Al, and the price?").spokenTexts).toEqual([
    "price?",
    "I have Al. Is that right?",
  ]);
  expect(call.sendValues({}, "price").spokenTexts).toEqual(["price?", "I have Al. Is that right?"]);
  expect(call.sendTurn("yes", CONFIRMED).outcome).toBe("done");
});

test("does not reprompt for a value accepted in a turn that fires a global", () => {
  const call = startCollectorCall("integer", { maxAttempts: 1 });
  expect(call.sendValues({ v: 4 }, "four, and the price?").variables).toEqual({ v: 4 });
  expect(call.sendValues({}).outcome).toBe("done");
});

test("accepts DTMF digits as the value", () => {
  expect(startCollectorCall("digits", { confirm: false }).sendTurn({ digits: "0042" }).variables).toEqual({
    v: "0042",
  });
});

test.each([
  ["Spanish", "He anotado Al. ¿Es correcto?"],
  ["ja", "Al?"],
])("uses no English phrases in a read-back for language %s", (language, line) => {
  expect(startCollectorCall("name", {}, [], {}, { language }).sendValues({ v: "Al" }).spokenTexts).toEqual([line]);
});
