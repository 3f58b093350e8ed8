import { expect, test } from "vitest";
import { evaluateEquation } from "../../../worker/graph/equation/evaluate.ts";
import { parseEquation } from "../../../worker/graph/equation/parse.ts";
import { COMPARISONS } from "../../../worker/graph/equation/syntax.ts";

const scope = {
  age: 42,
  zero: 0,
  no: false,
  yes: true,
  plan: "Pro",
  count: "10",
  pin: "007",
  blank: "",
  nothing: null,
  none: [],
  tags: ["VIP", 7],
  day: "2027-03-09",
  at: "09:00",
  phone: "+14155550123",
  quote: "it’s",
  slot: { time: "9:30" },
};
const types: Record<string, string> = { day: "date", at: "time", phone: "phone", pin: "digits" };
const evaluateSource = (source: string, overrides = {}) =>
  evaluateEquation(parseEquation(source), { scope, getType: (path) => types[path], ...overrides });

test.each([
  '{{age}} >= 18 and ({{plan}} == "pro" or {{seats}} > 10)',
  "{{age}} equals 42 AND {{age}} Equal 42.0 && {{age}} not_equals 4 and {{age}} = 42",
  "{{age}} greater_than 41 and {{age}} less_than 43 and {{age}} gte 42 and {{age}} lte 42 and {{age}} gt -1 and {{age}} lt 1e3",
  "{{ age }} greater than 41 and {{plan}} not in ['free'] and {{plan}} is not empty",
  "{{plan}} == 'PRO' and {{plan}} == “pro” and {{plan}} == ‘pro’ and {{quote}} == ‘it’s’",
  '{{count}} > 9 and {{count}} == 10 and {{age}} == "42" and {{count}} > "9"',
  '{{pin}} != "7" and {{pin}} == "007" and {{pin}} starts_with 0',
  '{{at}} == "9:00" and {{at}} < "10:00" and {{at}} < "1 pm" and {{at}} in ["9am"] and {{at}} >= 9',
  '{{slot.time}} < "10:00"',
  '{{day}} == "2027-3-9" and {{day}} < "2027-10-01" and {{day}} starts_with "2027-03"',
  '{{phone}} == "+1 (415) 555-0123"',
  '{{plan}} contains "R" and {{plan}} not_contains "x" and {{plan}} starts_with "p" and {{plan}} ends_with "O"',
  '{{tags}} contains "vip" and {{tags}} contains "7" and {{tags}} not_contains "vi"',
  '{{plan}} in ["free", "pro"] and 7 in {{tags}} and {{age}} not_in [1, 2] and {{age}} in ["42"]',
  "{{zero}} exists and {{no}} exists and {{no}} is_false and {{yes}} is_true and {{no}} == false",
  "{{blank}} is_empty and {{none}} not_exists and {{nothing}} is_empty and {{unset}} not_exists",
  "1 == 1 or 1 == 2 and 1 == 3",
  "not {{unset}} == 1 and not 1 == 2",
  "{{constructor}} not_exists and {{plan.constructor}} not_exists and {{slot.__proto__}} not_exists",
])("%s is true", (source) => expect(evaluateSource(source)).toBe(true));

test.each(["{{plan}} > 3", "{{plan}} <= 3", "{{zero}} is_false", "{{blank}} == 0", "(1 == 1 or 1 == 2) and 1 == 3"])(
  "%s is false",
  (source) => expect(evaluateSource(source)).toBe(false),
);

test("evaluates every comparison with an unset operand to false", () => {
  for (const operator of COMPARISONS) {
    for (const name of ["unset", "nothing"]) {
      expect(
        [evaluateSource(`{{${name}}} ${operator} "a"`), evaluateSource(`"a" ${operator} {{${name}}}`)],
        operator,
      ).toEqual([false, false]);
    }
  }
  expect(
    evaluateSource("{{unset}} is_true or {{unset}} is_false or {{unset}} changed", { hasChanged: () => true }),
  ).toBe(false);
});

test('evaluates "changed" to true only for a path that changed in this turn', () => {
  const hasChanged = (path: string) => path === "day";
  expect([evaluateSource("{{day}} changed", { hasChanged }), evaluateSource("{{at}} changed", { hasChanged })]).toEqual(
    [true, false],
  );
});

test("parses a natural-language date literal with the locale's literal parser", () => {
  expect(evaluateSource('{{day}} == "9 March 2027"', { parseLiteral: () => "2027-03-09" })).toBe(true);
});
