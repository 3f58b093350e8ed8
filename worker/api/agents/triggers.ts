import { createRoute, z } from "@hono/zod-openapi";
import { timingSafeEqual } from "hono/utils/buffer";
import { isJsonObject, type JsonObject } from "../../graph/json.ts";
import { LIMITS } from "../../graph/limits.ts";
import { computeSha256, generateRandomToken } from "../../primitives/crypto.ts";
import { requireAgentWorkflow, startRun } from "../../services/runs.ts";
import { deleteTrigger, findTrigger, saveTrigger, type TriggerRow } from "../../store/agents/triggers.ts";
import { ApiError } from "../errors.ts";
import {
  type ApiContext,
  createRouter,
  defineJsonBody,
  defineJsonResponse,
  errorResponses,
  getPublicOrigin,
  idParams,
} from "../router.ts";

/** Headers that contain a delivery id which is stable across retries. */
const DELIVERY_HEADERS = ["idempotency-key", "webhook-id", "x-github-delivery", "x-shopify-webhook-id"];

const route = { path: "/workflows/{id}/trigger" as const, tags: ["Triggers"] };

const triggerSchema = z
  .object({ url: z.string(), start: z.string().nullable(), createdAt: z.iso.datetime() })
  .meta({ id: "WebhookTrigger" });
const receiptSchema = z.object({ runId: z.string(), duplicate: z.boolean() });

function toTriggerResponse(c: ApiContext, { workflowId, start, createdAt }: TriggerRow): z.infer<typeof triggerSchema> {
  return { url: `${getPublicOrigin(c)}/api/hooks/${workflowId}`, start, createdAt };
}

async function parseWebhookInput(c: ApiContext): Promise<JsonObject> {
  const contentType = c.req.header("content-type") ?? "";
  const text = await c.req.text();
  if (!text) return {};
  if (contentType.includes("x-www-form-urlencoded")) return Object.fromEntries(new URLSearchParams(text));
  if (!contentType.includes("json")) return { text };
  try {
    const body = JSON.parse(text);
    return isJsonObject(body) ? body : { body };
  } catch {
    throw new ApiError(400, "malformed", "The body is not valid JSON.");
  }
}

export const triggerRoutes = createRouter()
  .openapi(
    createRoute({
      ...route,
      method: "put",
      summary: "Enable the webhook trigger, with a new secret",
      request: { params: idParams, body: defineJsonBody(z.strictObject({ start: z.string().optional() })) },
      responses: {
        200: defineJsonResponse(triggerSchema.extend({ secret: z.string() }), "The secret is shown only here"),
        ...errorResponses,
      },
    }),
    async (c) => {
      const { id } = await requireAgentWorkflow(c.env, c.req.valid("param").id);
      const secret = generateRandomToken();
      const start = c.req.valid("json").start ?? null;
      const trigger = {
        workflowId: id,
        secretDigest: computeSha256(secret),
        start,
        createdAt: new Date().toISOString(),
      };
      await saveTrigger(c.env.DB, trigger);
      return c.json({ ...toTriggerResponse(c, trigger), secret }, 200);
    },
  )
  .openapi(
    createRoute({
      ...route,
      method: "get",
      summary: "Get the webhook trigger",
      request: { params: idParams },
      responses: {
        200: defineJsonResponse(
          z.object({ trigger: triggerSchema.nullable() }),
          "The trigger, or null if it is disabled",
        ),
        ...errorResponses,
      },
    }),
    async (c) => {
      const { id } = await requireAgentWorkflow(c.env, c.req.valid("param").id);
      const trigger = await findTrigger(c.env.DB, id);
      return c.json({ trigger: trigger ? toTriggerResponse(c, trigger) : null }, 200);
    },
  )
  .openapi(
    createRoute({
      ...route,
      method: "delete",
      summary: "Disable the webhook trigger",
      request: { params: idParams },
      responses: { 204: { description: "Disabled" }, ...errorResponses },
    }),
    async (c) => {
      await deleteTrigger(c.env.DB, c.req.valid("param").id);
      return c.body(null, 204);
    },
  )
  .openapi(
    createRoute({
      method: "post",
      path: "/hooks/{id}",
      tags: route.tags,
      security: [],
      "x-max-bytes": LIMITS.runInputBytes,
      summary: "Start a run with the body as its input",
      description:
        "Send the trigger's secret as X-Webhook-Secret or as a bearer token. A repeated Idempotency-Key starts nothing.",
      request: { params: idParams },
      responses: {
        200: defineJsonResponse(receiptSchema, "This delivery had already started a run"),
        201: defineJsonResponse(receiptSchema, "The run has started"),
        ...errorResponses,
      },
    }),
    async (c) => {
      const workflowId = c.req.valid("param").id;
      const trigger = await findTrigger(c.env.DB, workflowId);
      const secret = c.req.header("x-webhook-secret") ?? c.req.header("authorization")?.replace(/^Bearer +/i, "") ?? "";
      if (!trigger || !(await timingSafeEqual(trigger.secretDigest, computeSha256(secret)))) {
        throw new ApiError(401, "unauthorized", "Send this workflow's trigger secret in the header X-Webhook-Secret.");
      }
      const deliveryId = DELIVERY_HEADERS.map((name) => c.req.header(name)).find(Boolean);
      const id = deliveryId ? `hook_${computeSha256(`${workflowId} ${deliveryId}`).slice(0, 32)}` : undefined;
      const input = await parseWebhookInput(c);
      const result = await startRun(c.env, {
        id,
        workflowId,
        input,
        start: trigger.start ?? undefined,
        trigger: "webhook",
      });
      const receipt = { runId: result.id, duplicate: !result.isNew };
      return result.isNew ? c.json(receipt, 201) : c.json(receipt, 200);
    },
  );
