import { z } from "zod";
import { jsonObjectSchema, jsonSchema } from "../../graph/base-schemas.ts";
import { MODES } from "../document.ts";
import { runStatusSchema, usageSchema } from "./events.ts";

export const triggerSchema = z.enum(["api", "chat", "webhook", "tool", "after-call"]);

/** True if values were omitted because the response reached 8 MB. The node run's route returns them. */
const omitted = z.boolean().optional();

const approvalSchema = z
  .object({
    id: z.string(),
    nodeId: z.string(),
    nodeRunId: z.string(),
    tool: z.string(),
    args: jsonObjectSchema,
    expiresAt: z.iso.datetime(),
  })
  .meta({ id: "Approval" });

export const runSummarySchema = z
  .object({
    id: z.string(),
    workflowId: z.string(),
    /** The workflow version that ran, or null for the draft. */
    version: z.int().nullable(),
    trigger: triggerSchema,
    chatId: z.string().nullable(),
    status: runStatusSchema,
    error: z.string().nullable(),
    startedAt: z.iso.datetime(),
    /** The run's duration in milliseconds, or null until it has ended. */
    durationMs: z.number().nullable(),
    usage: usageSchema,
  })
  .meta({ id: "RunSummary" });

export const runSchema = runSummarySchema
  .extend({
    output: jsonSchema,
    nodes: z.record(
      z.string(),
      z.object({ state: runStatusSchema, output: jsonSchema.optional(), error: z.string().optional(), omitted }),
    ),
    /** The pending approvals. */
    approvals: z.array(approvalSchema),
  })
  .meta({ id: "Run" });

/** One execution of a node. The execution tree is a list in start order, linked by `parentId`. */
export const nodeRunSchema = z
  .object({
    id: z.string(),
    nodeId: z.string(),
    type: z.string(),
    /** The id of the calling agent's node run, or null for a scheduled node run. */
    parentId: z.string().nullable(),
    mode: z.enum(MODES).nullable(),
    state: runStatusSchema,
    input: jsonSchema,
    output: jsonSchema,
    error: z.string().nullable(),
    omitted,
    /** The case that a Switch selected. */
    case: z.string().nullable(),
    startedAt: z.iso.datetime(),
    durationMs: z.number().nullable(),
    usage: usageSchema,
  })
  .meta({ id: "NodeRun" });

export type Trigger = z.infer<typeof triggerSchema>;
export type Approval = z.infer<typeof approvalSchema>;
export type RunSummary = z.infer<typeof runSummarySchema>;
export type RunRecord = z.infer<typeof runSchema>;
export type NodeRunRecord = z.infer<typeof nodeRunSchema>;
