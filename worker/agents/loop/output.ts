import type { Json, JsonObject } from "../../graph/json.ts";
import { getSchemaError } from "../../graph/json-schema.ts";
import { AGENT_DEFAULTS, type AgentNodeOf } from "../document.ts";
import type { NodeRun } from "../run/state.ts";

export function isAtIterationLimit(node: AgentNodeOf<"agent">, { roundCount }: NodeRun): boolean {
  return roundCount >= (node.maxIterations ?? AGENT_DEFAULTS.maxIterations);
}

/**
 * Builds the Agent node's output from `text`. Throws if the node has an `output` schema and `text` does not match it.
 */
export function buildAgentOutput(node: AgentNodeOf<"agent">, nodeRun: NodeRun, text: string): JsonObject {
  const toolCalls = nodeRun.calls.map(({ id, name, args, response }) => {
    return { id, name, args, [response?.ok ? "result" : "error"]: response?.result ?? null };
  });
  return {
    text,
    ...(node.output && { data: parseStructuredOutput(text, node.output) }),
    toolCalls,
    iterations: nodeRun.roundCount,
    usage: nodeRun.usage,
    ...(isAtIterationLimit(node, nodeRun) && { limitReached: true }),
  };
}

function parseStructuredOutput(text: string, schema: JsonObject): Json {
  let data: Json;
  try {
    // Models without structured output wrap the JSON in a code fence.
    data = JSON.parse(text.trim().replace(/^```(?:json)?|```$/g, ""));
  } catch {
    throw new Error(`The output schema requires JSON, but the reply is not valid JSON: ${text.slice(0, 200)}`);
  }
  const schemaError = getSchemaError(schema, data, "answer");
  if (schemaError) throw new Error(`The reply does not match the output schema. ${schemaError}`);
  return data;
}
