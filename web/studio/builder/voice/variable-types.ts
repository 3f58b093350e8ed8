import type { Json } from "../../../../worker/graph/json.ts";
import { VARIABLE_TYPES, type VariableType } from "../../../../worker/voice/variable.ts";
import type { SelectOption } from "../../ui/select.tsx";

export const TYPE_TITLES: Record<VariableType, string> = {
  string: "Text",
  name: "Person's name",
  address: "Address",
  integer: "Whole number",
  number: "Number",
  boolean: "Yes or no",
  date: "Date",
  time: "Time",
  email: "Email",
  phone: "Phone number",
  digits: "Digits",
  json: "List or object",
};

export const TYPE_OPTIONS: SelectOption<VariableType>[] = VARIABLE_TYPES.map((value) => ({
  value,
  label: TYPE_TITLES[value],
}));

/** Infers a variable type from a sample response `value`. */
export function inferVariableType(value: Json): VariableType {
  if (typeof value === "number") return "number";
  if (typeof value === "boolean") return "boolean";
  if (typeof value === "object" && value) return "json";
  if (/^\d{4}-\d\d-\d\d$/.test(value ?? "")) return "date";
  return /^\d\d:\d\d$/.test(value ?? "") ? "time" : "string";
}
