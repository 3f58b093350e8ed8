import { z } from "zod";
import {
  createEdgeListSchema,
  createNodeListSchema,
  edgeFields,
  jsonObjectSchema,
  nodeFields,
} from "../graph/base-schemas.ts";
import { formatSchema } from "../graph/format.ts";
import { toolSchema } from "../graph/tool.ts";

export const MODES = ["sync", "async_inject", "async_bidir", "fire_forget", "handoff"] as const;

export const AGENT_DEFAULTS = {
  timeoutSeconds: 900,
  maxIterations: 50,
  chatApprovalSeconds: 300,
  approvalSeconds: 7 * 24 * 60 * 60,
  replyToolName: "reply_to_parent",
  memoryLimit: { type: "tokens", max: 100_000 },
} as const;

/** The maximum value of a `timeoutSeconds` field: one year. */
export const MAX_TIMEOUT_SECONDS = 365 * 24 * 60 * 60;

const text = z.string().optional();
const flag = z.boolean().optional();
const seconds = z.number().positive().max(MAX_TIMEOUT_SECONDS).optional();

const memorySchema = z.strictObject({
  id: text,
  limit: z.strictObject({ type: z.enum(["tokens", "messages"]), max: z.int().min(0) }).optional(),
  trim: z.enum(["drop_oldest", "drop_middle"]).optional(),
  summarize: flag,
  /** `text` (as in transcripts) and `content` (as in provider APIs) are aliases. */
  messages: z.array(z.strictObject({ role: z.enum(["system", "user", "assistant"]), content: text, text })).optional(),
});

const voiceSchema = z.strictObject({ provider: text, model: text, voice: text, firstMessage: text });

const executableNodeFields = { ...nodeFields, mappings: jsonObjectSchema.optional() };

const nodeSchema = z
  .discriminatedUnion("type", [
    z.strictObject({ ...executableNodeFields, type: z.literal("start"), inputs: jsonObjectSchema.optional() }),
    z.strictObject({
      ...executableNodeFields,
      type: z.literal("agent"),
      model: text,
      system: text,
      message: text,
      output: jsonObjectSchema.optional(),
      toolChoice: text,
      maxIterations: z.int().min(1).max(AGENT_DEFAULTS.maxIterations).optional(),
      onToolError: z.enum(["continue", "fail"]).optional(),
      thinkingTokens: z.int().min(0).optional(),
      cache: flag,
      temperature: z.number().min(0).max(2).optional(),
      stream: flag,
      memory: memorySchema.optional(),
      voice: z.union([z.boolean(), voiceSchema]).optional(),
    }),
    z.strictObject({
      ...executableNodeFields,
      type: z.literal("tool"),
      tool: text,
      operation: text,
      args: jsonObjectSchema.optional(),
      approval: z.union([z.boolean(), z.strictObject({ timeoutSeconds: seconds })]).optional(),
    }),
    z.strictObject({
      ...executableNodeFields,
      type: z.literal("switch"),
      cases: z.array(z.strictObject({ id: z.string().min(1), label: text, condition: text })).optional(),
    }),
    z.strictObject({
      ...executableNodeFields,
      type: z.literal("merge"),
      strategy: z.enum(["auto", "collect", "first"]).optional(),
    }),
    z.strictObject({ ...nodeFields, type: z.literal("note"), text }),
  ])
  .meta({ id: "AgentNode" });

const edgeSchema = z
  .strictObject({
    ...edgeFields,
    type: z.enum(["parallel", "conditional", "tool", "error"]),
    case: text,
    mode: z.enum(MODES).optional(),
    toolName: text,
    toolDescription: text,
    replyToolName: text,
    replyToolDescription: text,
  })
  .meta({ id: "AgentEdge" });

/**
 * Schema of an agent workflow document. Rejects unknown fields, so a misspelled field is never silently dropped.
 * Parsing does not insert defaults.
 */
export const agentDocumentSchema = z
  .strictObject({
    format: formatSchema,
    kind: z.literal("agent"),
    settings: z.strictObject({ timeoutSeconds: seconds }).optional(),
    tools: z.array(toolSchema).optional(),
    nodes: createNodeListSchema(nodeSchema),
    edges: createEdgeListSchema(edgeSchema).optional(),
  })
  .meta({ id: "AgentDocument" });

export type AgentDocument = z.infer<typeof agentDocumentSchema>;
export type AgentNode = z.infer<typeof nodeSchema>;
export type AgentEdge = z.infer<typeof edgeSchema>;
export type AgentNodeOf<Type extends AgentNode["type"]> = Extract<AgentNode, { type: Type }>;
export type MemorySettings = z.infer<typeof memorySchema>;
export type AgentVoice = z.infer<typeof voiceSchema>;
export type Mode = (typeof MODES)[number];
