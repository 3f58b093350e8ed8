import { z } from "zod";
import { SPEECH_PROVIDERS } from "../../voice/speech/settings.ts";

const integrationSchema = z.object({
  id: z.string(),
  name: z.string(),
  configured: z.boolean(),
  /** The names of the required environment variables that are not set. */
  missing: z.array(z.string()),
});

export const preferencesSchema = z.strictObject({
  /** Call retention period in days. Null retains calls indefinitely. */
  retentionDays: z.int().min(1).max(3650).nullable(),
});

export const deploymentSettingsSchema = z
  .object({
    ...preferencesSchema.shape,
    local: z.boolean(),
    publicUrl: z.string(),
    widgetUrl: z.string(),
    /** Whether CALLSHEET_SECRET_KEY is set. Secrets and webhooks need it. */
    canEncrypt: z.boolean(),
    providers: z.array(integrationSchema),
    /** The speech provider of a workflow that sets none. Null if its environment variable is missing. */
    defaultSpeech: z.enum(SPEECH_PROVIDERS).nullable(),
    carriers: z.array(integrationSchema.extend({ webhookUrl: z.string() })),
  })
  .meta({ id: "Settings" });

export type Integration = z.infer<typeof integrationSchema>;
export type DeploymentSettings = z.infer<typeof deploymentSettingsSchema>;
