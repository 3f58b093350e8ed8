import { z } from "zod";
import { versionFilterSchema } from "./call-list.ts";

export const analyticsQuerySchema = z.object({
  workflowId: z.string().optional(),
  version: versionFilterSchema.optional(),
  /** Inclusive UTC dates. Defaults to the last 30 days. */
  since: z.iso.date().optional(),
  until: z.iso.date().optional(),
});
