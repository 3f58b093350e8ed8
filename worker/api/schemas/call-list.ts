import { z } from "zod";
import { callRecordSchema, channelSchema } from "../../voice/record.ts";
import { numberedPageQuerySchema } from "./page.ts";

export const callSummarySchema = callRecordSchema
  .pick({
    id: true,
    workflowId: true,
    ran: true,
    version: true,
    channel: true,
    from: true,
    to: true,
    outcome: true,
    startedAt: true,
    durationMs: true,
  })
  .extend({
    /** The workflow's name, or null if the workflow was deleted. */
    workflowName: z.string().nullable(),
    turns: z.int(),
    /** The median reply latency. */
    replyMs: z.number().nullable(),
    costUsd: z.number(),
    /** The start of the caller's transcript. */
    preview: z.string(),
  })
  .meta({ id: "CallSummary" });

export const versionFilterSchema = z
  .string()
  .regex(/^([1-9]\d*|draft|behavior)$/, "Use a version's number, draft or behavior");

const timestampSchema = z.union(
  [z.iso.date(), z.iso.datetime({ offset: true })],
  "Expected an ISO 8601 date or timestamp",
);

export const callFilterSchema = z.object({
  search: z.string().max(200).optional(),
  workflowId: z.string().max(200).optional(),
  version: versionFilterSchema.optional(),
  outcome: z.string().max(1000).optional(),
  channel: channelSchema.optional(),
  /** Inclusive bounds of the time range. A date without a time includes the whole UTC day. */
  since: timestampSchema.optional(),
  until: timestampSchema.optional(),
});

export const callQuerySchema = callFilterSchema.extend(numberedPageQuerySchema.shape);

export type CallSummary = z.infer<typeof callSummarySchema>;
export type CallFilter = z.infer<typeof callFilterSchema>;
