import type { Json } from "../json.ts";
import { isSameValue, toNumber, toText } from "../value.ts";

/** Converts `value` to a lowercase, NFC-normalized string for comparison. */
export function foldCase(value: Json): string {
  return toText(value).normalize().toLowerCase();
}

/** Compares two operands for equality. `type` is the declared type of either operand, if any. */
export function areEqual(left: Json, right: Json, type: string | undefined): boolean {
  if (typeof left === "object" || typeof right === "object") return isSameValue(left, right);
  if (typeof left === "string" && typeof right === "string" && type !== "time") {
    if (type === "phone") return normalizePhoneNumber(left) === normalizePhoneNumber(right);
    // Two numeric strings are compared as strings: "007" does not equal "7".
    if (toNumber(left) !== undefined) return foldCase(left) === foldCase(right);
  }
  return compareOperands(left, right, type) === 0 || foldCase(left) === foldCase(right);
}

/**
 * Returns a negative number, zero or a positive number. Returns NaN for incomparable operands, which makes every
 * comparison false.
 */
export function compareOperands(left: Json, right: Json, type: string | undefined): number {
  if (type === "time") return parseMinuteOfDay(left, true) - parseMinuteOfDay(right, true);
  if (type === "date") return parseDateMs(left) - parseDateMs(right);
  const leftNumber = toNumber(left);
  const rightNumber = toNumber(right);
  if (leftNumber !== undefined && rightNumber !== undefined) return leftNumber - rightNumber;
  if (typeof left !== "string" || typeof right !== "string") return Number.NaN;
  if (type === undefined) {
    // A response field has no declared type, so infer a timestamp or time of day from its format.
    for (const parseValue of [parseTimestampMs, parseMinuteOfDay]) {
      const difference = parseValue(left) - parseValue(right);
      if (!Number.isNaN(difference)) return difference;
    }
  }
  return foldCase(left) < foldCase(right) ? -1 : Number(foldCase(left) > foldCase(right));
}

function normalizePhoneNumber(number: string): string {
  return number.replace(/[\s().-]/g, "");
}

function parseMinuteOfDay(value: Json, allowBareHour = false): number {
  const match = /^(\d{1,2})(?:[:.](\d\d)(?::(\d\d))?)? ?(?:([ap])\.? ?m\.?)?$/.exec(foldCase(value).trim());
  if (!match) return Number.NaN;
  const [, hour, minute, second, meridiem] = match;
  if (!allowBareHour && minute === undefined && meridiem === undefined) return Number.NaN;
  const hours = meridiem === undefined ? Number(hour) : (Number(hour) % 12) + (meridiem === "p" ? 12 : 0);
  return hours * 60 + Number(minute ?? 0) + Number(second ?? 0) / 60;
}

function parseDateMs(value: Json): number {
  const match = /^(\d{4})[-/](\d{1,2})[-/](\d{1,2})(?!\d)/.exec(toText(value).trim());
  return match ? Date.UTC(Number(match[1]), Number(match[2]) - 1, Number(match[3])) : Number.NaN;
}

function parseTimestampMs(text: string): number {
  return /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/.test(text) ? Date.parse(text) : Number.NaN;
}
