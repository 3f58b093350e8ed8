import type { RunRequest, StoredScenario } from "../../../worker/api/schemas/scenario.ts";
import type { ScenarioReport } from "../../../worker/voice/scenarios/result.ts";
import type { Scenario } from "../../../worker/voice/scenarios/scenario.ts";
import { requestJson } from "../api/client.ts";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { buildWorkflowPath } from "../api/workflows.ts";

/** Query key prefix for scenario reports. Every scenario mutation invalidates it. */
export const REPORTS_QUERY_KEY = ["scenario-reports"];

/** A stored scenario, or an unsaved one with no `id`. */
export type EditableScenario = Partial<StoredScenario> & { scenario: Scenario };

export function buildScenariosPath(workflowId: string, id?: string): string {
  return `${buildWorkflowPath(workflowId)}/scenarios${id ? `/${id}` : ""}`;
}

export function runScenarios(workflowId: string, options: RunRequest): Promise<ScenarioReport> {
  return requestJson("POST", `${buildScenariosPath(workflowId)}/run`, options);
}

export function saveScenario(
  workflowId: string,
  { id, revision, scenario }: EditableScenario,
): Promise<StoredScenario> {
  const path = buildScenariosPath(workflowId, id);
  return id
    ? mutateAndInvalidate(REPORTS_QUERY_KEY, "PUT", path, { scenario, revision })
    : mutateAndInvalidate(REPORTS_QUERY_KEY, "POST", path, scenario);
}
