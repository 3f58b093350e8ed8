import { z } from "zod";
import { issueSchema } from "../../graph/issue.ts";

export const errorBodySchema = z
  .object({ error: z.object({ code: z.string(), message: z.string(), issues: z.array(issueSchema).optional() }) })
  .meta({ id: "Error" });

export type ErrorBody = z.infer<typeof errorBodySchema>;
