import { z } from "zod";

const countsSchema = z.record(z.string(), z.int());

const metricsSchema = z.object({
  calls: z.int(),
  outcomes: countsSchema,
  averageDurationMs: z.number().nullable(),
  replyP50Ms: z.number().nullable(),
  replyP95Ms: z.number().nullable(),
  turns: z.int(),
  /** The fraction of turns, from 0 to 1, that the Director decided without a model. */
  noModelShare: z.number().nullable(),
  costUsd: z.number(),
});

export const analyticsSchema = metricsSchema
  .extend({
    since: z.iso.date(),
    until: z.iso.date(),
    channels: countsSchema,
    /** Models with no known price, which are excluded from the cost. */
    unpricedModels: z.array(z.string()),
    /**
     * Traversal counts by edge id. `edges`, `visits`, `hangUps` and `askedAgain` are empty unless the query selects one
     * workflow.
     */
    edges: countsSchema,
    /** Counts by node id: entries, caller disconnects and reprompts. */
    visits: countsSchema,
    hangUps: countsSchema,
    askedAgain: countsSchema,
    /** Daily metrics in ascending date order. Days without calls are omitted. */
    days: z.array(metricsSchema.extend({ day: z.iso.date() })),
    /** Metrics by `version`: a version number, `draft` or `behavior`. Empty unless the query selects one workflow. */
    versions: z.array(metricsSchema.extend({ version: z.string() })),
  })
  .meta({ id: "Analytics" });

export type CallMetrics = z.infer<typeof metricsSchema>;
export type Analytics = z.infer<typeof analyticsSchema>;
