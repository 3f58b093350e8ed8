import { z } from "zod";
import { jsonObjectSchema } from "../../graph/base-schemas.ts";

/** One edge or global evaluated during routing. */
const checkSchema = z.object({
  kind: z.enum(["equation", "prompt", "global", "else", "error"]),
  edgeId: z.string().optional(),
  globalId: z.string().optional(),
  condition: z.string().optional(),
  /** The equation's operand values by path. */
  values: jsonObjectSchema.optional(),
  result: z.enum(["taken", "false", "held", "cooling", "uninterruptible"]),
});

/** The engine's trace events. Sensitive values are already redacted. */
export const traceSchemas = [
  /** `inputs` are the call's input variables. `model` is whether an LLM is available. */
  z.object({ type: z.literal("started"), inputs: jsonObjectSchema.optional(), model: z.boolean() }),
  /** An event other than a user turn advanced the engine. */
  z.object({ type: z.literal("nudged"), cause: z.enum(["silence", "repeat", "failed"]) }),
  z.object({
    type: z.literal("entered"),
    nodeId: z.string(),
    via: z.enum(["start", "edge", "global", "return"]),
    edgeId: z.string().optional(),
  }),
  z.object({
    type: z.literal("routed"),
    nodeId: z.string(),
    checks: z.array(checkSchema),
    /** The unset required variables that blocked an edge. */
    missing: z.array(z.string()),
    stayed: z.boolean(),
  }),
  /** The changed variables. Null means cleared. */
  z.object({ type: z.literal("variables"), values: jsonObjectSchema }),
  /** The remaining cooldown turns by global id. */
  z.object({ type: z.literal("cooldowns"), turns: z.record(z.string(), z.int()) }),
  z.object({ type: z.literal("notice"), code: z.string(), message: z.string(), nodeId: z.string().optional() }),
] as const;

export type Trace = z.infer<(typeof traceSchemas)[number]>;
export type RoutingCheck = z.infer<typeof checkSchema>;

/** The placeholder for a redacted value or turn. */
export const MASK = "[sensitive]";
