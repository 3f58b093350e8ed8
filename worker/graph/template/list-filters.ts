import { isJsonObject, type Json } from "../json.ts";
import { readPath, readSegment } from "../path.ts";
import { SourceError } from "../source-error.ts";
import { isUnset, toNumber, toText, type Value } from "../value.ts";
import { assertRenderedLength, type StepBudget } from "./budget.ts";
import type { Filter } from "./filter.ts";
import { compareValues, getIterationItems, isTruthy, normalizeNumber, OPERATORS, VALUE_TESTS } from "./operators.ts";

const TEST_ALIASES = new Map(
  Object.entries({
    equalto: "==",
    eq: "==",
    ne: "!=",
    gt: ">",
    greaterthan: ">",
    ge: ">=",
    lt: "<",
    lessthan: "<",
    le: "<=",
  }),
);

function createListFilter(
  transform: (items: Json[], args: Value[], budget: StepBudget) => Value,
  ...parameters: string[]
): Filter {
  return { parameters, apply: (value, args, budget) => transform(getIterationItems(value), args, budget) };
}

export function getAttribute(item: Json, attribute: Value): Value {
  return isUnset(attribute) ? item : readPath(item, toText(attribute));
}

function getSortKey(item: Json, caseSensitive: Value, attribute: Value): Value {
  const key = getAttribute(item, attribute);
  return typeof key === "string" && !isTruthy(caseSensitive) ? key.toLowerCase() : key;
}

function sortItems(items: Json[], [reverse, caseSensitive, attribute]: Value[]): Json[] {
  const direction = isTruthy(reverse) ? -1 : 1;
  return items
    .map((item) => ({ item, key: getSortKey(item, caseSensitive, attribute) }))
    .sort((left, right) => direction * (compareValues(left.key, right.key) || 0))
    .map(({ item }) => item);
}

function deduplicateItems(items: Json[], [caseSensitive, attribute]: Value[]): Json[] {
  const keys = new Set<string>();
  return items.filter((item) => {
    const key = JSON.stringify(getSortKey(item, caseSensitive, attribute));
    return !keys.has(key) && keys.add(key);
  });
}

function joinItems(items: Json[], [separator, attribute]: Value[]): string {
  assertRenderedLength((items.length - 1) * toText(separator).length);
  return items.map((item) => toText(getAttribute(item, attribute))).join(toText(separator));
}

function sumItems(items: Json[], [attribute, start]: Value[]): Value {
  const numbers = items.map((item) => toNumber(getAttribute(item, attribute)) ?? 0);
  return normalizeNumber(numbers.reduce((total, number) => total + number, toNumber(start) ?? 0));
}

function evaluateTest(value: Value, test: Value, operand: Value, budget: StepBudget): boolean {
  if (test === undefined) return isTruthy(value);
  const name = toText(test);
  const predicate = VALUE_TESTS.get(name) ?? OPERATORS.get(TEST_ALIASES.get(name) ?? name);
  if (!predicate)
    throw new SourceError(
      `Unknown test "${name.slice(0, 40)}" in select or reject. Use a test such as equalto, gt, in or defined`,
      0,
    );
  return isTruthy(predicate(value, budget.chargeForValue(operand)));
}

function createSelectFilter(expected: boolean): Filter {
  return createListFilter((items, [test, operand], budget) =>
    items.filter((item) => evaluateTest(item, test, operand, budget) === expected),
  );
}

function createAttributeSelectFilter(expected: boolean): Filter {
  return createListFilter((items, [attribute, test, operand], budget) =>
    items.filter((item) => evaluateTest(getAttribute(item, attribute), test, operand, budget) === expected),
  );
}

export const LIST_FILTERS: Record<string, Filter> = {
  length: { whenUnset: () => 0, isInstant: true, apply: (value, _, budget) => toChargedItems(value, budget).length },
  first: { isInstant: true, apply: (value, _, budget) => toChargedItems(value, budget).at(0) },
  last: { isInstant: true, apply: (value, _, budget) => toChargedItems(value, budget).at(-1) },
  list: createListFilter((items) => items),
  reverse: {
    apply: (value) =>
      typeof value === "string" ? [...value].reverse().join("") : getIterationItems(value).toReversed(),
  },
  sort: createListFilter(sortItems, "reverse", "case_sensitive", "attribute"),
  min: createListFilter((items, args) => sortItems(items, [false, ...args])[0], "case_sensitive", "attribute"),
  max: createListFilter((items, args) => sortItems(items, [true, ...args])[0], "case_sensitive", "attribute"),
  unique: createListFilter(deduplicateItems, "case_sensitive", "attribute"),
  join: createListFilter(joinItems, "d", "attribute"),
  sum: createListFilter(sumItems, "attribute", "start"),
  select: createSelectFilter(true),
  reject: createSelectFilter(false),
  selectattr: createAttributeSelectFilter(true),
  rejectattr: createAttributeSelectFilter(false),
  items: { apply: (value) => (isJsonObject(value) ? Object.entries(value) : []) },
  keys: { apply: (value) => (isJsonObject(value) ? Object.keys(value) : []) },
  values: { apply: (value) => (isJsonObject(value) ? Object.values(value) : []) },
  get: {
    parameters: ["key", "default"],
    whenUnset: ([, fallback]) => fallback,
    isInstant: true,
    apply: (value, [key, fallback]) => readSegment(value, toText(key)) ?? fallback,
  },
};

/** Returns an array unchanged. Converting any other value takes linear time, which is charged to `budget`. */
function toChargedItems(value: Json, budget: StepBudget): Json[] {
  if (Array.isArray(value)) return value;
  const items = getIterationItems(value);
  budget.chargeSteps(items.length / 4);
  return items;
}
