import { createRoute, z } from "@hono/zod-openapi";
import { requireCallableWorkflow } from "../services/callable-workflow.ts";
import { createNotFoundError } from "../services/errors.ts";
import { deleteNumber, findNumber, listNumbers, type NamedMapping, putNumber } from "../store/numbers.ts";
import { findWorkflowMetadata } from "../store/workflows.ts";
import {
  type ApiContext,
  createRouter,
  defineJsonBody,
  defineJsonResponse,
  errorResponses,
  getPublicOrigin,
} from "./router.ts";
import { numberMappingSchema, type PhoneNumber, phoneNumberSchema } from "./schemas/number.ts";
import { createPageSchema, fetchPage, pageQuerySchema } from "./schemas/page.ts";

const tags = ["Phones"];

/** Strips the spaces, dashes and bidirectional marks that a number copied from a carrier's console contains. */
const params = z.object({
  number: z
    .string()
    .overwrite((input) => input.replaceAll(/\(0\)|[\s().\p{Pd}\p{Cf}]/gu, ""))
    .regex(/^\+[1-9]\d{6,14}$/, "Write the number with + and its country code, such as +14155550123"),
});

export function buildCarrierWebhookUrl(c: ApiContext, carrier: string): string {
  return `${getPublicOrigin(c)}/api/phone/${carrier}/voice`;
}

function toPhoneNumber(c: ApiContext, mapping: NamedMapping): PhoneNumber {
  return { ...mapping, webhookUrl: buildCarrierWebhookUrl(c, mapping.carrier) };
}

export const numberRoutes = createRouter()
  .openapi(
    createRoute({
      method: "get",
      path: "/numbers",
      tags,
      summary: "List phone numbers and the workflows that answer them",
      request: { query: pageQuerySchema },
      responses: { 200: defineJsonResponse(createPageSchema(phoneNumberSchema), "A page"), ...errorResponses },
    }),
    async (c) => {
      const page = await fetchPage(
        c.req.valid("query"),
        (query) => listNumbers(c.env.DB, query),
        ({ number }) => number,
      );
      return c.json({ ...page, items: page.items.map((mapping) => toPhoneNumber(c, mapping)) }, 200);
    },
  )
  .openapi(
    createRoute({
      method: "put",
      path: "/numbers/{number}",
      tags,
      summary: "Assign a number to a workflow",
      request: { params, body: defineJsonBody(numberMappingSchema) },
      responses: { 200: defineJsonResponse(phoneNumberSchema, "The number"), ...errorResponses },
    }),
    async (c) => {
      const mapping = { ...c.req.valid("param"), ...c.req.valid("json") };
      const metadata = await findWorkflowMetadata(c.env.DB, mapping.workflowId);
      if (metadata?.kind === "agent") await requireCallableWorkflow(c.env, mapping.workflowId);
      if (metadata) await putNumber(c.env.DB, mapping);
      const storedMapping = metadata && (await findNumber(c.env.DB, mapping.number));
      if (!storedMapping) throw createNotFoundError("workflow", mapping.workflowId);
      return c.json(toPhoneNumber(c, storedMapping), 200);
    },
  )
  .openapi(
    createRoute({
      method: "delete",
      path: "/numbers/{number}",
      tags,
      summary: "Remove a number's assignment",
      request: { params },
      responses: { 204: { description: "Removed" }, ...errorResponses },
    }),
    async (c) => {
      const { number } = c.req.valid("param");
      if (!(await deleteNumber(c.env.DB, number))) throw createNotFoundError("number", number);
      return c.body(null, 204);
    },
  );
