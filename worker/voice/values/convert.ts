import type { Json } from "../../graph/json.ts";
import { isSameValue } from "../../graph/value.ts";
import type { Locale, VariableSpec } from "../director/types.ts";
import type { VariableType } from "../variable.ts";
import { isWithinBounds } from "./bounds.ts";
import { toDate, toTime } from "./parse-datetime.ts";
import { parsePhone } from "./phone.ts";

type Scalar = string | number | boolean;

const NUMBER = /^[+-]?(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)$/;
const EMAIL = /^[\p{L}\d_%+'-]+(?:\.[\p{L}\d_%+'-]+)*@(?:[\p{L}\d][\p{L}\d-]*\.)+\p{L}{2,}$/u;
const MAX_EMAIL_LENGTH = 254;
const BOOLEANS = new Map([
  ...["true", "yes", "1"].map((word) => [word, true] as const),
  ...["false", "no", "0"].map((word) => [word, false] as const),
]);

/** Converts `raw` to the type of `spec`. Returns undefined if it is null, empty, not convertible or out of bounds. */
export function convertValue(spec: VariableSpec, raw: Json | undefined, locale: Locale): Json | undefined {
  if (raw === undefined || raw === null) return undefined;
  const value = spec.options ? toOption(spec, raw, locale) : toType(spec.type, raw, locale);
  return value !== undefined && isWithinBounds(spec, value, locale) ? value : undefined;
}

function toOption({ type, options = [] }: VariableSpec, raw: Json, locale: Locale): Json | undefined {
  const toStoredValue = (value: Json): Json | undefined =>
    type === "json" || type === "string" ? value : toType(type, value, locale);
  const exact = options.find((option) => isSameValue(option.value, raw));
  if (exact) return toStoredValue(exact.value);
  if (typeof raw === "object") return undefined;
  const text = String(raw).trim().toLowerCase();
  const converted = toType(type, raw, locale);
  const matches = options.filter(
    ({ label, value }) =>
      label.trim().toLowerCase() === text ||
      (typeof value !== "object" && String(value).toLowerCase() === text) ||
      (converted !== undefined && isSameValue(toStoredValue(value), converted)),
  );
  const [first] = matches;
  return first && matches.every(({ value }) => isSameValue(value, first.value))
    ? toStoredValue(first.value)
    : undefined;
}

function toType(type: VariableType, raw: Json, locale: Locale): Json | undefined {
  if (raw === null) return undefined;
  if (typeof raw === "object") return type === "json" ? raw : undefined;
  const text = String(raw).trim();
  if (text === "") return undefined;
  switch (type) {
    case "string":
    case "name":
    case "address":
      return text;
    case "integer":
      return Number.isSafeInteger(toNumber(raw)) ? toNumber(raw) : undefined;
    case "number":
      return toNumber(raw);
    case "boolean":
      return BOOLEANS.get(text.toLowerCase());
    case "date":
      return toDate(raw, locale);
    case "time":
      return toTime(raw, locale);
    case "email":
      return text.length <= MAX_EMAIL_LENGTH && EMAIL.test(text) ? text.toLowerCase() : undefined;
    case "phone":
      return parsePhone(text, locale.region)?.number;
    case "digits":
      return /^\d[\d\s-]*$/.test(text) ? text.replace(/\D/g, "") : undefined;
    case "json":
      return toListOrObject(text);
  }
}

function toNumber(raw: Scalar): number | undefined {
  const text = String(raw).trim();
  const number = typeof raw === "string" && NUMBER.test(text) ? Number(text.replaceAll(",", "")) : raw;
  // Adding zero normalizes -0 to 0.
  return typeof number === "number" && Number.isFinite(number) ? number + 0 : undefined;
}

function toListOrObject(text: string): Json | undefined {
  if (!/^[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}
