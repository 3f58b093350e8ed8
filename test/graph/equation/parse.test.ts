import * as fc from "fast-check";
import { expect, test } from "vitest";
import { evaluateEquation } from "../../../worker/graph/equation/evaluate.ts";
import { getEquationPaths, parseEquation } from "../../../worker/graph/equation/parse.ts";
import { printEquation } from "../../../worker/graph/equation/print.ts";
import { COMPARISONS, type Equation, TESTS } from "../../../worker/graph/equation/syntax.ts";
import { SourceError } from "../../../worker/graph/source-error.ts";

function getParseError(source: string) {
  try {
    parseEquation(source);
  } catch (error) {
    if (error instanceof SourceError) return error;
    throw error;
  }
}

test.each([
  ["", 0, /empty/],
  ["1 >", 3, /equation ends/],
  ["{{age}}", 7, /operator/],
  ["age > 3", 0, /\{\{variable\}\}/],
  ["{{plan}} == pro", 12, /quotes/],
  ["{{at}} > 9:00", 9, /quotes/],
  ['{{a}} == "b', 9, /closing quote/],
  ["({{a}} exists", 13, /closing \)/],
  ["{{a | upper}} exists", 0, /Expected a variable or a path/],
  ["{a} exists", 0, /two braces/],
  ["{{a}} in [1 2]", 12, /comma/],
  ["1 < 2 < 3", 6, /"and"/],
])("rejects %j at position %i with a descriptive message", (source, position, messagePattern) => {
  expect(getParseError(source)).toMatchObject({ position, message: expect.stringMatching(messagePattern) });
});

test("enforces the exact length and depth limits, and reports them in the error", () => {
  const buildNestedEquation = (depth: number) => `${"(".repeat(depth)}1 == 1${")".repeat(depth)}`;
  expect([getParseError(buildNestedEquation(20)), getParseError("1 == 1".padEnd(2000))]).toEqual([
    undefined,
    undefined,
  ]);
  expect(getParseError(buildNestedEquation(21))?.message).toMatch(/20 deep/);
  expect(getParseError(`${"not ".repeat(400)}1 == 1`)?.message).toMatch(/20 deep/);
  expect(getParseError("1 == 1".padEnd(2001))?.message).toMatch(/2000 characters/);
});

test("lists each referenced path once", () => {
  expect(getEquationPaths(parseEquation('{{a}} in [{{b.c[0]}}] or not {{a}} == "{{d}}"'))).toEqual(["a", "b.c[0]"]);
});

const scalarOperand = fc.oneof(
  fc.record({ type: fc.constant("path"), path: fc.constantFrom("a", "b.c", "d[0].e") }),
  fc.record({
    type: fc.constant("literal"),
    value: fc.oneof(
      fc.string({ unit: "binary", maxLength: 4 }),
      fc.string({ maxLength: 6 }),
      fc.boolean(),
      fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
    ),
  }),
);
const operand = fc.oneof(
  scalarOperand,
  fc.record({ type: fc.constant("list"), items: fc.array(scalarOperand, { maxLength: 2 }) }),
);
const { equation } = fc.letrec((tie) => ({
  equation: fc.oneof(
    { maxDepth: 3 },
    fc.record({
      type: fc.constant("compare"),
      left: operand,
      operator: fc.constantFrom(...COMPARISONS),
      right: operand,
    }),
    fc.record({ type: fc.constant("test"), operand, operator: fc.constantFrom(...TESTS) }),
    fc.record({ type: fc.constant("not"), term: tie("equation") }),
    fc.record({ type: fc.constantFrom("and", "or"), terms: fc.array(tie("equation"), { minLength: 2, maxLength: 2 }) }),
  ),
})) as { equation: fc.Arbitrary<Equation> };

test("round-trips any equation through print and parse, and evaluates it to a boolean", async () => {
  const property = fc.property(equation, fc.jsonValue(), (tree, value: any) => {
    expect(parseEquation(printEquation(tree))).toEqual(tree);
    expect(evaluateEquation(tree, { scope: { a: value, b: { c: value } } })).toBeTypeOf("boolean");
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("parses any string or throws a SourceError with a position inside it", async () => {
  const fragment = fc.oneof(
    fc.constantFrom(..."{{ }} {{a}} ( ) [ ] , not and || == in exists 1 \" ' “ ’ \\".split(" "), " "),
    fc.string({ maxLength: 2 }),
  );
  const property = fc.property(fc.array(fragment, { maxLength: 12 }), (fragments) => {
    const source = fragments.join("");
    expect(getParseError(source)?.position ?? 0).toBeLessThanOrEqual(source.length);
  });
  await fc.assert(property, { seed: 2, numRuns: 3000 });
});
