import { createRoute, z } from "@hono/zod-openapi";
import { createNotFoundError } from "../../services/errors.ts";
import { assertScenarioLimits, requireVoiceWorkflow } from "../../services/scenarios.ts";
import {
  createScenario,
  deleteScenario,
  findScenario,
  listScenarios,
  measureScenarios,
  replaceScenarios,
  updateScenario,
} from "../../store/scenarios.ts";
import { findDocument, findRecord } from "../../voice/call/call-stub.ts";
import { createScenarioFromCall } from "../../voice/scenarios/from-call.ts";
import { SCENARIO_LIMITS, type Scenario, scenarioSchema } from "../../voice/scenarios/scenario.ts";
import { ApiError } from "../errors.ts";
import {
  type ApiContext,
  createRouter,
  defineJsonBody,
  defineJsonResponse,
  errorResponses,
  idParams,
} from "../router.ts";
import { createPageSchema, fetchPage, numberedPageQuerySchema } from "../schemas/page.ts";
import { type StoredScenario, scenarioListSchema, storedScenarioSchema } from "../schemas/scenario.ts";

const tags = ["Scenarios"];
const collectionRoute = { tags, path: "/workflows/{id}/scenarios" } as const;
const itemRoute = { tags, path: "/workflows/{id}/scenarios/{scenarioId}" } as const;
const params = idParams.extend({ scenarioId: z.string() });
const scenarioResponse = defineJsonResponse(storedScenarioSchema, "The scenario");

async function addScenario(c: ApiContext, workflowId: string, scenario: Scenario): Promise<StoredScenario> {
  await requireVoiceWorkflow(c.env, workflowId);
  assertScenarioLimits([scenario], await measureScenarios(c.env.DB, workflowId));
  return createScenario(c.env.DB, workflowId, scenario);
}

async function requireScenario(c: ApiContext, { id, scenarioId }: z.infer<typeof params>): Promise<StoredScenario> {
  const storedScenario = await findScenario<Scenario>(c.env.DB, id, scenarioId);
  if (!storedScenario) throw createNotFoundError("scenario", scenarioId);
  return storedScenario;
}

export const storedScenarioRoutes = createRouter()
  .openapi(
    createRoute({
      ...collectionRoute,
      method: "get",
      summary: "List a workflow's scenarios, oldest first",
      request: { params: idParams, query: numberedPageQuerySchema },
      responses: { 200: defineJsonResponse(createPageSchema(storedScenarioSchema), "A page"), ...errorResponses },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      await requireVoiceWorkflow(c.env, id);
      const page = await fetchPage(
        c.req.valid("query"),
        (query) => listScenarios<Scenario>(c.env.DB, id, query),
        ({ position }) => position,
      );
      return c.json({ ...page, items: page.items.map(({ position: _position, ...item }) => item) }, 200);
    },
  )
  .openapi(
    createRoute({
      ...collectionRoute,
      method: "post",
      summary: "Add a scenario",
      request: { params: idParams, body: defineJsonBody(scenarioSchema) },
      responses: { 201: scenarioResponse, ...errorResponses },
    }),
    async (c) => c.json(await addScenario(c, c.req.valid("param").id, c.req.valid("json")), 201),
  )
  .openapi(
    createRoute({
      ...collectionRoute,
      method: "put",
      summary: "Replace all of a workflow's scenarios",
      "x-max-bytes": SCENARIO_LIMITS.totalBytes,
      request: { params: idParams, body: defineJsonBody(z.strictObject({ scenarios: scenarioListSchema })) },
      responses: { 204: { description: "Replaced" }, ...errorResponses },
    }),
    async (c) => {
      const [{ id }, { scenarios }] = [c.req.valid("param"), c.req.valid("json")];
      await requireVoiceWorkflow(c.env, id);
      assertScenarioLimits(scenarios);
      await replaceScenarios(c.env.DB, id, scenarios);
      return c.body(null, 204);
    },
  )
  .openapi(
    createRoute({
      ...collectionRoute,
      method: "post",
      path: "/calls/{id}/scenario",
      summary: "Save a call as a scenario of its workflow",
      request: {
        params: idParams,
        body: { ...defineJsonBody(scenarioSchema.pick({ name: true }).partial()), required: false },
      },
      responses: { 201: scenarioResponse, ...errorResponses },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      const [record, document] = await Promise.all([findRecord(c.env, id), findDocument(c.env, id)]);
      if (!record || !document) throw createNotFoundError("call", id);
      const conversion =
        record.ran === "behavior"
          ? { refusal: "It ran the Behavior prompt, and not the workflow." }
          : await createScenarioFromCall(record, document);
      if ("refusal" in conversion)
        throw new ApiError(409, "not-replayable", `The call cannot be converted to a scenario. ${conversion.refusal}`);
      return c.json(await addScenario(c, record.workflowId, { ...conversion.scenario, ...c.req.valid("json") }), 201);
    },
  )
  .openapi(
    createRoute({
      ...itemRoute,
      method: "get",
      summary: "Get a scenario",
      request: { params },
      responses: { 200: scenarioResponse, ...errorResponses },
    }),
    async (c) => c.json(await requireScenario(c, c.req.valid("param")), 200),
  )
  .openapi(
    createRoute({
      ...itemRoute,
      method: "put",
      summary: "Change a scenario. With a stale revision, nothing changes",
      request: {
        params,
        body: defineJsonBody(z.strictObject({ scenario: scenarioSchema, revision: z.int().optional() })),
      },
      responses: { 200: scenarioResponse, ...errorResponses },
    }),
    async (c) => {
      const [{ id, scenarioId }, change] = [c.req.valid("param"), c.req.valid("json")];
      assertScenarioLimits([change.scenario], await measureScenarios(c.env.DB, id, scenarioId));
      const updated = await updateScenario(c.env.DB, id, { id: scenarioId, ...change });
      if (updated) return c.json(updated, 200);
      await requireScenario(c, { id, scenarioId });
      throw new ApiError(
        409,
        "stale-revision",
        `Scenario ${scenarioId} was modified concurrently, so the revision is stale. Reload the scenario.`,
      );
    },
  )
  .openapi(
    createRoute({
      ...itemRoute,
      method: "delete",
      summary: "Delete a scenario",
      request: { params },
      responses: { 204: { description: "Deleted" }, ...errorResponses },
    }),
    async (c) => {
      const { id, scenarioId } = c.req.valid("param");
      if (!(await deleteScenario(c.env.DB, id, scenarioId))) throw createNotFoundError("scenario", scenarioId);
      return c.body(null, 204);
    },
  );
