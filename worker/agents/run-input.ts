import { Buffer } from "node:buffer";
import type { Json, JsonObject } from "../graph/json.ts";
import { getSchemaError } from "../graph/json-schema.ts";
import { LIMITS } from "../graph/limits.ts";
import type { AgentDocument, AgentNodeOf } from "./document.ts";

/** Returns the Start node whose id is `name`, or the first Start node if `name` is undefined. */
export function findStartNode({ nodes }: AgentDocument, name?: string): AgentNodeOf<"start"> | undefined {
  return nodes.find((node): node is AgentNodeOf<"start"> => node.type === "start" && (name ?? node.id) === node.id);
}

export function getInputError({ inputs }: AgentNodeOf<"start">, input: Json): string | undefined {
  try {
    const schemaError = inputs && getSchemaError(inputs, input, "input");
    return schemaError && `The input does not match the Start node's inputs schema. ${schemaError}`;
  } catch (error) {
    return `The Start node's inputs field is not a valid JSON Schema. ${(error as Error).message}`;
  }
}

export function isInputTooLarge(input: JsonObject): boolean {
  return Buffer.byteLength(JSON.stringify(input)) > LIMITS.runInputBytes;
}
