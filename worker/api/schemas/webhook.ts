import { z } from "zod";
import { EVENT_TYPES } from "../../store/webhook-events.ts";

const eventTypeSchema = z.enum(EVENT_TYPES);

export const webhookFieldsSchema = z.strictObject({
  url: z.string().trim().max(2000),
  events: z.array(eventTypeSchema).min(1, "Choose at least one event").max(EVENT_TYPES.length),
  enabled: z.boolean(),
});

export const webhookSchema = z
  .object({ id: z.string(), ...webhookFieldsSchema.shape, createdAt: z.iso.datetime() })
  .meta({ id: "Webhook" });

/** The response to webhook creation, and the only one that contains the signing secret. */
export const createdWebhookSchema = webhookSchema.extend({ secret: z.string() });

export const deliverySchema = z
  .object({
    id: z.int(),
    eventId: z.string(),
    type: eventTypeSchema,
    status: z.enum(["pending", "delivered", "failed"]),
    attempts: z.int(),
    /** The HTTP status of the last attempt. */
    responseStatus: z.int().nullable(),
    error: z.string().nullable(),
    createdAt: z.iso.datetime(),
    nextAttemptAt: z.iso.datetime().nullable(),
  })
  .meta({ id: "Delivery" });

export type Webhook = z.infer<typeof webhookSchema>;
export type CreatedWebhook = z.infer<typeof createdWebhookSchema>;
export type Delivery = z.infer<typeof deliverySchema>;
