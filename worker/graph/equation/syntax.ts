/** Binary infix operators. */
export const COMPARISONS = [
  "==",
  "!=",
  ">",
  ">=",
  "<",
  "<=",
  "contains",
  "not_contains",
  "starts_with",
  "ends_with",
  "in",
  "not_in",
] as const;

/** Unary postfix operators. */
export const TESTS = ["exists", "not_exists", "is_empty", "is_not_empty", "is_true", "is_false", "changed"] as const;

export type Comparison = (typeof COMPARISONS)[number];
export type Test = (typeof TESTS)[number];

export type Operand =
  | { type: "path"; path: string }
  | { type: "literal"; value: string | number | boolean }
  | { type: "list"; items: Operand[] };

export type Equation =
  | { type: "and" | "or"; terms: Equation[] }
  | { type: "not"; term: Equation }
  | { type: "compare"; left: Operand; operator: Comparison; right: Operand }
  | { type: "test"; operand: Operand; operator: Test };

/** Maps each operator name and alias to its operator. Keys are lowercase; in source, a space may replace `_`. */
export const OPERATORS_BY_ALIAS: ReadonlyMap<string, Comparison | Test> = new Map([
  ...[...COMPARISONS, ...TESTS].map((operator) => [operator, operator] as const),
  ...createAliases("==", "=", "===", "equal", "equals", "eq"),
  ...createAliases("!=", "!==", "<>", "≠", "not_equal", "not_equals"),
  ...createAliases(">", "gt", "greater_than"),
  ...createAliases(">=", "≥", "gte"),
  ...createAliases("<", "lt", "less_than"),
  ...createAliases("<=", "≤", "lte"),
  ...createAliases("not_contains", "does_not_contain"),
  ...createAliases("not_exists", "does_not_exist"),
]);

function createAliases(operator: Comparison | Test, ...aliases: string[]): [string, Comparison | Test][] {
  return aliases.map((alias) => [alias, operator]);
}

export function isTest(operator: Comparison | Test): operator is Test {
  return (TESTS as readonly string[]).includes(operator);
}
