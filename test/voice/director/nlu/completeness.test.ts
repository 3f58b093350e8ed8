import { describe, expect, test } from "vitest";
import { createIntent, createOptions, decideTestTurn } from "./helpers.ts";

describe("addresses", () => {
  const parseAddress = (text: string, region = "US") => {
    const variables = [{ name: "address", type: "address" }];
    const { decision, complete } = decideTestTurn(text, {
      question: "What is your address?",
      variables,
      locale: { region },
    });
    return { value: decision.values.address, complete };
  };

  test.each([
    ["12 Elm Street, Dayton, Ohio 45402", "12 Elm Street, Dayton, Ohio 45402"],
    ["it's twelve elm street dayton and the zip code is four five four oh two", "12 elm street dayton, 45402"],
    ["12 Elm Street, the city is Dayton, the state is Ohio, zip 45402", "12 Elm Street, Dayton, Ohio, 45402"],
    ["12 Elm Street, that's in Salt Lake City, Utah. 841, 01.", "12 Elm Street, Salt Lake City, Utah, 84101"],
    ["12 Elm St. Apartment 4, Dayton 45402-1234", "12 Elm St. Apartment 4, Dayton 45402-1234"],
  ])("parses %j without a model", (text, value) => {
    expect(parseAddress(text)).toEqual({ value, complete: true });
  });

  test("formats a spelled British postcode", () => {
    const value = "40 mill road leeds LS1 4AB";
    expect(parseAddress("forty mill road leeds l s one four a b", "GB")).toEqual({ value, complete: true });
  });

  test.each([
    "12 Elm Street, Dayton",
    "12 Elm Street 45402",
    "12 Elm Street, Dayton 4540",
    "12 Elm Street, Dayton, apartment 45402",
    "Elm Street, Dayton 45402",
    "five twenty second street dayton four five four zero two",
    "it's for twelve elm street dayton four five four zero two",
    "5 20 Elm Street, Dayton 45402",
    "12 Elm Street, Dayton, D A Y T O N, Ohio 45402",
    "12 Elm Street, Dayton 45402, no, 45403",
    "12 Elm Street, Dayton 45402 but I'm moving",
  ])("marks %j as incomplete", (text) => {
    expect(parseAddress(text).complete).toBe(false);
  });
});

describe("amounts", () => {
  const variables = [{ name: "amount", type: "number" }];

  test.each(["the amount of the invoice is $310", "the payment is three hundred and ten dollars"])(
    "parses %j without a model",
    (text) => {
      const result = decideTestTurn(text, { question: "What's the amount?", variables });
      expect(result).toEqual({ decision: { values: { amount: 310 } }, complete: true });
    },
  );

  test.each([
    ["How much can you afford?", "the bill is $310"],
    ["What's the amount of the deposit?", "the bill is $310"],
    ["What's the amount?", "the late fee is $310"],
  ])("after the question %j, marks %j as incomplete", (question, text) => {
    expect(decideTestTurn(text, { question, variables }).complete).toBe(false);
  });

  test("marks a turn as incomplete when its payment term occurs in a global's condition", () => {
    const globals = [createIntent("dispute", [], { condition: "The caller disputes an invoice" })];
    expect(decideTestTurn("the invoice is $310", { question: "What's the amount?", variables, globals }).complete).toBe(
      false,
    );
  });
});

describe("closing statements", () => {
  const options = { question: "Can I help with anything else?", variables: [{ name: "more", type: "boolean" }] };

  test.each([
    "no ma'am that's all I wanted today",
    "nope, that's going to be everything for now",
    "that'll do it, thanks for your help",
    "that was all",
    "thanks, have a nice weekend",
  ])("parses %j as no without a model", (text) => {
    expect(decideTestTurn(text, options)).toEqual({ decision: { values: { more: false } }, complete: true });
  });

  test.each(["all I need is a new card", "no I need it today", "is that all", "that was all charged twice"])(
    "marks %j as incomplete",
    (text) => {
      expect(decideTestTurn(text, options).complete).toBe(false);
    },
  );
});

test("does not match the question's verb to an option with the same stem", () => {
  const variables = [{ name: "account", type: "string", options: createOptions("checking", "savings") }];
  const options = { question: "Which account do you want to check?", variables };
  expect(decideTestTurn("I want to check savings", options)).toEqual({
    decision: { values: { account: "savings" } },
    complete: true,
  });
  expect(decideTestTurn("savings and checking", options).complete).toBe(false);
});
