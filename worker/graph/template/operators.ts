import { isJsonObject, type Json } from "../json.ts";
import { isEmpty, isSameValue, isUnset, toNumber, toText, type Value } from "../value.ts";
import { assertRenderedLength } from "./budget.ts";

type Operator = (left: Value, right: Value) => Value;

export function isTruthy(value: Value): boolean {
  return value !== false && value !== 0 && !isEmpty(value);
}

/** Returns the items that loops and list filters iterate: array elements, object keys or string characters. */
export function getIterationItems(value: Value): Json[] {
  if (Array.isArray(value)) return value;
  if (typeof value === "string") return [...value];
  return isJsonObject(value) ? Object.keys(value) : [];
}

/**
 * Removes floating-point rounding error, so that 3 * 19.99 renders as 59.97. Returns undefined for a non-finite number.
 */
export function normalizeNumber(number: number): number | undefined {
  if (!Number.isFinite(number)) return undefined;
  return Number.isInteger(number) ? number + 0 : Number(number.toPrecision(15));
}

/** Compares `left` and `right` for ordering. Returns NaN if they are incomparable. */
export function compareValues(left: Value, right: Value): number {
  if (typeof left === "string" && typeof right === "string") return left < right ? -1 : Number(left > right);
  return (toNumber(left) ?? Number.NaN) - (toNumber(right) ?? Number.NaN);
}

function createArithmeticOperator(calculate: (left: number, right: number) => number): Operator {
  return (left, right) => {
    const [first, second] = [toNumber(left), toNumber(right)];
    return first === undefined || second === undefined ? undefined : normalizeNumber(calculate(first, second));
  };
}

function concatenateValues(left: Value, right: Value): string {
  const text = toText(left) + toText(right);
  assertRenderedLength(text.length);
  return text;
}

const addNumbers = createArithmeticOperator((left, right) => left + right);
const multiplyNumbers = createArithmeticOperator((left, right) => left * right);

function addValues(left: Value, right: Value): Value {
  if (isUnset(left) || isUnset(right)) return undefined;
  if (Array.isArray(left) && Array.isArray(right)) return [...left, ...right];
  if (typeof left === "string" && typeof right === "string") return concatenateValues(left, right);
  return addNumbers(left, right) ?? concatenateValues(left, right);
}

function multiplyValues(left: Value, right: Value): Value {
  // A numeric string, such as a price from an API, is multiplied instead of repeated.
  if (typeof left !== "string" || typeof right !== "number" || toNumber(left) !== undefined)
    return multiplyNumbers(left, right);
  assertRenderedLength(left.length * right);
  return left.repeat(Math.max(0, right));
}

function isMember(member: Value, container: Value): boolean {
  if (isUnset(member)) return false;
  if (typeof container === "string") return container.includes(toText(member));
  return getIterationItems(container).some((item) => isSameValue(item, member));
}

export const OPERATORS: ReadonlyMap<string, Operator> = new Map<string, Operator>([
  ["+", addValues],
  ["-", createArithmeticOperator((left, right) => left - right)],
  ["*", multiplyValues],
  ["/", createArithmeticOperator((left, right) => left / right)],
  ["//", createArithmeticOperator((left, right) => Math.floor(left / right))],
  ["%", createArithmeticOperator((left, right) => left - right * Math.floor(left / right))],
  ["**", createArithmeticOperator((left, right) => left ** right)],
  ["~", concatenateValues],
  ["==", isSameValue],
  ["!=", (left, right) => !isSameValue(left, right)],
  ["<", (left, right) => compareValues(left, right) < 0],
  ["<=", (left, right) => compareValues(left, right) <= 0],
  [">", (left, right) => compareValues(left, right) > 0],
  [">=", (left, right) => compareValues(left, right) >= 0],
  ["in", isMember],
  ["not in", (member, container) => !isMember(member, container)],
]);

/** Tests for the `is` operator. */
export const VALUE_TESTS: ReadonlyMap<string, (value: Value) => boolean> = new Map<string, (value: Value) => boolean>([
  ["defined", (value) => value !== undefined],
  ["undefined", (value) => value === undefined],
  ["none", isUnset],
  ["true", (value) => value === true],
  ["false", (value) => value === false],
  ["boolean", (value) => typeof value === "boolean"],
  ["string", (value) => typeof value === "string"],
  ["number", (value) => typeof value === "number"],
  ["integer", Number.isInteger],
  ["mapping", isJsonObject],
  ["iterable", (value) => typeof value === "string" || (typeof value === "object" && value !== null)],
  ["sequence", (value) => typeof value === "string" || Array.isArray(value)],
  ["odd", (value) => typeof value === "number" && Math.abs(value % 2) === 1],
  ["even", (value) => typeof value === "number" && value % 2 === 0],
]);

/** Implements Python's slice syntax, `value[start:stop:step]`. */
export function sliceValue(value: Value, start: Value, stop: Value, step: Value): Value {
  if (typeof value !== "string" && !Array.isArray(value)) return undefined;
  const stride = Math.trunc(toNumber(step) ?? 1) || 1;
  // A negative `stride` is equivalent to a forward slice of the reversed items with mirrored indexes.
  const resolveIndex = (bound: Value): number | undefined => {
    const number = toNumber(bound);
    return number === undefined || stride > 0 ? number : -number - 1;
  };
  const items = stride > 0 ? getIterationItems(value) : getIterationItems(value).toReversed();
  const selectedItems = items
    .slice(resolveIndex(start), resolveIndex(stop))
    .filter((_, position) => position % stride === 0);
  return typeof value === "string" ? selectedItems.join("") : selectedItems;
}
