import type { AgentNodeOf } from "../../../../worker/agents/document.ts";
import type { Json, JsonObject } from "../../../../worker/graph/json.ts";
import { getSchemaProperties } from "../../builder/fields/schema-field.tsx";

const SAMPLE_VALUES: Record<string, Json> = { number: 1, integer: 1, boolean: true, array: [], object: {} };

export function buildSampleInput(start: AgentNodeOf<"start"> | undefined): JsonObject {
  const fields = Object.entries(getSchemaProperties(start?.inputs)).map(([name, { schema }]) => [
    name,
    (Array.isArray(schema.enum) ? schema.enum[0] : SAMPLE_VALUES[String(schema.type)]) ?? "Hello",
  ]);
  return fields.length > 0 ? Object.fromEntries(fields) : { text: "Hello" };
}

/** Builds an example curl command. Shell-escapes `body`, because it contains user-defined names. */
export function buildCurlExample(url: string, header: string, body: JsonObject): string {
  const escapedBody = JSON.stringify(body).replaceAll("'", "'\\''");
  return [`curl ${url}`, `-H "${header}"`, '-H "Content-Type: application/json"', `-d '${escapedBody}'`].join(
    " \\\n  ",
  );
}
