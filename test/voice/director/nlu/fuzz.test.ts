import * as fc from "fast-check";
import { expect, test } from "vitest";
import { convertValue } from "../../../../worker/voice/values/convert.ts";
import { VARIABLE_TYPES } from "../../../../worker/voice/variable.ts";
import { createIntent, createOptions, decideTestTurn, TODAY } from "./helpers.ts";

const WORDS =
  `one two twenty hundred thousand oh double point half quarter to past at on the of a and or no not yes sorry
  um may march friday next last week days ago in first 3rd 0 7 31 99 2027 15:30 3/9 1,200 99999999999999999999 p m am noon
  dot com @ + - , . ? $ people street name is b as for constructor __proto__ toString İ 人 😀`.split(/\s+/);
const locale = { today: TODAY, timezone: "UTC", region: "US" };

const turnArbitrary = fc.oneof(
  { weight: 9, arbitrary: fc.array(fc.constantFrom(...WORDS), { maxLength: 14 }).map((words) => words.join(" ")) },
  { weight: 1, arbitrary: fc.string({ unit: "binary" }) },
);
const variablesArbitrary = fc
  .array(fc.record({ type: fc.constantFrom(...VARIABLE_TYPES), hasOptions: fc.nat(5) }), { minLength: 1, maxLength: 3 })
  .map((specs) =>
    specs.map(({ type, hasOptions }, index) => ({
      name: `v${index}`,
      type,
      ...(hasOptions === 0 && { options: createOptions("Friday 15:30", "7", "May") }),
    })),
  );

test("extracts only values that are valid for their variable types from any turn", async () => {
  const property = fc.property(
    turnArbitrary,
    turnArbitrary,
    variablesArbitrary,
    fc.boolean(),
    (text, question, variables, isReadBack) => {
      const { decision } = decideTestTurn(text, {
        question,
        variables,
        edges: [createIntent("edge", ["no", "may"])],
        readBack: isReadBack ? "7" : undefined,
      });
      for (const variable of variables) {
        const value = decision.values[variable.name];
        expect(convertValue(variable, value, locale)).toEqual(value);
      }
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 2000 });
});

test("marks any turn that contains an unknown word as incomplete", async () => {
  const typeArbitrary = fc.constantFrom("integer", "date", "time", "boolean", "digits");
  const property = fc.property(turnArbitrary, typeArbitrary, (text, type) => {
    expect(decideTestTurn(`${text}. Refund`, { variables: [{ name: "it", type }] }).complete).toBe(false);
  });
  await fc.assert(property, { seed: 6, numRuns: 1500 });
});

test("preserves a dictated digit sequence for any grouping", async () => {
  const digitWords = "zero one two three four five six seven eight nine".split(" ");
  const dictationArbitrary = fc.array(fc.tuple(fc.nat(9), fc.constantFrom(" ", ", ", " um ")), {
    minLength: 3,
    maxLength: 16,
  });
  const property = fc.property(dictationArbitrary, (digits) => {
    const text = digits.map(([digit, separator]) => digitWords[digit] + separator).join("");
    expect(decideTestTurn(text, { variables: [{ name: "code", type: "digits" }] }).decision.values.code).toBe(
      digits.map(([digit]) => digit).join(""),
    );
  });
  await fc.assert(property, { seed: 6, numRuns: 500 });
});
