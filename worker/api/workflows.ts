import { createRoute } from "@hono/zod-openapi";
import { deleteWorkflowChats } from "../services/chats.ts";
import { createNotFoundError } from "../services/errors.ts";
import { changeWorkflow, normalizeWorkflowFields, requireWorkflow } from "../services/workflows.ts";
import { encodeTimeCursor } from "../store/time-cursor.ts";
import { createWorkflow, deleteWorkflow } from "../store/workflow-writes.ts";
import { listWorkflows } from "../store/workflows.ts";
import { createRouter, defineJsonBody, defineJsonResponse, errorResponses, idParams } from "./router.ts";
import { createPageSchema, fetchPage } from "./schemas/page.ts";
import {
  newWorkflowSchema,
  type Workflow,
  workflowPatchSchema,
  workflowQuerySchema,
  workflowSchema,
  workflowSummarySchema,
} from "./schemas/workflow.ts";

const tags = ["Workflows"];
const workflowResponse = defineJsonResponse(workflowSchema, "The workflow");

export const workflowRoutes = createRouter()
  .openapi(
    createRoute({
      method: "get",
      path: "/workflows",
      tags,
      summary: "List workflows, most recently changed first",
      request: { query: workflowQuerySchema },
      responses: {
        200: defineJsonResponse(createPageSchema(workflowSummarySchema), "A page, without drafts"),
        ...errorResponses,
      },
    }),
    async (c) =>
      c.json(
        await fetchPage(
          c.req.valid("query"),
          (query) => listWorkflows(c.env.DB, query),
          ({ updatedAt, id }) => encodeTimeCursor(updatedAt, id),
        ),
        200,
      ),
  )
  .openapi(
    createRoute({
      method: "post",
      path: "/workflows",
      tags,
      summary: "Create a workflow",
      request: { body: defineJsonBody(newWorkflowSchema) },
      responses: { 201: workflowResponse, ...errorResponses },
    }),
    async (c) =>
      c.json(
        await createWorkflow<Workflow>(c.env.DB, normalizeWorkflowFields(c.req.valid("json")), c.get("actor").person),
        201,
      ),
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/workflows/{id}",
      tags,
      summary: "Get a workflow",
      request: { params: idParams },
      responses: { 200: workflowResponse, ...errorResponses },
    }),
    async (c) => c.json(await requireWorkflow(c.env, c.req.valid("param").id), 200),
  )
  .openapi(
    createRoute({
      method: "patch",
      path: "/workflows/{id}",
      tags,
      summary: "Save a draft, or update a workflow's name, enabled flag or settings",
      request: { params: idParams, body: defineJsonBody(workflowPatchSchema) },
      responses: { 200: workflowResponse, ...errorResponses },
    }),
    async (c) => {
      const { revision, ...changes } = normalizeWorkflowFields(c.req.valid("json"));
      const write = { changes, revision, by: c.get("actor").person };
      return c.json(await changeWorkflow(c.env, c.req.valid("param").id, write), 200);
    },
  )
  .openapi(
    createRoute({
      method: "delete",
      path: "/workflows/{id}",
      tags,
      summary: "Delete a workflow, its versions, numbers and chats. Its calls and runs are retained",
      request: { params: idParams },
      responses: { 204: { description: "Deleted" }, ...errorResponses },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      await deleteWorkflowChats(c.env, id);
      if (!(await deleteWorkflow(c.env.DB, id))) throw createNotFoundError("workflow", id);
      return c.body(null, 204);
    },
  );
