import { createRoute } from "@hono/zod-openapi";
import { assertMaxDepth } from "../../services/documents.ts";
import { createNotFoundError } from "../../services/errors.ts";
import { assertScenarioLimits, requireVoiceWorkflow } from "../../services/scenarios.ts";
import { listCalls } from "../../store/calls/list.ts";
import { listScenarios } from "../../store/scenarios.ts";
import { findVersion } from "../../store/versions.ts";
import { readArchivedCall } from "../../voice/archive.ts";
import type { CallConfig } from "../../voice/call/call-config.ts";
import type { VoiceDocument } from "../../voice/document.ts";
import { compileFlow } from "../../voice/engine/flow.ts";
import { validateFlowInputs } from "../../voice/engine/inputs.ts";
import { LiveModelDriver, type ScenarioModels } from "../../voice/scenarios/live-model-driver.ts";
import { replayCall } from "../../voice/scenarios/replay.ts";
import { type ReplayResult, reportSchema } from "../../voice/scenarios/result.ts";
import { SCENARIO_LIMITS, type Scenario } from "../../voice/scenarios/scenario.ts";
import { simulateCall } from "../../voice/scenarios/simulate.ts";
import { runSuite } from "../../voice/scenarios/suite.ts";
import { requirePermission } from "../access/actor.ts";
import { ApiError } from "../errors.ts";
import {
  type ApiContext,
  createRouter,
  defineJsonBody,
  defineJsonResponse,
  errorResponses,
  idParams,
} from "../router.ts";
import {
  type RunRequest,
  replayRequestSchema,
  replaySchema,
  runRequestSchema,
  simulationRequestSchema,
  simulationSchema,
} from "../schemas/scenario.ts";
import type { WorkflowDocument } from "../schemas/workflow.ts";
import { createScenarioModels } from "./models.ts";

type ScenarioTarget = Pick<CallConfig, "speech" | "document">;

const postRoute = { method: "post", tags: ["Scenarios"] as string[] } as const;
const DEFAULT_REPLAY_LIMIT = 100;
/** Simulation timeout. Must be less than the studio's 60 s request timeout. */
const SIMULATION_TIMEOUT_MS = 50_000;
/** Call logs loaded per batch. Bounds memory use, because each log contains its document. */
const LOG_BATCH_SIZE = 6;

async function loadScenarioTarget(c: ApiContext, id: string, version: number | undefined): Promise<ScenarioTarget> {
  const { speech, draft } = await requireVoiceWorkflow(c.env, id);
  if (version === undefined) return { speech, document: draft };
  const match = await findVersion<WorkflowDocument>(c.env.DB, id, version);
  if (!match) throw createNotFoundError(`version ${version} of workflow`, id);
  return { speech, document: match.document as VoiceDocument };
}

function requireModels(c: ApiContext, target: ScenarioTarget): ScenarioModels {
  const models = createScenarioModels(c.env, target);
  if (models.missingSetting)
    throw new ApiError(409, "needs-model", `This request requires a model. Set ${models.missingSetting}.`);
  return models;
}

async function selectScenarios(
  c: ApiContext,
  id: string,
  { ids, scenarios }: RunRequest,
): Promise<{ id?: string; scenario: Scenario }[]> {
  if (scenarios) {
    assertScenarioLimits(scenarios);
    return scenarios.map((scenario) => ({ scenario }));
  }
  const storedScenarios = await listScenarios<Scenario>(c.env.DB, id, { limit: SCENARIO_LIMITS.count });
  if (!ids) return storedScenarios;
  const byId = new Map(storedScenarios.map((item) => [item.id, item]));
  return [...new Set(ids)].map((requestedId) => {
    const match = byId.get(requestedId);
    if (!match) throw createNotFoundError("scenario", requestedId);
    return match;
  });
}

export const scenarioRunRoutes = createRouter()
  .openapi(
    createRoute({
      ...postRoute,
      path: "/workflows/{id}/scenarios/run",
      summary: "Run scenarios against the draft or a version",
      "x-max-bytes": SCENARIO_LIMITS.totalBytes,
      request: { params: idParams, body: { ...defineJsonBody(runRequestSchema), required: false } },
      responses: { 200: defineJsonResponse(reportSchema, "Results and coverage"), ...errorResponses },
    }),
    async (c) => {
      const [{ id }, request] = [c.req.valid("param"), c.req.valid("json")];
      if (request.live) requirePermission(c.get("actor"), "run");
      const target = await loadScenarioTarget(c, id, request.version);
      const selectedScenarios = await selectScenarios(c, id, request);
      if (request.live && selectedScenarios.length > SCENARIO_LIMITS.live) {
        const message = `A live run accepts at most ${SCENARIO_LIMITS.live} scenarios; received ${selectedScenarios.length}. Select them with ids.`;
        throw new ApiError(413, "too-large", message);
      }
      const live = request.live ? requireModels(c, target).createClassifier : undefined;
      return c.json(
        await runSuite(target.document, selectedScenarios, { now: Date.now(), live, detail: request.detail }),
        200,
      );
    },
  )
  .openapi(
    createRoute({
      ...postRoute,
      path: "/workflows/{id}/replay",
      summary: "Replay the latest calls of published versions against the draft or a version",
      request: { params: idParams, body: { ...defineJsonBody(replayRequestSchema), required: false } },
      responses: { 200: defineJsonResponse(replaySchema, "A verdict on each call, newest first"), ...errorResponses },
    }),
    async (c) => {
      const [{ id }, { version, limit = DEFAULT_REPLAY_LIMIT }] = [c.req.valid("param"), c.req.valid("json")];
      const flow = compileFlow((await loadScenarioTarget(c, id, version)).document);
      const latestCalls = await listCalls(c.env.DB, { workflowId: id, published: true, limit });
      const calls: ReplayResult[] = [];
      for (let start = 0; start < latestCalls.length; start += LOG_BATCH_SIZE) {
        const batch = latestCalls.slice(start, start + LOG_BATCH_SIZE);
        for (const log of await Promise.all(batch.map((call) => readArchivedCall(c.env, call.id)))) {
          if (log) calls.push(await replayCall(flow, log.record, log.document));
        }
      }
      return c.json({ calls }, 200);
    },
  )
  .openapi(
    createRoute({
      ...postRoute,
      path: "/workflows/{id}/simulate",
      summary: "Simulate a caller with a model, with the tools mocked",
      request: { params: idParams, body: defineJsonBody(simulationRequestSchema) },
      responses: { 200: defineJsonResponse(simulationSchema, "The call, and a scenario of it"), ...errorResponses },
    }),
    async (c) => {
      const { version, persona, goal, maxTurns, now = new Date().toISOString(), ...config } = c.req.valid("json");
      assertMaxDepth("The request", config);
      const target = await loadScenarioTarget(c, c.req.valid("param").id, version);
      const models = requireModels(c, target);
      const flow = compileFlow(target.document);
      const inputs = validateFlowInputs(flow, config.variables ?? {}, Date.parse(now));
      if ("error" in inputs) throw new ApiError(400, "malformed", inputs.error);
      const call = new LiveModelDriver(flow, { ...config, now }, models);
      const deadline = AbortSignal.timeout(SIMULATION_TIMEOUT_MS);
      const simulationEnd = await simulateCall(call, inputs.variables, { persona, goal, maxTurns, deadline }, models);
      const { scenario } = await call.asScenario(goal.slice(0, 200).toWellFormed());
      return c.json(
        { ...simulationEnd, scenario: { ...scenario, description: persona }, turns: call.runner.turns },
        200,
      );
    },
  );
