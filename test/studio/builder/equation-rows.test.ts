import { expect, test } from "vitest";
import { EMPTY_ROW, fromRows, toRows } from "../../../web/studio/builder/fields/equation-rows.ts";

const getPathType = (path: string) => ({ age: "integer", pin: "digits", plan: "string" })[path];

test.each([
  '{{age}} >= 18 and {{plan}} in ["pro", "max"] and {{pin}} exists',
  '{{age}} == "18" or {{age}} < {{limit}}',
])("%s round-trips through toRows and fromRows", (source) =>
  expect(fromRows(toRows(source)!, getPathType)).toBe(source),
);

test.each(["{{a}} exists and ({{b}} exists or {{c}} exists)", "not {{a}} exists", "{{age}} >", '{{a}} in ["x, y"]'])(
  "toRows returns undefined for %s",
  (source) => expect(toRows(source)).toBeUndefined(),
);

test.each([
  ["age", "==", " 18 ", "{{age}} == 18"],
  ["pin", "==", "007", '{{pin}} == "007"'],
  ["plan", "==", '"pro"', '{{plan}} == "pro"'],
  ["plan", "==", 'a" or true', '{{plan}} == "a\\" or true"'],
  ["age", "in", "1, 2,", "{{age}} in [1, 2]"],
  ["plan", "in", "{{ plans }}", "{{plan}} in {{plans}}"],
] as const)("fromRows parses the operand of %s %s %s by the variable's type", (path, operator, value, source) => {
  expect(fromRows({ join: "and", rows: [{ path, operator, value }, EMPTY_ROW] }, getPathType)).toBe(source);
});
