import { Command } from "commander";
import type { TestOptions } from "../calls/test.ts";
import { runWithErrorReporting } from "../errors.ts";

export const testCommand = new Command("test")
  .description("run a workflow's scenarios, with no server or key; exits 1 unless all pass, and 2 on a bad file")
  .argument("<workflow>", "a pulled workflow, whose own scenarios run, or a document")
  .argument("[scenarios...]", "more scenario files, or folders of them")
  .option("--only <text>", "run those whose name holds this")
  .option("--live", "ask the Director's model, and not the recorded answers")
  .option("--json", "print {passed, failed, unsettled, results, coverage}, or {error}")
  .action((workflow: string, paths: string[], options: TestOptions) =>
    runWithErrorReporting(options.json, async () =>
      (await import("../calls/test.ts")).runScenarioTests(workflow, paths, options),
    ),
  );
