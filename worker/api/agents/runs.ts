import { createRoute, z } from "@hono/zod-openapi";
import { agentDocumentSchema } from "../../agents/document.ts";
import { runEventSchema } from "../../agents/run/events.ts";
import { nodeRunSchema, runSchema } from "../../agents/run/record.ts";
import { getRunStub, type RunStub } from "../../agents/run/stub.ts";
import { jsonObjectSchema } from "../../graph/base-schemas.ts";
import { createNotFoundError } from "../../services/errors.ts";
import { startRun } from "../../services/runs.ts";
import { ApiError } from "../errors.ts";
import {
  type ApiContext,
  createRouter,
  defineJsonBody,
  defineJsonResponse,
  errorResponses,
  idParams,
} from "../router.ts";
import { createPageSchema } from "../schemas/page.ts";
import {
  createRunResponse,
  createSseResponse,
  defineSseResponse,
  parseLastEventId,
  resumeQuerySchema,
} from "./responses.ts";

const tags = ["Runs"];
const runResponses = { 200: defineJsonResponse(runSchema, "The run"), ...errorResponses };

const startSchema = z.strictObject({
  input: jsonObjectSchema.default({}),
  start: z.string().optional(),
  draft: z.boolean().optional(),
  wait: z.boolean().optional(),
});

async function callRunObject<Result>(
  c: ApiContext,
  id: string,
  invoke: (run: RunStub) => Promise<Result | undefined>,
): Promise<Result> {
  const result = await invoke(getRunStub(c.env, id));
  if (result === undefined) throw createNotFoundError("run", id);
  return result;
}

export const runRoutes = createRouter()
  .openapi(
    createRoute({
      method: "post",
      path: "/workflows/{id}/runs",
      tags,
      summary: "Start a run. With wait, respond when it has ended or is blocked",
      request: { params: idParams, body: defineJsonBody(startSchema) },
      responses: { 201: defineJsonResponse(runSchema, "The run"), ...errorResponses },
    }),
    async (c) => {
      const { run } = await startRun(c.env, {
        ...c.req.valid("json"),
        workflowId: c.req.valid("param").id,
        trigger: "api",
      });
      return createRunResponse(c, run, 201);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/runs/{id}",
      tags,
      summary: "Get a run",
      request: { params: idParams },
      responses: runResponses,
    }),
    async (c) => createRunResponse(c, await callRunObject(c, c.req.valid("param").id, (run) => run.read()), 200),
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/runs/{id}/events",
      tags,
      summary: "Stream a run's whole log, or resume it with Last-Event-ID",
      request: { params: idParams, query: resumeQuerySchema },
      responses: { 200: defineSseResponse(runEventSchema, "Closes when the run ends"), ...errorResponses },
    }),
    async (c) =>
      createSseResponse(
        c,
        await callRunObject(c, c.req.valid("param").id, (run) => run.events(parseLastEventId(c) ?? 0)),
      ),
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/runs/{id}/tree",
      tags,
      summary: "Get each node run's input, output, time and tokens",
      request: { params: idParams },
      responses: {
        200: defineJsonResponse(createPageSchema(nodeRunSchema), "The node runs, in start order"),
        ...errorResponses,
      },
    }),
    async (c) =>
      c.json({ items: await callRunObject(c, c.req.valid("param").id, (run) => run.tree()), cursor: null }, 200),
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/runs/{id}/tree/{nodeRunId}",
      tags,
      summary: "Get one node run, with its untruncated input and output",
      request: { params: idParams.extend({ nodeRunId: z.string() }) },
      responses: { 200: defineJsonResponse(nodeRunSchema, "The node run"), ...errorResponses },
    }),
    async (c) => {
      const { id, nodeRunId } = c.req.valid("param");
      const nodeRun = await getRunStub(c.env, id).nodeRun(nodeRunId);
      if (!nodeRun) throw createNotFoundError("node run", nodeRunId);
      return c.json(nodeRun, 200);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/runs/{id}/document",
      tags,
      summary: "Get the document that a run ran",
      request: { params: idParams },
      responses: { 200: defineJsonResponse(agentDocumentSchema, "The document"), ...errorResponses },
    }),
    async (c) => c.json(await callRunObject(c, c.req.valid("param").id, (run) => run.document()), 200),
  )
  .openapi(
    createRoute({
      method: "post",
      path: "/runs/{id}/approvals/{approvalId}",
      tags,
      summary: "Approve or reject a tool call. The first decision wins",
      request: {
        params: idParams.extend({ approvalId: z.string() }),
        body: defineJsonBody(z.strictObject({ approve: z.boolean() })),
      },
      responses: runResponses,
    }),
    async (c) => {
      const { id, approvalId } = c.req.valid("param");
      const outcome = await callRunObject(c, id, (run) => run.decide(approvalId, c.req.valid("json").approve));
      if (outcome === "unknown") throw createNotFoundError("approval", approvalId);
      if (outcome === "closed")
        throw new ApiError(409, "decided", `Approval "${approvalId}" was already decided, or has expired.`);
      return createRunResponse(c, outcome.run, 200);
    },
  )
  .openapi(
    createRoute({
      method: "post",
      path: "/runs/{id}/stop",
      tags,
      summary: "Stop a run and all its children",
      request: { params: idParams },
      responses: { ...runResponses, 204: { description: "Stopped. Returned to a key without the read scope" } },
    }),
    async (c) => {
      const run = await callRunObject(c, c.req.valid("param").id, (stub) => stub.stop());
      return c.get("actor").permissions.includes("read") ? createRunResponse(c, run, 200) : c.body(null, 204);
    },
  )
  .openapi(
    createRoute({
      method: "delete",
      path: "/runs/{id}",
      tags,
      summary: "Stop a run and delete its record. It stays in the daily metrics and in its chat",
      request: { params: idParams },
      responses: { 204: { description: "Deleted" }, ...errorResponses },
    }),
    async (c) => {
      await callRunObject(c, c.req.valid("param").id, (run) => run.erase());
      return c.body(null, 204);
    },
  );
