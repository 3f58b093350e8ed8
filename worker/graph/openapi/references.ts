import { asObject } from "../coerce.ts";
import { isJsonObject, type Json, type JsonObject } from "../json.ts";
import { readSegment } from "../path.ts";
import type { Value } from "../value.ts";

const MAX_REFERENCE_DEPTH = 10;
const MAX_SCHEMA_DEPTH = 12;
const MAX_SCHEMA_OBJECTS = 2_000;

/** Resolves a `$ref` within `document`. An external reference resolves to an empty object. */
export function resolveReference(document: JsonObject, value: Value): JsonObject {
  let object = asObject(value);
  for (let depth = 0; typeof object.$ref === "string" && depth < MAX_REFERENCE_DEPTH; depth++) {
    const [origin, ...segments] = object.$ref
      .split("/")
      .map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"));
    object = origin === "#" ? asObject(segments.reduce<Value>(readSegment, document)) : {};
  }
  return object;
}

/**
 * Inlines every `$ref` in `schema`. A subschema that is recursive, or exceeds `MAX_SCHEMA_DEPTH` or
 * `MAX_SCHEMA_OBJECTS`, becomes `{}`, which accepts any value.
 */
export function inlineSchema(document: JsonObject, schema: Value): JsonObject {
  let objectCount = 0;
  function inlineValue(value: Json, ancestors: Json[]): Json {
    if (Array.isArray(value)) return value.map((item) => inlineValue(item, ancestors));
    if (!isJsonObject(value)) return value;
    const object = resolveReference(document, value);
    if (ancestors.includes(object) || ancestors.length > MAX_SCHEMA_DEPTH || ++objectCount > MAX_SCHEMA_OBJECTS)
      return {};
    return Object.fromEntries(
      Object.entries(object).map(([key, item]) => [key, inlineValue(item, [...ancestors, object])]),
    );
  }
  return asObject(inlineValue(schema ?? {}, []));
}
