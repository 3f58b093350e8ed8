import { describe, expect, test } from "vitest";
import type { Json, JsonObject } from "../../worker/graph/json.ts";
import { getSchemaError } from "../../worker/graph/json-schema.ts";

const DIALECTS = [
  "http://json-schema.org/draft-04/schema#",
  "http://json-schema.org/draft-06/schema#",
  "http://json-schema.org/draft-07/schema#",
  "https://json-schema.org/draft-07/schema",
  "https://json-schema.org/draft/2019-09/schema",
  "https://json-schema.org/draft/2020-12/schema",
  "http://json-schema.org/schema#",
  "https://example.com/dialect",
];

const string = { type: "string" };
const CASES: [description: string, schema: JsonObject, valid: Json, invalid: Json][] = [
  ["required properties", { properties: { name: string }, required: ["name"] }, { name: "a" }, {}],
  ["const", { const: 1 }, 1, 2],
  ["numeric exclusive bounds", { exclusiveMinimum: 5 }, 6, 5],
  ["the siblings of $ref", { $ref: "#/definitions/a", maxLength: 1, definitions: { a: string } }, "a", "ab"],
  ["prefixItems", { prefixItems: [string] }, ["a"], [1]],
  ["items as a tuple", { items: [string] }, ["a", 1], [1]],
  ["dependencies", { dependencies: { a: ["b"] } }, { a: 1, b: 1 }, { a: 1 }],
  ["formats", { format: "email" }, "a@example.com", "a"],
  ["an anchor in id", { $ref: "#a", definitions: { a: { id: "#a", ...string } } }, "a", 1],
  ["a base URI in id", { id: "urn:test:a", $ref: "urn:test:a#/definitions/a", definitions: { a: string } }, "a", 1],
  ["a repeated fragment in $id", { allOf: [{ $id: "#/a", ...string }, { $id: "#/a" }] }, "a", 1],
  ["a subschema in another dialect", { items: { $schema: DIALECTS[1] ?? "", ...string } }, ["a"], [1]],
  ["a property named $schema", { properties: { $schema: string } }, { $schema: "a" }, { $schema: 1 }],
  ["a property named id", { properties: { id: string } }, { id: "a" }, { id: 1 }],
  ["a constant that contains $schema", { const: { $schema: "a", id: "b" } }, { $schema: "a", id: "b" }, {}],
];

describe.each(DIALECTS)("a schema that declares %s", ($schema) => {
  test.each(CASES)("validates %s", (_, keywords, valid, invalid) => {
    const schema = { $schema, ...keywords };
    const original = structuredClone(schema);
    expect(getSchemaError(schema, valid)).toBeUndefined();
    expect(getSchemaError(schema, invalid)).toMatch(/^value/);
    expect(schema).toEqual(original);
  });
});

test("applies draft 4's boolean exclusive bounds", () => {
  const schema = { minimum: 0, exclusiveMinimum: true, maximum: 5, exclusiveMaximum: false };
  expect([0, 0.5, 5, 6].map((value) => !getSchemaError(schema, value))).toEqual([false, true, true, false]);
});

test("names the path of the invalid value", () => {
  expect(getSchemaError({ properties: { name: string } }, { name: 1 }, "args")).toMatch(/^args\/name: .*"string"/);
});
