import type { Json, JsonObject } from "../../graph/json.ts";
import { getSchemaError } from "../../graph/json-schema.ts";
import { readSegment } from "../../graph/path.ts";
import type { ToolFailure } from "../../graph/tool.ts";
import { toNumber } from "../../graph/value.ts";

/** Applies lossless type coercions to `input`, then validates it against the tool's JSON Schema. */
export function validateArguments(
  input: JsonObject,
  schema: JsonObject | undefined,
): { ok: true; args: JsonObject } | ToolFailure {
  if (!schema) return { ok: true, args: input };
  const required = Array.isArray(schema.required) ? schema.required : [];
  const entries = Object.entries(input).flatMap(([name, value]) => {
    const types = [readSegment(readSegment(schema.properties, name), "type")].flat();
    // A model in strict mode must emit every argument, and emits null for an omitted one.
    if (value === null && !required.includes(name) && !types.includes("null")) return [];
    return [[name, coerceArgument(value, types)]];
  });
  const args: JsonObject = Object.fromEntries(entries);
  const message = getSchemaError(schema, args, "args");
  return message === undefined ? { ok: true, args } : { ok: false, reason: "bad-arguments", message };
}

/** Converts between a number and a numeric string when `types` accepts only the other. */
function coerceArgument(value: Json, types: unknown[]): Json {
  const acceptsNumber = types.includes("number") || types.includes("integer");
  if (typeof value === "number" && types.includes("string") && !acceptsNumber) return String(value);
  if (typeof value !== "string" || types.includes("string") || !acceptsNumber) return value;
  return String(toNumber(value)) === value ? Number(value) : value;
}
