import { describe, expect, test } from "vitest";
import { findPhrase } from "../../../../worker/voice/director/nlu/phrases.ts";
import { createIntent, createOptions, decideTestTurn } from "./helpers.ts";

const age = { name: "age", type: "integer" };
const seats = { name: "seats", type: "integer" };
const day = { name: "day", type: "date" };
const time = { name: "time", type: "time" };
const extractValues = (input: any, variables: any[], overrides = {}) =>
  decideTestTurn(input, { variables, ...overrides }).decision.values;

describe("multiple variables", () => {
  test("does not extract a number from the tokens of a date or time", () => {
    expect(decideTestTurn("Friday at three", { variables: [seats, day, time] })).toEqual({
      decision: { values: { day: "2027-03-12", time: "15:00" } },
      complete: true,
    });
    expect(extractValues("four of us on May 3 at six thirty", [seats, day, time])).toEqual({
      seats: 4,
      day: "2027-05-03",
      time: "18:30",
    });
  });
  test("assigns each number to the variable that matches its noun", () => {
    expect(extractValues("I'm 42 and need three seats", [age, seats])).toEqual({ age: 42, seats: 3 });
  });
  test("assigns a number with no unit to the variable that the question requests", () => {
    expect(extractValues("four", [age, seats, time], { question: "How many seats?" })).toEqual({ seats: 4 });
    expect(extractValues("four", [age, seats, time], { question: "What time?" })).toEqual({ time: "16:00" });
    expect(extractValues("four", [age, seats])).toEqual({});
  });
  test("assigns the start and end of a date range to separate variables", () => {
    const dateRangeVariables = ["check_in", "check_out"].map((name) => ({ name, type: "date" }));
    expect(extractValues("from the 3rd to the 9th of May", dateRangeVariables)).toEqual({
      check_in: "2027-05-03",
      check_out: "2027-05-09",
    });
    expect(extractValues("Friday", dateRangeVariables, { question: "When do you check out?" })).toEqual({
      check_out: "2027-03-12",
    });
  });
  test("parses an ordinal as either an option index or a date", () => {
    const variables = [{ name: "doctor", type: "string", options: createOptions("Okafor", "Lindqvist") }, day, time];
    expect(extractValues("the second", variables)).toEqual({ doctor: "Lindqvist" });
    expect(extractValues("number two", variables, { question: "Who, and when?" })).toEqual({ doctor: "Lindqvist" });
    expect(extractValues("May second", variables)).toEqual({ day: "2027-05-02" });
    expect(extractValues("the 2nd", variables)).toEqual({ day: "2027-04-02" });
  });
  test("splits a full name into first-name and last-name variables", () => {
    const names = ["first_name", "lastName"].map((name) => ({ name, type: "name" }));
    expect(extractValues("Jo Lee", names)).toEqual({ first_name: "Jo", lastName: "Lee" });
  });
  test("extracts a name, a phone number and an email address from one turn", () => {
    const variables = ["name", "phone", "email"].map((type) => ({ name: type, type }));
    expect(extractValues("This is Jo Lee, 415 555 0123, jo at example dot com", variables)).toEqual({
      name: "Jo Lee",
      phone: "+14155550123",
      email: "jo@example.com",
    });
  });
  test("assigns the transcript to a string variable only if it is the sole variable and hasModel is false", () => {
    const reason = { name: "reason", type: "string" };
    expect(extractValues(" My tap leaks. ", [reason], { hasModel: false })).toEqual({ reason: "My tap leaks." });
    expect(decideTestTurn("My tap leaks", { variables: [reason] })).toEqual({
      decision: { values: {} },
      complete: false,
    });
    expect(extractValues("My tap leaks", [reason, age], { hasModel: false })).toEqual({});
  });
});

describe("completeness", () => {
  test.each(["forty two", "um, I'm 42, thanks", "41, sorry, 42", "yes, 42 years old"])(
    "marks %j as complete",
    (text) => {
      expect(decideTestTurn(text, { variables: [age] }).complete).toBe(true);
    },
  );
  test.each(["42, how much is it?", "42 and I want to cancel", "is it 42?", "42 tomorrow", "hello", "", "probably 42"])(
    "marks %j as incomplete",
    (text) => {
      expect(decideTestTurn(text, { variables: [age] }).complete).toBe(false);
    },
  );
  test("marks a turn as incomplete when an edge condition may depend on the extracted value", () => {
    const isComplete = (edge: any) => decideTestTurn("42", { variables: [age], edges: [edge] }).complete;
    expect(isComplete(createIntent("adult", [], { condition: "An adult" }))).toBe(false);
    expect(isComplete(createIntent("adult", ["I am an adult"], { condition: "They are 18 or more" }))).toBe(false);
    expect(isComplete(createIntent("stop", ["cancel"], { condition: "They want to cancel" }))).toBe(true);
  });
});

describe("examples", () => {
  const edges = [
    createIntent("cancel", ["cancel"]),
    createIntent("order", ["cancel my order"]),
    createIntent("bill", ["my invoice"]),
    createIntent("yes", ["yes"]),
    createIntent("no", ["no"]),
  ];
  test.each([
    ["Cancel!", "cancel"],
    ["please cancel my order", "order"],
    ["I don't want to cancel", undefined],
    ["cancellation", undefined],
    ["I can't find my invoice", "bill"],
    ["no, my invoice", "bill"],
    ["no idea", undefined],
    ["yeah", "yes"],
    ["no problem", "yes"],
    ["nope", "no"],
    ["I have no time", undefined],
  ])("for %j, selects edge %s", (text, id) => {
    expect(decideTestTurn(text, { edges }).decision.edgeId).toBe(id);
  });
  test("marks one matched example as complete, and conflicting examples as incomplete", () => {
    expect(decideTestTurn("It's about my invoice", { edges }).complete).toBe(true);
    expect(decideTestTurn("cancel my invoice", { edges }).complete).toBe(false);
  });
  test("does not extract a name from a matched example", () => {
    const request = { variables: [{ name: "name", type: "name" }], globals: [createIntent("refund", ["refund"])] };
    expect(decideTestTurn("Refund", request).decision).toEqual({ values: {}, globalIds: ["refund"] });
  });
  test("matches a global together with a value, and in a non-English language", () => {
    const globals = [createIntent("human", ["a person", "人工"])];
    expect(decideTestTurn("42, get me a person", { variables: [age], globals }).decision).toEqual({
      values: { age: 42 },
      globalIds: ["human"],
    });
    expect(decideTestTurn("请转人工服务", { globals, locale: { language: "zh" } }).decision.globalIds).toEqual([
      "human",
    ]);
  });
  test.each([
    ["The PRICE?", "price"],
    ["priceless", undefined],
    ["not the price", undefined],
    ["no, the price", "price"],
    ["it isn’t a price", undefined],
    ["price: how much", "how much"],
  ])("findPhrase on %j returns %s", (text, phrase) => {
    expect(findPhrase(text, ["price", "how much", ""])).toBe(phrase);
  });
});

describe("read-backs", () => {
  test.each([
    ["email", "jo@example.com", "yes, that's right", true, undefined],
    ["email", "jo@example.com", "no", false, undefined],
    ["email", "jo@example.com", "no, it's joe at example dot org", false, "joe@example.org"],
    ["email", "jo@example.com", "no it's joe at example dot org", false, "joe@example.org"],
    ["email", "jo@example.com", "yes but the end is wrong", undefined, undefined],
    ["email", "jo@example.com", "pardon?", undefined, undefined],
    ["name", "Shane Smith", "no, S H A Y N E", false, "Shayne Smith"],
    ["name", "Shane", "no it's Shayne", false, "Shayne"],
    ["name", "Shane", "no, Sean", false, "Sean"],
    ["name", "Shane", "Correct", true, undefined],
    ["name", "Shane", "yes, mate", true, undefined],
    ["name", "Shane", "no, that's wrong", false, undefined],
    ["digits", "1234", "yes, 1234", true, undefined],
    ["digits", "1234", "1235", false, "1235"],
    ["digits", "1234", "no 1235", false, "1235"],
    ["digits", "1234", "no, the last digit is 5", false, undefined],
    ["digits", "1234", "yes that's the one", true, undefined],
    ["date", "2027-05-03", "no, the 4th", false, "2027-05-04"],
    ["date", "2027-03-12", "no, Monday", false, "2027-03-15"],
    ["time", "20:00", "no, seven", false, "19:00"],
    ["string", "red", "no, it's dark blue", false, "dark blue"],
  ])("for the %s %j, parses the confirmation and correction in %j", (type, readBack, text, confirmed, value) => {
    const { decision } = decideTestTurn(text, { variables: [{ name: "it", type }], readBack, hasModel: false });
    expect([decision.confirmed, decision.values.it]).toEqual([confirmed, value]);
  });
});

describe("DTMF input", () => {
  test.each([
    ["integer", "42#", 42],
    ["number", "1*5", 1.5],
    ["digits", "007", "007"],
    ["phone", "4155550123", "+14155550123"],
    ["boolean", "2", false],
    ["date", "0412", "2027-04-12"],
    ["date", "06031984", "1984-06-03"],
    ["time", "330", "15:30"],
    ["time", "0800", "08:00"],
    ["email", "1", undefined],
    ["integer", "*", undefined],
  ])("for type %s, parses the digits %s as %j", (type, digits, value) => {
    expect(extractValues({ digits }, [{ name: "it", type }]).it).toBe(value);
  });
  test("selects an option by its 1-based index", () => {
    expect(
      extractValues({ digits: "2" }, [{ name: "plan", type: "string", options: createOptions("Basic", "Pro") }]),
    ).toEqual({
      plan: "Pro",
    });
  });
  test("selects an edge or a global only on an exact digit match, and then extracts no value", () => {
    const request = {
      variables: [age],
      edges: [createIntent("skip", [], { digits: "9" })],
      globals: [createIntent("human", [], { digits: "0" })],
    };
    expect(decideTestTurn({ digits: "0" }, request).decision).toEqual({ values: {}, globalIds: ["human"] });
    expect(decideTestTurn({ digits: "9" }, request).decision).toEqual({ values: {}, edgeId: "skip" });
    expect(decideTestTurn({ digits: "90" }, request).decision).toEqual({ values: { age: 90 } });
  });
  test("confirms a read-back on the digit 1, and treats a new value as a correction", () => {
    const request = { variables: [{ name: "pin", type: "digits" }], readBack: "1234" };
    expect(decideTestTurn({ digits: "1" }, request).decision).toEqual({ values: {}, confirmed: true });
    expect(decideTestTurn({ digits: "4321" }, request).decision).toEqual({ values: { pin: "4321" }, confirmed: false });
  });
});

describe("conversation scope", () => {
  const decideConversation = (lines: string[], overrides: any) =>
    decideTestTurn(undefined, {
      scope: "conversation",
      hasModel: false,
      history: lines.map((text, index) => ({ role: index % 2 ? "caller" : "agent", text })),
      ...overrides,
    }).decision;
  test("does not assign the answer to an unrelated question to a variable", () => {
    const lines = [
      "How old are you?",
      "42",
      "How many seats?",
      "3",
      "Which day?",
      "Friday",
      "Your date of birth?",
      "3 June 1984",
    ];
    expect(decideConversation(lines, { variables: [age] }).values).toEqual({ age: 42 });
    expect(decideConversation(lines, { variables: [seats, day, { name: "floors", type: "integer" }] }).values).toEqual({
      seats: 3,
      day: "2027-03-12",
    });
  });
  test("uses the most recent valid answer", () => {
    const lines = ["How many seats?", "3", "Anything else?", "Make it four seats", "How many seats?", "not sure"];
    expect(decideConversation(lines, { variables: [seats] }).values).toEqual({ seats: 4 });
  });
  test("extracts a value whose phrasing identifies its variable after any question", () => {
    expect(
      decideConversation(["How can I help?", "I'm 42 and want to join", "Sure?", "yes"], { variables: [age] }).values,
    ).toEqual({
      age: 42,
    });
  });
  test("extracts from the only user turn unless the question requests another variable", () => {
    expect(decideConversation(["Hello.", "forty two"], { variables: [age] }).values).toEqual({ age: 42 });
    expect(decideConversation(["How many seats?", "four"], { variables: [age] }).values).toEqual({});
  });
  test('selects an edge from an example in an earlier turn, but not from an earlier "yes"', () => {
    const edges = [createIntent("bill", ["invoice"]), createIntent("agreed", ["yes"])];
    expect(
      decideConversation(["Hello", "My invoice", "Are you a member?", "yes", "Your age?", "42"], { edges }).edgeId,
    ).toBe("bill");
  });
});
