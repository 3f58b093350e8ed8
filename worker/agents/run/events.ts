import { z } from "zod";
import { jsonObjectSchema, jsonSchema } from "../../graph/base-schemas.ts";
import { MODES } from "../document.ts";

export const runStatusSchema = z
  .enum(["pending", "in_progress", "completed", "failed", "blocked", "waiting", "skipped", "stopped"])
  .meta({ id: "RunState" });

export const usageSchema = z
  .object({ inputTokens: z.number(), outputTokens: z.number(), cachedTokens: z.number(), totalTokens: z.number() })
  .meta({ id: "Usage" });

const toolCallSchema = z.object({ id: z.string(), name: z.string(), args: jsonSchema });

/** A node run is one execution of a node. Its id is the node id if scheduled, and `id#number` if called by an agent. */
const nodeRunFields = { nodeRunId: z.string(), nodeId: z.string() };

/** True for agent output addressed to the chat user, as opposed to another node. */
const isAnswer = z.boolean().optional();

export const runEventDataSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("run"),
    status: runStatusSchema,
    error: z.string().optional(),
    /** Set when a chat's run starts. Maps each scheduled agent's id to its handoff target's id. */
    handedTo: z.record(z.string(), z.string()).optional(),
  }),
  /** The run was stopped or failed as a whole, and its node runs are being canceled. */
  z.object({ type: z.literal("halt"), status: z.enum(["stopped", "failed"]), error: z.string().optional() }),
  /** Pauses or resumes the run's timeout clock, which is paused while all node runs wait for approval. */
  z.object({ type: z.literal("clock"), running: z.boolean() }),
  z.object({
    type: z.literal("node"),
    ...nodeRunFields,
    state: runStatusSchema,
    /** Omitted for Start, Switch and Merge nodes, whose output is derived from the graph. */
    output: jsonSchema.optional(),
    error: z.string().optional(),
    case: z.string().optional(),
  }),
  /** An agent started a node run by calling a tool or another agent. */
  z.object({
    type: z.literal("called"),
    ...nodeRunFields,
    parentId: z.string(),
    /** The index in the parent's tool calls. Absent when a run resumes a chat's earlier handoff. */
    call: z.int().optional(),
    mode: z.enum(MODES),
    operation: z.string().optional(),
    args: jsonObjectSchema,
  }),
  /** The user message sent to an agent. */
  z.object({ type: z.literal("prompt"), ...nodeRunFields, text: z.string() }),
  z.object({ type: z.literal("delta"), ...nodeRunFields, text: z.string(), isAnswer }),
  /** A model request is retried. Clients must discard the deltas since the node run's last reply. */
  z.object({ type: z.literal("retry"), ...nodeRunFields, error: z.string(), isAnswer }),
  /** A complete model reply. `text` replaces the preceding deltas. */
  z.object({
    type: z.literal("reply"),
    ...nodeRunFields,
    text: z.string(),
    toolCalls: z.array(toolCallSchema.extend({ call: z.int(), signature: jsonObjectSchema.optional() })),
    /** Reasoning blocks, which some providers require in later requests. */
    reasoning: z.array(z.object({ text: z.string(), signature: jsonObjectSchema.optional() })).optional(),
    usage: usageSchema,
    isAnswer,
  }),
  /** Token usage of memory summarization. */
  z.object({ type: z.literal("usage"), ...nodeRunFields, usage: usageSchema }),
  z.object({ type: z.literal("tool_result"), ...nodeRunFields, call: z.int(), ok: z.boolean(), result: jsonSchema }),
  /** Recorded immediately before a tool request is sent. */
  z.object({ type: z.literal("sending"), ...nodeRunFields }),
  /** A message from another agent, which this node run reads between tool rounds. */
  z.object({
    type: z.literal("message"),
    ...nodeRunFields,
    from: z.string(),
    text: z.string(),
    failed: z.boolean().optional(),
  }),
  z.object({ type: z.literal("messages_read"), ...nodeRunFields }),
  z.object({
    type: z.literal("approval"),
    ...nodeRunFields,
    id: z.string(),
    tool: z.string(),
    args: jsonObjectSchema,
    expiresAt: z.number(),
    /** Set if relayed from a nested run: that run's id and its approval id. */
    source: z.object({ runId: z.string(), id: z.string() }).optional(),
  }),
  z.object({
    type: z.literal("decision"),
    ...nodeRunFields,
    id: z.string(),
    decision: z.enum(["approved", "rejected", "expired"]),
  }),
]);

/** `at` is a Unix timestamp in milliseconds. `sequence` starts at 1 and is the SSE event id. */
export const runEventSchema = z
  .intersection(z.object({ sequence: z.int(), at: z.number() }), runEventDataSchema)
  .meta({ id: "RunEvent" });

export type RunStatus = z.infer<typeof runStatusSchema>;
export type TokenUsage = z.infer<typeof usageSchema>;
export type RunEventData = z.infer<typeof runEventDataSchema>;
export type RunEventDataOf<Type extends RunEventData["type"]> = Extract<RunEventData, { type: Type }>;
export type RunEvent = z.infer<typeof runEventSchema>;

export const ZERO_USAGE: TokenUsage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, totalTokens: 0 };

export function addUsage(left: TokenUsage, right: TokenUsage): TokenUsage {
  return {
    inputTokens: left.inputTokens + right.inputTokens,
    outputTokens: left.outputTokens + right.outputTokens,
    cachedTokens: left.cachedTokens + right.cachedTokens,
    totalTokens: left.totalTokens + right.totalTokens,
  };
}

export function isTerminal(state: RunStatus): boolean {
  return state === "completed" || state === "failed" || state === "stopped" || state === "skipped";
}
