import { z } from "zod";
import { issueSchema } from "../../graph/issue.ts";
import { behaviorSchema } from "../../voice/behavior.ts";
import { speechSettingsSchema } from "../../voice/speech/settings.ts";
import { documentSchema } from "./workflow.ts";

export const importResultSchema = z
  .object({
    source: z.enum(["retell", "vapi", "bland", "pipecat", "dograh", "callsheet"]),
    name: z.string().optional(),
    draft: documentSchema,
    behavior: behaviorSchema.optional(),
    speech: speechSettingsSchema.optional(),
    /** One warning for each repair and each unsupported feature. */
    warnings: z.array(issueSchema),
  })
  .meta({ id: "Imported" });

export type ImportResult = z.infer<typeof importResultSchema>;
