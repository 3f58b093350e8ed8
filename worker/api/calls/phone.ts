import { createRoute, z } from "@hono/zod-openapi";
import { answerInboundCall, deriveCallId } from "../../services/calls.ts";
import { getCallStub } from "../../voice/call/call-stub.ts";
import { buildCallUrls, type CallInstruction, type CarrierWebhook } from "../../voice/carriers/carrier.ts";
import { CARRIERS, type CarrierName } from "../../voice/carriers/carriers.ts";
import { ApiError } from "../errors.ts";
import { type ApiContext, createRouter, errorResponses, getPublicOrigin } from "../router.ts";

const carrierParams = z.object({ carrier: z.enum(Object.keys(CARRIERS) as CarrierName[]) });
const callParams = carrierParams.extend({ id: z.string() });
const webhookRoute = {
  method: "post" as const,
  tags: ["Phones"],
  description: "A carrier's webhook, which must carry its signature.",
  security: [],
  responses: { 200: { description: "The carrier's next instruction, as XML" }, ...errorResponses },
};

async function requireSignedWebhook(c: ApiContext, carrierName: CarrierName): Promise<CarrierWebhook> {
  const carrier = CARRIERS[carrierName];
  const missingEnvVar = carrier.findMissingEnvVar(c.env, "answer");
  if (missingEnvVar)
    throw new ApiError(
      403,
      "not-configured",
      `Calls from carrier "${carrierName}" require the environment variable ${missingEnvVar}.`,
    );
  const { pathname, search } = new URL(c.req.url);
  const url = `${getPublicOrigin(c)}${pathname}${search}`;
  const webhook = await carrier.parseWebhook(c.env, url, c.req.raw);
  if (webhook) return webhook;
  const hint = "If the carrier calls another address, as through a tunnel, set CALLSHEET_PUBLIC_URL.";
  throw new ApiError(403, "bad-signature", `The signature does not match a request to ${url}. ${hint}`);
}

function createInstructionResponse(
  c: ApiContext,
  carrierName: CarrierName,
  id: string,
  instruction: CallInstruction,
): Response {
  const markup = CARRIERS[carrierName].renderInstruction(
    instruction,
    buildCallUrls(getPublicOrigin(c), carrierName, id),
  );
  return c.body(markup, 200, { "content-type": "text/xml; charset=utf-8" });
}

export const phoneRoutes = createRouter()
  .openapi(
    createRoute({
      ...webhookRoute,
      path: "/phone/{carrier}/voice",
      summary: "Answer a call",
      request: { params: carrierParams },
    }),
    async (c) => {
      const carrierName = c.req.valid("param").carrier;
      const webhook = await requireSignedWebhook(c, carrierName);
      // The id is derived from the carrier's call id, so a duplicate webhook starts only one call.
      const id = deriveCallId(carrierName, webhook.callId);
      if (!webhook.finished) {
        const instruction = await answerInboundCall(c.env, id, webhook, {
          name: carrierName,
          origin: getPublicOrigin(c),
        });
        return createInstructionResponse(c, carrierName, id, instruction);
      }
      await getCallStub(c.env, id).status(webhook);
      return createInstructionResponse(c, carrierName, id, { type: "hang-up" });
    },
  )
  .openapi(
    createRoute({
      ...webhookRoute,
      path: "/phone/{carrier}/calls/{id}",
      summary: "Continue a call after it is answered, or after a stream or a transfer ends",
      request: { params: callParams, query: z.object({ leg: z.coerce.number().optional() }) },
    }),
    async (c) => {
      const { carrier: carrierName, id } = c.req.valid("param");
      const webhook = await requireSignedWebhook(c, carrierName);
      return createInstructionResponse(
        c,
        carrierName,
        id,
        await getCallStub(c.env, id).next(webhook, c.req.valid("query").leg),
      );
    },
  )
  .openapi(
    createRoute({
      ...webhookRoute,
      path: "/phone/{carrier}/calls/{id}/{step}",
      summary: "Play a warm transfer's briefing, receive its response, or record a call's status",
      request: { params: callParams.extend({ step: z.enum(["briefing", "verdict", "status"]) }) },
    }),
    async (c) => {
      const { carrier: carrierName, id, step } = c.req.valid("param");
      const webhook = await requireSignedWebhook(c, carrierName);
      const call = getCallStub(c.env, id);
      if (step === "briefing") return createInstructionResponse(c, carrierName, id, await call.briefing());
      if (step === "verdict") return createInstructionResponse(c, carrierName, id, await call.verdict(webhook));
      await call.status(webhook);
      return c.body(null, 200);
    },
  );
