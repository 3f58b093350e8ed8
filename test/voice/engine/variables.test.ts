import { expect, test } from "vitest";
import { createElseEdge } from "../../support/edges.ts";
import {
  buildConditionNode,
  buildEndNode,
  buildEquationEdge,
  buildQuestionNode,
  buildSetNode,
  buildVariable,
  buildVoiceDocument,
} from "./documents.ts";
import { startTestCall } from "./harness.ts";

const age = buildVariable("age", "integer");

const buildFormDocument = (...variables: any[]) =>
  buildVoiceDocument(
    variables,
    [buildQuestionNode("a", { require: variables.map(({ name }) => name) }), buildEndNode("done")],
    [createElseEdge("a", "done")],
  );

test("retains a value after an empty or invalid extraction, and overwrites it with a valid one", () => {
  const call = startTestCall(
    buildFormDocument(buildVariable("age", "integer", { max: 120 }), buildVariable("other", "string")),
  );
  call.sendValues({ age: 30 });
  for (const age of [null, "old", 500]) expect(call.sendValues({ age }).variables).toEqual({ age: 30 });
  expect(call.sendValues({ age: 31 }).variables).toEqual({ age: 31 });
});

test("treats 0 and false as set values", () => {
  expect(
    startTestCall(buildFormDocument(age, buildVariable("smokes", "boolean"))).sendValues({ age: 0, smokes: false })
      .outcome,
  ).toBe("done");
});

test("stores only the current node's variables from a turn", () => {
  const document = buildVoiceDocument(
    [age, buildVariable("admin", "boolean")],
    [buildQuestionNode("a", { extract: ["age"] })],
    [],
  );
  expect(startTestCall(document).sendValues({ age: 1, admin: true }).variables).toEqual({ age: 1 });
});

test("applies a default at call start unless an input overrides it", () => {
  const document = buildFormDocument(buildVariable("age", "integer", { default: "7" }));
  expect(startTestCall(document).opening.variables).toEqual({ age: 7 });
  expect(startTestCall(document, { variables: { age: 0 } }).opening.variables).toEqual({ age: 0 });
});

test("supports Object.prototype property names as node ids and variable names", () => {
  const document = buildVoiceDocument(
    [buildVariable("constructor", "integer")],
    [buildQuestionNode("toString", { require: ["constructor"] }), buildEndNode("valueOf")],
    [createElseEdge("toString", "valueOf")],
  );
  const call = startTestCall(document);
  expect(call.sendTurn("hmm", {}).path).toEqual([]);
  expect(call.sendValues({ constructor: 1 }).outcome).toBe("valueOf");
});

test("provides the call and now built-ins, in the workflow's time zone", () => {
  const message = "{{call.id}} {{call.channel}} {{call.from}} {{call.to}} {{now.date}} {{now.time}} {{now.weekday}}";
  const document = buildVoiceDocument([], [buildEndNode("e", message)], [], {
    settings: { timezone: "Pacific/Auckland" },
  });
  const environment = { call: { id: "c9", channel: "phone", from: "+1", to: "+2" } } as const;
  expect(startTestCall(document, { environment }).opening.spokenTexts).toEqual([
    "c9 phone +1 +2 2027-03-09 04:00 Tuesday",
  ]);
});

test("converts an equation literal to its variable's type", () => {
  const document = buildVoiceDocument(
    [],
    [buildConditionNode("c"), buildEndNode("open"), buildEndNode("shut")],
    [buildEquationEdge("c", '{{now.time}} >= "9:00"', "open"), createElseEdge("c", "shut")],
  );
  expect(startTestCall(document).opening.outcome).toBe("open");
});

test("renders templated options with labels, and stores the selected item", () => {
  const slots = [
    { id: 7, time: "15:00" },
    { id: 8, time: "16:00" },
  ];
  const slotVariable = buildVariable("slot", "json", { options: "{{ slots }}", label: "{{ option.time }}" });
  const call = startTestCall(
    buildVoiceDocument(
      [buildVariable("slots", "json"), slotVariable],
      [buildQuestionNode("a", { extract: ["slot"] })],
      [],
    ),
    {
      variables: { slots },
    },
  );
  expect(call.getDecisionRequest().variables[0]!.options).toEqual(slots.map((value) => ({ label: value.time, value })));
  expect(call.sendValues({ slot: { id: 9 } }).variables.slot).toBeUndefined();
  expect(call.sendValues({ slot: slots[1]! }).variables.slot).toEqual(slots[1]);
});

test("does not evaluate template syntax in user input", () => {
  const document = buildVoiceDocument(
    [buildVariable("x", "string"), buildVariable("y", "string")],
    [buildQuestionNode("a", { require: ["x"] }), buildSetNode("s", { y: "{{ x }}" }), buildEndNode("e", "{{y}}")],
    [createElseEdge("a", "s"), createElseEdge("s", "e")],
  );
  expect(startTestCall(document).sendValues({ x: "{{ 7 * 7 }}" }).spokenTexts).toEqual(["{{ 7 * 7 }}"]);
});
