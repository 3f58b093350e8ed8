import { Command } from "commander";
import { createServerOption, resolveServer } from "../api-client.ts";
import { runWithErrorReporting } from "../errors.ts";
import { formatCount, formatJsonLine, stripControlCharacters } from "../format.ts";

type Options = { server?: string; output?: string; force?: boolean; json?: boolean };

export const pullCommand = new Command("pull")
  .description("write a server's workflow and its scenarios to a file; exits 3 if that would lose edits to the file")
  .argument("<workflow>", "its id or name, or a file that was pulled or pushed before")
  .option("-o, --output <file>", "the file to write (default: named after the workflow)")
  .option("--force", "replace a file that has changes of its own")
  .option("--json", "print {file, id, name, revision, scenarios}, or {error}")
  .addOption(createServerOption())
  .action((target: string, options: Options) =>
    runWithErrorReporting(options.json, async () => {
      const { pullWorkflow } = await import("../sync/pull.ts");
      const result = await pullWorkflow(resolveServer(options.server), target, options);
      const summary = `Pulled "${result.name}" and ${formatCount(result.scenarios, "scenario")} into ${result.file}.`;
      console.log(options.json ? formatJsonLine(result) : stripControlCharacters(summary));
    }),
  );
