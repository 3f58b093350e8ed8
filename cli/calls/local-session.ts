import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, extname } from "node:path";
import { compileFlow } from "../../worker/voice/engine/flow.ts";
import { validateFlowInputs } from "../../worker/voice/engine/inputs.ts";
import { getSensitiveNames, redactSensitiveVariables } from "../../worker/voice/engine/sensitive-variables.ts";
import { LiveModelDriver } from "../../worker/voice/scenarios/live-model-driver.ts";
import { toReusableMocks } from "../../worker/voice/scenarios/overrides.ts";
import type { TurnResult } from "../../worker/voice/scenarios/result.ts";
import { scenarioSchema } from "../../worker/voice/scenarios/scenario.ts";
import { validateVoice } from "../../worker/voice/validator/validate.ts";
import { ApiResponseError } from "../api-client.ts";
import { formatJsonFile, readScenarios, readVoiceWorkflow } from "../workflow-file.ts";
import { createLocalModels } from "./local-models.ts";
import { type CallOptions, parseVariableFlags, type TextSession, type TurnSummary } from "./text-session.ts";

export async function startLocalSession(
  file: string,
  options: CallOptions & { mocks?: string; save?: string },
): Promise<TextSession> {
  const { save } = options;
  if (save && existsSync(save)) throw new Error(`${save} exists. Choose another name for --save.`);
  const workflow = await readVoiceWorkflow(file);
  const errors = validateVoice(workflow.draft).filter(({ severity }) => severity === "error");
  if (errors.length > 0) throw new ApiResponseError(422, `Cannot start a call: ${file} has validation errors.`, errors);
  const flow = compileFlow(workflow.draft);
  const mocks = toReusableMocks(options.mocks ? (await readScenarios(options.mocks))[0] : undefined);
  const now = options.now ?? mocks.now ?? new Date().toISOString();
  if (!scenarioSchema.shape.now.safeParse(now).success)
    throw new Error(`--now must be an ISO 8601 timestamp such as 2027-03-08T15:00:00Z, received "${now}".`);
  const variables = { ...mocks.variables, ...parseVariableFlags(options.var, workflow.draft) };
  const inputs = validateFlowInputs(flow, variables, Date.parse(now));
  if ("error" in inputs) throw new Error(inputs.error);

  const driver = new LiveModelDriver(flow, { ...mocks, variables, now }, createLocalModels(workflow));
  const toTurnSummary = ({ node, path, lines, variables, outcome, notices }: TurnResult): TurnSummary => ({
    node,
    path,
    said: lines.map(({ text }) => text).filter(Boolean),
    variables: redactSensitiveVariables(flow, variables),
    ended: !driver.runner.isAwaitingInput,
    outcome,
    notices,
  });
  return {
    greetingTurn: toTurnSummary(await driver.start(inputs.variables)),
    submitTurn: async (input) => toTurnSummary(await driver.runTurn(input)),
    async hangUp() {
      if (!save) return;
      const { scenario } = await driver.asScenario(basename(save, extname(save)));
      await writeFile(save, formatJsonFile(scenario), { flag: "wx" });
      const warning =
        getSensitiveNames(flow).length > 0 ? " The file contains all typed input, including sensitive values." : "";
      console.error(`Saved the call as a scenario.${warning}`);
    },
  };
}
