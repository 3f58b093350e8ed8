import { createRoute, z } from "@hono/zod-openapi";
import { createNotFoundError } from "../services/errors.ts";
import { publishWorkflow } from "../services/workflows.ts";
import { findVersion, listVersions } from "../store/versions.ts";
import { rollBackWorkflow } from "../store/workflow-writes.ts";
import { findWorkflowMetadata } from "../store/workflows.ts";
import { createRouter, defineJsonBody, defineJsonResponse, errorResponses, idParams } from "./router.ts";
import { createPageSchema, fetchPage, numberedPageQuerySchema } from "./schemas/page.ts";
import {
  versionSchema,
  versionSummarySchema,
  type Workflow,
  type WorkflowDocument,
  workflowSchema,
} from "./schemas/workflow.ts";

const tags = ["Versions"];
const workflowResponses = { 200: defineJsonResponse(workflowSchema, "The workflow"), ...errorResponses };

export const versionRoutes = createRouter()
  .openapi(
    createRoute({
      method: "post",
      path: "/workflows/{id}/publish",
      tags,
      summary: "Validate the draft, publish it as the next version and enable the workflow",
      request: {
        params: idParams,
        body: { ...defineJsonBody(z.strictObject({ revision: z.int().optional() })), required: false },
      },
      responses: workflowResponses,
    }),
    async (c) => {
      const { revision } = c.req.valid("json");
      return c.json(
        await publishWorkflow(c.env, c.req.valid("param").id, { revision, by: c.get("actor").person }),
        200,
      );
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/workflows/{id}/versions",
      tags,
      summary: "List a workflow's versions, newest first",
      request: { params: idParams, query: numberedPageQuerySchema },
      responses: {
        200: defineJsonResponse(createPageSchema(versionSummarySchema), "A page, without documents"),
        ...errorResponses,
      },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      if (!(await findWorkflowMetadata(c.env.DB, id))) throw createNotFoundError("workflow", id);
      const page = await fetchPage(
        c.req.valid("query"),
        (query) => listVersions(c.env.DB, id, query),
        ({ version }) => version,
      );
      return c.json(page, 200);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/workflows/{id}/versions/{version}",
      tags,
      summary: "Get a version with its document",
      request: { params: idParams.extend({ version: z.coerce.number().int() }) },
      responses: { 200: defineJsonResponse(versionSchema, "The version"), ...errorResponses },
    }),
    async (c) => {
      const { id, version } = c.req.valid("param");
      const storedVersion = await findVersion<WorkflowDocument>(c.env.DB, id, version);
      if (!storedVersion) throw createNotFoundError(`version ${version} of workflow`, id);
      return c.json(storedVersion, 200);
    },
  )
  .openapi(
    createRoute({
      method: "post",
      path: "/workflows/{id}/rollback",
      tags,
      summary: "Make a version live, leaving the draft as it is",
      request: { params: idParams, body: defineJsonBody(z.strictObject({ version: z.int() })) },
      responses: workflowResponses,
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      const { version } = c.req.valid("json");
      const workflow = await rollBackWorkflow<Workflow>(c.env.DB, id, version);
      if (!workflow) throw createNotFoundError(`version ${version} of workflow`, id);
      return c.json(workflow, 200);
    },
  );
