import { createRoute, z } from "@hono/zod-openapi";
import { agentDocumentSchema } from "../agents/document.ts";
import { buildAgentTemplates } from "../agents/templates/catalog.ts";
import { issueSchema } from "../graph/issue.ts";
import { findMissingModelEnvVar } from "../outbound/models/providers.ts";
import { normalizeDocument, validateDocument } from "../services/documents.ts";
import { selectReplyModel } from "../voice/call/session/model-selection.ts";
import { voiceDocumentSchema } from "../voice/document.ts";
import { buildVoiceTemplates } from "../voice/templates/catalog.ts";
import { createRouter, defineJsonBody, defineJsonResponse, errorResponses, getPublicOrigin } from "./router.ts";
import { createPageSchema } from "./schemas/page.ts";
import { documentSchema, kindSchema, templateSchema } from "./schemas/workflow.ts";

const tags = ["Documents"];
const SCHEMAS = { voice: voiceDocumentSchema, agent: agentDocumentSchema };

export const documentRoutes = createRouter()
  .openapi(
    createRoute({
      method: "post",
      path: "/validate",
      tags,
      summary: "List a document's errors and warnings",
      request: { body: defineJsonBody(documentSchema) },
      responses: {
        200: defineJsonResponse(z.object({ issues: z.array(issueSchema) }), "The issues"),
        ...errorResponses,
      },
    }),
    (c) => {
      const document = normalizeDocument(c.req.valid("json"));
      const hasModel =
        document.kind === "voice" && !findMissingModelEnvVar(c.env, selectReplyModel({ speech: {}, document }, c.env));
      return c.json({ issues: validateDocument(document, { hasModel }) }, 200);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/templates",
      tags,
      summary: "List the starter templates",
      request: { query: z.object({ kind: kindSchema.optional() }) },
      responses: { 200: defineJsonResponse(createPageSchema(templateSchema), "The templates"), ...errorResponses },
    }),
    (c) => {
      const { kind } = c.req.valid("query");
      const origin = c.env.CALLSHEET_LOCAL ? new URL(c.req.url).origin : getPublicOrigin(c);
      const items = [...buildVoiceTemplates(origin), ...buildAgentTemplates(origin)]
        .map((template) => ({ ...template, kind: template.document.kind }))
        .filter((template) => !kind || template.kind === kind);
      return c.json({ items, cursor: null }, 200);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/schemas/{kind}",
      tags,
      summary: "Get the JSON Schema of a kind of document",
      request: { params: z.object({ kind: kindSchema }) },
      responses: { 200: defineJsonResponse(z.looseObject({}), "JSON Schema 2020-12"), ...errorResponses },
    }),
    (c) => c.json(z.toJSONSchema(SCHEMAS[c.req.valid("param").kind], { io: "input" }) as Record<string, unknown>, 200),
  );
