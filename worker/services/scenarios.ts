import { Buffer } from "node:buffer";
import type { Env } from "../env.ts";
import type { VoiceDocument } from "../voice/document.ts";
import { SCENARIO_LIMITS, type Scenario } from "../voice/scenarios/scenario.ts";
import { assertMaxDepth, assertMaxSize } from "./documents.ts";
import { createTooLargeError, ServiceError } from "./errors.ts";
import { requireWorkflow, type Workflow } from "./workflows.ts";

export async function requireVoiceWorkflow(env: Env, id: string): Promise<Workflow & { draft: VoiceDocument }> {
  const { draft, ...workflow } = await requireWorkflow(env, id);
  if (draft.kind === "voice") return { ...workflow, draft };
  throw new ServiceError("not-voice", 'Scenarios require a workflow of kind "voice", received "agent".');
}

/**
 * Throws if `scenarios` would exceed the scenario limits. `stored` is the count and size of the workflow's other
 * scenarios.
 */
export function assertScenarioLimits(scenarios: Scenario[], stored = { count: 0, bytes: 0 }): void {
  for (const scenario of scenarios) {
    assertMaxDepth("A scenario", scenario);
    assertMaxSize(`The scenario ${JSON.stringify(scenario.name)}`, scenario, SCENARIO_LIMITS.bytes);
  }
  if (stored.count + scenarios.length > SCENARIO_LIMITS.count) {
    throw new ServiceError(
      "too-large",
      `The workflow would have ${stored.count + scenarios.length} scenarios; the maximum is ${SCENARIO_LIMITS.count}.`,
    );
  }
  if (stored.bytes + Buffer.byteLength(JSON.stringify(scenarios)) > SCENARIO_LIMITS.totalBytes) {
    throw createTooLargeError("The workflow's combined scenario data", SCENARIO_LIMITS.totalBytes);
  }
}
