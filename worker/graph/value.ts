import { isJsonObject, type Json } from "./json.ts";

/** A JSON value, or `undefined` if the value is absent. */
export type Value = Json | undefined;

export function isUnset(value: Value): value is null | undefined {
  return value === undefined || value === null;
}

/** True for undefined, null, `""`, `[]` and `{}`. False for `0` and `false`. */
export function isEmpty(value: Value): boolean {
  if (isUnset(value) || value === "") return true;
  if (Array.isArray(value)) return value.length === 0;
  return isJsonObject(value) && Object.keys(value).length === 0;
}

/** Converts `value` to a string. Returns `""` for undefined and null, and JSON for an array or object. */
export function toText(value: Value): string {
  if (isUnset(value)) return "";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** Converts a number or a decimal string to a number. Returns undefined for any other `value`. */
export function toNumber(value: Value): number | undefined {
  if (typeof value === "number") return value;
  return typeof value === "string" && /^[+-]?(\d+(\.\d*)?|\.\d+)$/.test(value.trim()) ? Number(value) : undefined;
}

/** Deep equality that ignores key order. */
export function isSameValue(left: Value, right: Value): boolean {
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => isSameValue(item, right[index]));
  }
  if (isJsonObject(left) && isJsonObject(right)) {
    const keys = Object.keys(left);
    return (
      keys.length === Object.keys(right).length &&
      keys.every((key) => Object.hasOwn(right, key) && isSameValue(left[key], right[key]))
    );
  }
  return (left ?? null) === (right ?? null);
}
