import { createScenarioModels } from "../../worker/api/scenarios/models.ts";
import type { Env } from "../../worker/env.ts";
import type { VoiceDocument } from "../../worker/voice/document.ts";
import type { ScenarioModels } from "../../worker/voice/scenarios/live-model-driver.ts";
import { readVariables } from "../local/settings.ts";
import type { WorkflowFile } from "../workflow-file.ts";

/** Creates the models for a local call or scenario run, with the same API keys as `callsheet start`. */
export function createLocalModels({ draft, speech = {} }: WorkflowFile & { draft: VoiceDocument }): ScenarioModels {
  return createScenarioModels(readVariables(process.env, process.cwd()) as unknown as Env, { document: draft, speech });
}
