import { createRoute, z } from "@hono/zod-openapi";
import type { Env } from "../env.ts";
import { encryptValue } from "../outbound/secrets.ts";
import { attemptDelivery, getEndpointUrlError } from "../outbound/webhooks/delivery.ts";
import { generateSigningSecret } from "../outbound/webhooks/signature.ts";
import { createNotFoundError } from "../services/errors.ts";
import { findDelivery, listDeliveries } from "../store/deliveries.ts";
import { EVENT_TYPES } from "../store/webhook-events.ts";
import { deleteWebhook, findWebhook, insertWebhook, listWebhooks, updateWebhook } from "../store/webhooks.ts";
import { ApiError } from "./errors.ts";
import { createRouter, defineJsonBody, defineJsonResponse, errorResponses, idParams } from "./router.ts";
import { createPageSchema, fetchPage, numberedPageQuerySchema } from "./schemas/page.ts";
import { createdWebhookSchema, deliverySchema, webhookFieldsSchema, webhookSchema } from "./schemas/webhook.ts";

const tags = ["Webhooks"];
const MAX_WEBHOOKS = 20;

function assertAllowedUrl(env: Env, url: string | undefined): void {
  const blockedReason = url !== undefined && getEndpointUrlError(env, url);
  if (blockedReason) throw new ApiError(400, "malformed", `url: ${blockedReason}`);
}

export const webhookRoutes = createRouter()
  .openapi(
    createRoute({
      method: "get",
      path: "/webhooks",
      tags,
      summary: "List the endpoints that receive call and run events",
      responses: { 200: defineJsonResponse(createPageSchema(webhookSchema), "Every endpoint"), ...errorResponses },
    }),
    async (c) => c.json({ items: await listWebhooks(c.env.DB), cursor: null }, 200),
  )
  .openapi(
    createRoute({
      method: "post",
      path: "/webhooks",
      tags,
      summary: "Add an endpoint",
      request: { body: defineJsonBody(webhookFieldsSchema.partial({ events: true, enabled: true })) },
      responses: {
        201: defineJsonResponse(createdWebhookSchema, "The endpoint and, this once, its secret"),
        ...errorResponses,
      },
    }),
    async (c) => {
      const { url, events = [...EVENT_TYPES], enabled = true } = c.req.valid("json");
      assertAllowedUrl(c.env, url);
      if (!c.env.CALLSHEET_SECRET_KEY) {
        throw new ApiError(409, "no-secret-key", "Set CALLSHEET_SECRET_KEY first. It encrypts the signing secret.");
      }
      if ((await listWebhooks(c.env.DB)).length >= MAX_WEBHOOKS) {
        throw new ApiError(
          409,
          "too-many",
          `The maximum of ${MAX_WEBHOOKS} webhook endpoints is reached. Delete an endpoint first.`,
        );
      }
      const webhook = { id: crypto.randomUUID(), url, events, enabled, createdAt: new Date().toISOString() };
      const secret = generateSigningSecret();
      await insertWebhook(c.env.DB, { ...webhook, sealedSecret: await encryptValue(c.env, secret, webhook.id) });
      return c.json({ ...webhook, secret }, 201);
    },
  )
  .openapi(
    createRoute({
      method: "patch",
      path: "/webhooks/{id}",
      tags,
      summary: "Update or disable an endpoint",
      request: { params: idParams, body: defineJsonBody(webhookFieldsSchema.partial()) },
      responses: { 200: defineJsonResponse(webhookSchema, "The endpoint"), ...errorResponses },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      const changes = c.req.valid("json");
      assertAllowedUrl(c.env, changes.url);
      const webhook = await updateWebhook(c.env.DB, id, changes);
      if (!webhook) throw createNotFoundError("webhook", id);
      return c.json(webhook, 200);
    },
  )
  .openapi(
    createRoute({
      method: "delete",
      path: "/webhooks/{id}",
      tags,
      summary: "Delete an endpoint",
      request: { params: idParams },
      responses: { 204: { description: "Deleted" }, ...errorResponses },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      if (!(await deleteWebhook(c.env.DB, id))) throw createNotFoundError("webhook", id);
      return c.body(null, 204);
    },
  );

const deliveryPageSchema = createPageSchema(deliverySchema);

export const deliveryRoutes = createRouter()
  .openapi(
    createRoute({
      method: "get",
      path: "/webhooks/{id}/deliveries",
      tags,
      summary: "List an endpoint's deliveries of the last 30 days, newest first",
      request: { params: idParams, query: numberedPageQuerySchema },
      responses: { 200: defineJsonResponse(deliveryPageSchema, "A page"), ...errorResponses },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      if (!(await findWebhook(c.env.DB, id))) throw createNotFoundError("webhook", id);
      const page = await fetchPage(
        c.req.valid("query"),
        (query) => listDeliveries(c.env.DB, id, query),
        (delivery) => delivery.id,
      );
      return c.json(deliveryPageSchema.parse(page), 200);
    },
  )
  .openapi(
    createRoute({
      method: "post",
      path: "/webhooks/{id}/deliveries/{deliveryId}/resend",
      tags,
      summary: "Send a delivery again now, with the same id and body",
      request: { params: idParams.extend({ deliveryId: z.coerce.number().int() }) },
      responses: { 200: defineJsonResponse(deliverySchema, "The delivery after this attempt"), ...errorResponses },
    }),
    async (c) => {
      const { id, deliveryId } = c.req.valid("param");
      const delivery = await findDelivery(c.env.DB, deliveryId);
      if (delivery?.webhookId !== id) throw createNotFoundError("delivery", deliveryId);
      return c.json(deliverySchema.parse(await attemptDelivery(c.env, delivery)), 200);
    },
  );
