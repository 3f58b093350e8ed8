import { z } from "zod";

export const errorSchema = z
  .object({
    id: z.string(),
    workflowId: z.string(),
    runId: z.string(),
    nodeId: z.string().nullable(),
    nodeRunId: z.string().nullable(),
    message: z.string(),
    at: z.iso.datetime(),
  })
  .meta({ id: "RunError" });

export const runMetricsSchema = z.object({
  runs: z.int(),
  completed: z.int(),
  failed: z.int(),
  stopped: z.int(),
  /**
   * `completed / (completed + failed)`, or null if both are 0. Stopped runs are excluded, because a user stopped them.
   */
  successRate: z.number().nullable(),
  averageMs: z.number().nullable(),
  longestMs: z.number(),
  tokens: z.int(),
});

export const statsSchema = runMetricsSchema
  .extend({ days: z.array(runMetricsSchema.extend({ day: z.iso.date() })) })
  .meta({ id: "RunStats" });

export type RunError = z.infer<typeof errorSchema>;
export type RunStats = z.infer<typeof statsSchema>;
