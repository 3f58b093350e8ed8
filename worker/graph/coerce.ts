import { isJsonObject, type Json, type JsonObject } from "./json.ts";
import { toNumber, type Value } from "./value.ts";

/** Type coercions for third-party files, in which any field may be missing, null or of an unexpected type. */

export function asObject(value: Value): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function asArray(value: Value): Json[] {
  return Array.isArray(value) ? value : [];
}

export function asObjects(value: Value): JsonObject[] {
  return asArray(value).filter(isJsonObject);
}

/** Returns the first of `values` that is a number or a non-blank string, as a string. */
export function asNonBlankString(...values: Value[]): string | undefined {
  const match = values.find((value) => typeof value === "number" || (typeof value === "string" && value.trim()));
  return match === undefined ? undefined : String(match);
}

export function asNonBlankStrings(value: Value): string[] {
  return asArray(value).flatMap((item) => asNonBlankString(item) ?? []);
}

/** Parses a number or numeric string. Returns undefined unless it is finite and at least `minimum`. */
export function asNumber(value: Value, minimum = Number.NEGATIVE_INFINITY): number | undefined {
  const number = toNumber(value);
  return number !== undefined && Number.isFinite(number) && number >= minimum ? number : undefined;
}
