import { z } from "zod";

export const numberMappingSchema = z.strictObject({
  workflowId: z.string(),
  carrier: z.enum(["twilio", "telnyx"]).default("twilio"),
  label: z.string().trim().max(200).default(""),
});

export const phoneNumberSchema = z
  .object({
    number: z.string(),
    workflowId: z.string(),
    workflowName: z.string(),
    carrier: z.enum(["twilio", "telnyx"]),
    label: z.string(),
    /** The URL to configure at the carrier as the number's voice webhook. */
    webhookUrl: z.string(),
  })
  .meta({ id: "PhoneNumber" });

export type PhoneNumber = z.infer<typeof phoneNumberSchema>;
