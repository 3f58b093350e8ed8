import { z } from "zod";
import { jsonObjectSchema, jsonSchema } from "./base-schemas.ts";
import type { Json, JsonObject } from "./json.ts";

const authSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("bearer"), token: z.string() }),
  z.strictObject({ type: z.literal("basic"), username: z.string(), password: z.string() }),
  z.strictObject({ type: z.literal("header"), name: z.string(), value: z.string() }),
]);

const entriesSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));
const timeoutSchema = z.int().min(1).max(900_000).optional();

export const requestSchema = z
  .strictObject({
    method: z
      .string()
      .regex(/^(GET|HEAD|POST|PUT|PATCH|DELETE)$/i, "Use GET, HEAD, POST, PUT, PATCH or DELETE")
      .optional(),
    url: z.string().optional(),
    query: entriesSchema.optional(),
    headers: entriesSchema.optional(),
    auth: authSchema.optional(),
    body: jsonSchema.optional(),
    timeoutMs: timeoutSchema,
  })
  .meta({ id: "Request" });

/** Maps each variable name to a path in the response, such as `slots[0].time`. */
export const responseMapSchema = z.record(z.string(), z.string());

const toolFields = { name: z.string().min(1), description: z.string().optional(), map: responseMapSchema.optional() };

export const toolSchema = z
  .discriminatedUnion("type", [
    z.strictObject({
      ...toolFields,
      type: z.literal("http"),
      parameters: jsonObjectSchema.optional(),
      request: requestSchema.optional(),
    }),
    z.strictObject({
      ...toolFields,
      type: z.literal("mcp"),
      url: z.string().optional(),
      headers: entriesSchema.optional(),
      allow: z.array(z.string()).optional(),
      timeoutMs: timeoutSchema,
    }),
    z.strictObject({
      ...toolFields,
      type: z.literal("workflow"),
      workflowId: z.string().optional(),
      parameters: jsonObjectSchema.optional(),
      timeoutMs: timeoutSchema,
    }),
  ])
  .meta({ id: "Tool" });

export type RequestTemplate = z.infer<typeof requestSchema>;
export type Tool = z.infer<typeof toolSchema>;

/** A serializable tool call. A free-form request is an `http` tool with no `parameters`. */
export interface ToolInvocation {
  tool: Tool;
  /** The name of the tool on the MCP server. */
  operation?: string;
  args: JsonObject;
  /** Variables available to the tool's templates, in addition to `args` and `secrets`. */
  scope: JsonObject;
  /** The idempotency key, constant across retries of this invocation. */
  idempotencyKey: string;
  /** The workflow nesting depth of this invocation. */
  depth?: number;
  /** The invoking run. Undefined when a voice call invokes the tool. */
  parent?: ParentRun;
}

/** The run that awaits the result of a workflow tool. */
export interface ParentRun {
  runId: string;
  nodeRunId: string;
  /** The chats in which this run or one of its ancestors has the active turn. */
  chats: string[];
}

/**
 * A failed tool call. `reason` is a code for equations, such as `timeout`. `message` is a description for users and
 * models.
 */
export interface ToolFailure {
  ok: false;
  reason: string;
  message: string;
  status?: number;
}

export type ToolResult = { ok: true; value: Json; status?: number } | ToolFailure;

/** A tool definition for a model request. An MCP tool expands to one definition per operation. */
export interface ToolDefinition {
  /** The tool name, valid for every provider and unique within one model request. */
  name: string;
  description: string;
  parameters: JsonObject;
  tool: Tool;
  operation?: string;
}
