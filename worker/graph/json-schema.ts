import { Validator } from "@cfworker/json-schema";
import { isJsonObject, type Json, type JsonObject } from "./json.ts";

/** Keywords whose value is a subschema or an array of subschemas. */
const SUBSCHEMA_KEYWORDS = new Set([
  "additionalItems",
  "additionalProperties",
  "allOf",
  "anyOf",
  "contains",
  "contentSchema",
  "else",
  "if",
  "items",
  "not",
  "oneOf",
  "prefixItems",
  "propertyNames",
  "then",
  "unevaluatedItems",
  "unevaluatedProperties",
]);

/** Keywords whose value maps names to subschemas. */
const SUBSCHEMA_MAP_KEYWORDS = new Set([
  "$defs",
  "definitions",
  "dependencies",
  "dependentSchemas",
  "patternProperties",
  "properties",
]);

/**
 * Returns the validation errors of `value`, or undefined if it is valid. `name` labels the value in the message.
 * Every schema is evaluated as draft 2020-12, whichever `$schema` it declares.
 */
export function getSchemaError(schema: JsonObject, value: Json, name = "value"): string | undefined {
  const { valid, errors } = new Validator(normalizeSchema(schema), { defaultDraft: "2020-12" }).validate(value);
  if (valid) return undefined;
  return errors
    .filter(({ keyword }) => keyword !== "properties")
    .map(({ instanceLocation, error }) => `${instanceLocation.replace("#", name)}: ${error}`)
    .join(" ");
}

/**
 * Copies `schema` without its `$schema` declarations. `Validator` throws on a dialect that is unknown, draft 6 or mixed,
 * and under drafts 4 and 7 it ignores keywords that stored schemas rely on, such as the siblings of `$ref`.
 */
function normalizeSchema({ $schema: _, $id, id, ...keywords }: JsonObject): JsonObject {
  const entries = Object.entries(keywords).map(([keyword, value]) => [keyword, normalizeKeyword(keyword, value)]);
  return { ...normalizeIdentifier($id || id), ...Object.fromEntries(entries), ...normalizeExclusiveBounds(keywords) };
}

function normalizeKeyword(keyword: string, value: Json): Json {
  if (SUBSCHEMA_KEYWORDS.has(keyword)) return normalizeSubschemas(value);
  if (!SUBSCHEMA_MAP_KEYWORDS.has(keyword) || !isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, subschema]) => [name, normalizeSubschemas(subschema)]));
}

function normalizeSubschemas(value: Json): Json {
  if (Array.isArray(value)) return value.map(normalizeSubschemas);
  return isJsonObject(value) ? normalizeSchema(value) : value;
}

/**
 * Normalizes a schema identifier. Older drafts encode an anchor as a fragment in `$id` or `id`, and `Validator` throws
 * on duplicates in those keywords.
 */
function normalizeIdentifier(identifier: Json | undefined): JsonObject {
  if (typeof identifier !== "string" || identifier === "#" || identifier.startsWith("#/")) return {};
  return identifier.startsWith("#") ? { $anchor: identifier.slice(1) } : { $id: identifier };
}

/** Converts draft 4's boolean exclusive bounds, which draft 2020-12 would compare as the numbers 0 and 1. */
function normalizeExclusiveBounds(schema: JsonObject): Record<string, Json | undefined> {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum } = schema;
  return {
    ...(typeof exclusiveMinimum === "boolean" && { exclusiveMinimum: exclusiveMinimum ? minimum : undefined }),
    ...(typeof exclusiveMaximum === "boolean" && { exclusiveMaximum: exclusiveMaximum ? maximum : undefined }),
  };
}
