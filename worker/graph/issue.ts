import { z } from "zod";

export const issueSchema = z
  .object({
    code: z.string(),
    severity: z.enum(["error", "warning"]),
    message: z.string(),
    nodeId: z.string().optional(),
    edgeId: z.string().optional(),
  })
  .meta({ id: "Issue" });

export type Issue = z.infer<typeof issueSchema>;
