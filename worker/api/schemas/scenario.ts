import { z } from "zod";
import { replayResultSchema, resultSchema } from "../../voice/scenarios/result.ts";
import { SCENARIO_LIMITS, scenarioSchema } from "../../voice/scenarios/scenario.ts";

export const storedScenarioSchema = z
  .object({ id: z.string(), revision: z.int(), scenario: scenarioSchema })
  .meta({ id: "StoredScenario" });

export const scenarioListSchema = z
  .array(scenarioSchema)
  .max(SCENARIO_LIMITS.count, `A workflow has at most ${SCENARIO_LIMITS.count} scenarios`);

/** The workflow version to run. Defaults to the draft. */
const version = z.int().optional();

export const runRequestSchema = z.strictObject({
  version,
  /** The ids of the stored scenarios to run. */
  ids: z.array(z.string()).optional(),
  /** Inline scenarios to run instead of the stored ones. */
  scenarios: scenarioListSchema.optional(),
  live: z.boolean().optional(),
  detail: z.boolean().optional(),
});

export const replayRequestSchema = z.strictObject({ version, limit: z.int().min(1).max(100).optional() });

export const replaySchema = z.object({ calls: z.array(replayResultSchema) }).meta({ id: "Replay" });

export const simulationRequestSchema = scenarioSchema
  .pick({ variables: true, now: true, call: true, tools: true, transfers: true })
  .extend({
    version,
    persona: z.string().trim().min(1, "Say who is calling").max(2_000),
    goal: z.string().trim().min(1, "Say what the caller wants").max(2_000),
    maxTurns: z.int().min(1).max(30).default(12),
  });

export const simulationSchema = z
  .object({
    stopped: z.enum(["ended", "hung-up", "turn-limit", "time-limit", "unsettled"]),
    message: z.string().optional(),
    /** The resulting scenario. It is not persisted. */
    scenario: scenarioSchema,
    turns: resultSchema.shape.turns,
  })
  .meta({ id: "Simulation" });

export type StoredScenario = z.infer<typeof storedScenarioSchema>;
export type RunRequest = z.infer<typeof runRequestSchema>;
export type Replay = z.infer<typeof replaySchema>;
export type SimulationRequest = z.input<typeof simulationRequestSchema>;
export type Simulation = z.infer<typeof simulationSchema>;
