import type { Json } from "../../graph/json.ts";
import type { Locale, VariableSpec } from "../director/types.ts";
import { formatIsoTime } from "./calendar.ts";
import { toDate, toTime } from "./parse-datetime.ts";

/**
 * Whether `value` is within `spec.min` and `spec.max`, inclusive. For `digits`, the bounds apply to the length. An
 * unparsable bound is ignored.
 */
export function isWithinBounds(spec: VariableSpec, value: Json, locale: Locale): boolean {
  if (typeof value !== "string" && typeof value !== "number") return true;
  const min = parseBound(spec, "min", locale);
  const max = parseBound(spec, "max", locale);
  const comparedValue = spec.type === "digits" ? String(value).length : value;
  const isAboveMin = min === undefined || comparedValue >= min;
  const isBelowMax = max === undefined || comparedValue <= max;
  const spansMidnight = spec.type === "time" && min !== undefined && max !== undefined && min > max;
  return spansMidnight ? isAboveMin || isBelowMax : isAboveMin && isBelowMax;
}

/** Parses `spec.min` or `spec.max` into the variable's value format. */
export function parseBound(spec: VariableSpec, boundName: "min" | "max", locale: Locale): string | number | undefined {
  const bound = spec[boundName];
  if (bound === undefined || bound === "") return undefined;
  switch (spec.type) {
    case "date":
      return toDate(bound, locale);
    case "time":
      return /^\d\d?$/.test(String(bound)) ? formatIsoTime(Number(bound), 0) : toTime(bound, locale);
    case "integer":
    case "number":
    case "digits":
      return Number.isNaN(Number(bound)) ? undefined : Number(bound);
    default:
      return undefined;
  }
}
