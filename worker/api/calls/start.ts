import { createRoute, z } from "@hono/zod-openapi";
import { jsonObjectSchema } from "../../graph/base-schemas.ts";
import { requireCallableWorkflow } from "../../services/callable-workflow.ts";
import { startOutboundCall, startTextCall, startWebCall } from "../../services/calls.ts";
import { buildSocketUrl } from "../../voice/carriers/carrier.ts";
import { turnSchema } from "../../voice/record.ts";
import { acquirePublicLease } from "../public-access.ts";
import {
  createRouter,
  defineJsonBody,
  defineJsonResponse,
  errorResponses,
  getPublicOrigin,
  idParams,
} from "../router.ts";

const variables = jsonObjectSchema.optional();
const draft = z.boolean().optional();
const webCallSchema = z.object({ callId: z.string(), socketUrl: z.string() }).meta({ id: "WebCall" });

const outboundCallFields = {
  to: z.string(),
  from: z.string().describe("One of your phone numbers, which decides the carrier"),
  machine: z
    .strictObject({ message: z.string().max(4_000).optional() })
    .optional()
    .describe("Detects answering machines, and leaves this message, a template, or with none hangs up"),
  idempotencyKey: z.string().min(1).max(255).optional().describe("Or the Idempotency-Key header"),
};

const startRoute = createRoute({
  method: "post",
  path: "/workflows/{id}/calls",
  tags: ["Calls"],
  summary: "Start a text call, a web call or an outbound phone call",
  request: {
    params: idParams,
    body: defineJsonBody(
      z.discriminatedUnion("channel", [
        z.strictObject({
          channel: z.enum(["text", "web"]),
          variables,
          draft,
          now: z.iso.datetime({ offset: true }).optional(),
        }),
        z.strictObject({ channel: z.literal("phone"), variables, draft, ...outboundCallFields }),
      ]),
    ),
  },
  responses: {
    201: defineJsonResponse(
      z.union([turnSchema, webCallSchema, z.object({ callId: z.string() })]),
      "The greeting turn, the socket URL, or the outbound call's id",
    ),
    ...errorResponses,
  },
});

const publicCallRoute = createRoute({
  method: "post",
  path: "/public/workflows/{id}/calls",
  tags: ["Public"],
  summary: "Start an anonymous user's call from the widget",
  security: [],
  request: { params: idParams, body: defineJsonBody(z.strictObject({ variables })) },
  responses: { 201: defineJsonResponse(webCallSchema, "The socket URL"), ...errorResponses },
});

function toWebCall(
  origin: string,
  { callId, token }: { callId: string; token: string },
): z.infer<typeof webCallSchema> {
  return { callId, socketUrl: `${buildSocketUrl(origin, callId)}?token=${token}` };
}

export const callStartRoutes = createRouter()
  .openapi(startRoute, async (c) => {
    const request = c.req.valid("json");
    const published = await requireCallableWorkflow(c.env, c.req.valid("param").id);
    if (request.channel === "phone") {
      const idempotencyKey = request.idempotencyKey ?? c.req.header("idempotency-key");
      const origin = getPublicOrigin(c);
      return c.json(await startOutboundCall(c.env, published, { ...request, idempotencyKey, origin }), 201);
    }
    const options = { ...request, now: request.now === undefined ? undefined : Date.parse(request.now) };
    if (request.channel === "text") return c.json(await startTextCall(c.env, published, options), 201);
    return c.json(toWebCall(new URL(c.req.url).origin, await startWebCall(c.env, published, options)), 201);
  })
  .openapi(publicCallRoute, async (c) => {
    const published = await requireCallableWorkflow(c.env, c.req.valid("param").id);
    const { leaseId } = await acquirePublicLease(c, published.workflow);
    const call = await startWebCall(c.env, published, { ...c.req.valid("json"), leaseId });
    return c.json(toWebCall(getPublicOrigin(c), call), 201);
  });
