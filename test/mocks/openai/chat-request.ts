import { z } from "zod";
import type { ContextItem, Prompt } from "../llm/types.ts";
import { ProtocolError, parseInput } from "./protocol.ts";

const content = z.union([z.string(), z.array(z.strictObject({ type: z.literal("text"), text: z.string() }))]);
const name = z.string().regex(/^[\w-]{1,64}$/);
const toolCall = z.strictObject({
  id: z.string(),
  type: z.literal("function"),
  function: z.strictObject({ name, arguments: z.string() }),
});
const message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.enum(["system", "developer", "user"]), content, name: name.optional() }),
  z.strictObject({
    role: z.literal("assistant"),
    content: content.nullish(),
    refusal: z.string().nullish(),
    tool_calls: z.array(toolCall).min(1).optional(),
  }),
  z.strictObject({ role: z.literal("tool"), content, tool_call_id: z.string() }),
]);
const definitionFields = { name, description: z.string().optional(), strict: z.boolean().nullish() };
const tool = z.strictObject({
  type: z.literal("function"),
  function: z.strictObject({ ...definitionFields, parameters: z.looseObject({}).optional() }),
});
const jsonSchema = z.strictObject({ ...definitionFields, schema: z.looseObject({}) });

const requestSchema = z
  .strictObject({
    tools: z.array(tool).min(1),
    tool_choice: z.union([
      z.enum(["auto", "none", "required"]),
      z.strictObject({ type: z.literal("function"), function: z.strictObject({ name }) }),
    ]),
    response_format: z.discriminatedUnion("type", [
      z.strictObject({ type: z.enum(["text", "json_object"]) }),
      z.strictObject({ type: z.literal("json_schema"), json_schema: jsonSchema }),
    ]),
    reasoning_effort: z.enum(["none", "low", "medium", "high", "xhigh"]),
    stream: z.boolean().nullable(),
    stream_options: z.strictObject({ include_usage: z.boolean().optional() }),
    temperature: z.number().min(0).max(2).nullable(),
    top_p: z.number().min(0).max(1),
    max_completion_tokens: z.int().min(1),
    parallel_tool_calls: z.boolean(),
    prompt_cache_key: z.string(),
    service_tier: z.string(),
    store: z.boolean(),
    seed: z.int(),
  })
  .partial()
  .extend({ model: z.string(), messages: z.array(message).min(1) });

export type ChatRequest = z.infer<typeof requestSchema>;

export function parseChatRequest(body: unknown): ChatRequest {
  const request = parseInput(requestSchema, body);
  const { tools, response_format: format } = request;
  if (tools && request.model === "gpt-6-luna" && request.reasoning_effort !== "none") {
    throw new ProtocolError("invalid_value", "Function tools require reasoning_effort none", "reasoning_effort");
  }
  if (format?.type === "json_schema" && format.json_schema.strict)
    validateStrictSchema(format.json_schema.schema, true);
  for (const { function: definitions } of tools ?? [])
    if (definitions.strict) validateStrictSchema(definitions.parameters, true);

  const pendingCallIds = new Set<string>();
  for (const entry of [...request.messages, undefined]) {
    if (entry?.role === "tool" ? !pendingCallIds.delete(entry.tool_call_id) : pendingCallIds.size) {
      throw new ProtocolError("invalid_value", "Each tool call must be followed by its one result", "messages");
    }
    if (entry?.role === "assistant") for (const { id } of entry.tool_calls ?? []) pendingCallIds.add(id);
  }
  return request;
}

export function buildChatPrompt({ messages, tools = [], tool_choice: choice, response_format }: ChatRequest): Prompt {
  const definitions = choice === "none" ? [] : tools.map((entry) => entry.function);
  const forcedTool =
    typeof choice === "object" ? definitions.find(({ name }) => name === choice.function.name) : undefined;
  const items = messages.flatMap(toContextItems);
  return {
    instructions: items.flatMap((item) => (item.role === "system" ? item.text : [])).join("\n"),
    context: items.filter((item) => item.role !== "system"),
    tools: definitions,
    forcedTool: choice === "required" ? definitions[0] : forcedTool,
    schema: response_format?.type === "json_schema" ? response_format.json_schema.schema : undefined,
  };
}

function toContextItems(entry: z.infer<typeof message>): ContextItem[] {
  const text = Array.isArray(entry.content) ? entry.content.map((part) => part.text).join("") : (entry.content ?? "");
  if (entry.role === "tool") return [{ role: "result", text }];
  if (entry.role !== "assistant") return [{ role: entry.role === "user" ? "user" : "system", text }];
  const calls = (entry.tool_calls ?? []).map((call) => ({ role: "call" as const, ...call.function }));
  return text ? [{ role: "assistant", text }, ...calls] : calls;
}

/**
 * Validates `schema` for strict mode: the root must be an object, and every object must require all its properties and
 * forbid additional ones.
 */
function validateStrictSchema(schema: any, isRoot = false): void {
  const isObject = [schema?.type].flat().includes("object");
  const names = Object.keys(schema?.properties ?? {});
  const isClosed = schema?.additionalProperties === false && names.every((key) => schema.required?.includes(key));
  if (isObject ? !isClosed : isRoot || !(schema.type || schema.anyOf || schema.$ref || schema.enum)) {
    throw new ProtocolError(
      "invalid_json_schema",
      `Not valid in strict mode: ${JSON.stringify(schema)}`,
      "response_format",
    );
  }
  const children = [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items];
  for (const child of children) if (child) validateStrictSchema(child);
}
