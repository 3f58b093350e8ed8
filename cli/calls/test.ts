import { globSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { formatTurnName, type ScenarioReport, type ScenarioResult } from "../../worker/voice/scenarios/result.ts";
import type { Scenario } from "../../worker/voice/scenarios/scenario.ts";
import { runSuite } from "../../worker/voice/scenarios/suite.ts";
import { validateVoice } from "../../worker/voice/validator/validate.ts";
import { ApiResponseError } from "../api-client.ts";
import { formatJsonLine, stripControlCharacters } from "../format.ts";
import { readScenarios, readVoiceWorkflow } from "../workflow-file.ts";

export type TestOptions = { only?: string; live?: boolean; json?: boolean };

const PROGRESS_INTERVAL_MS = 2_000;
const MAX_LISTED_UNCOVERED = 10;

export async function runScenarioTests(
  file: string,
  paths: string[],
  { only = "", live, json }: TestOptions,
): Promise<void> {
  const workflow = await readVoiceWorkflow(file);
  const errors = validateVoice(workflow.draft).filter(({ severity }) => severity === "error");
  if (errors.length > 0) throw new ApiResponseError(422, `${file} has errors, so no scenario was run.`, errors);
  const allScenarios = (workflow.scenarios ?? []).map((scenario): { file: string; scenario: Scenario } => ({
    file,
    scenario,
  }));
  for (const path of new Set(paths.flatMap(listScenarioFiles))) {
    if (resolve(path) === resolve(file)) continue;
    for (const scenario of await readScenarios(path)) allScenarios.push({ file: path, scenario });
  }
  const selected = allScenarios.filter(({ scenario }) => scenario.name.toLowerCase().includes(only.toLowerCase()));
  if (selected.length === 0)
    throw new Error("No scenarios were found. Pass scenario files, or pull a workflow that has scenarios.");

  const models = live ? (await import("./local-models.ts")).createLocalModels(workflow) : undefined;
  if (models?.missingSetting) throw new Error(`--live requires a model. Set ${models.missingSetting}.`);
  let lastProgressAt = Date.now();
  const report = await runSuite(workflow.draft, selected, {
    now: Date.now(),
    live: models?.createClassifier,
    onResult(result, index) {
      if (!json && result.status !== "passed")
        console.log(formatResult(result, selected[index]).map(stripControlCharacters).join("\n"));
      if (Date.now() - lastProgressAt < PROGRESS_INTERVAL_MS) return;
      lastProgressAt = Date.now();
      console.error(`${index + 1} of ${selected.length} have run`);
    },
  });
  const results = report.results.map((result, index) => ({ file: selected[index]?.file, ...result }));
  console.log(
    json ? formatJsonLine({ ...report, results }) : formatSummary(report).map(stripControlCharacters).join("\n"),
  );
  if (report.passed < selected.length) process.exitCode = 1;
}

function listScenarioFiles(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  return globSync("**/*.json", { cwd: path })
    .sort()
    .map((name) => join(path, name));
}

function formatResult(
  { name, status, differences }: ScenarioResult,
  source?: { file: string; scenario: Scenario },
): string[] {
  const lines = differences.map(({ turn, kind, nodeId, message }) => {
    const { text, digits } = source?.scenario.turns[turn - 1] ?? {};
    const input = text ?? digits;
    return `  ${formatTurnName(turn)}${input === undefined ? "" : ` ${JSON.stringify(input)}`}${kind === "unsettled" ? ` at ${nodeId}` : ""}: ${message}`;
  });
  return [`${status.toUpperCase()} ${name} (${source?.file})`, ...lines];
}

function formatSummary({ passed, failed, unsettled, coverage }: ScenarioReport): string[] {
  const coverageLines = Object.entries(coverage).map(([noun, { covered, missed }]) => {
    const overflowSuffix =
      missed.length > MAX_LISTED_UNCOVERED ? ` and ${missed.length - MAX_LISTED_UNCOVERED} more` : "";
    const uncoveredSuffix =
      missed.length > 0 ? ` Not reached: ${missed.slice(0, MAX_LISTED_UNCOVERED).join(", ")}${overflowSuffix}.` : "";
    return `Covered ${covered.length} of ${covered.length + missed.length} ${noun}.${uncoveredSuffix}`;
  });
  return [...coverageLines, `${passed} passed, ${failed} failed, ${unsettled} unsettled.`];
}
