import { writeFile } from "node:fs/promises";
import { Command } from "commander";
import { formatCount, formatIssues } from "../format.ts";
import { EXIT_INPUT_ERROR, readInput } from "../read-input.ts";

type Options = { output?: string; force?: boolean; json?: boolean };

export const importCommand = new Command("import")
  .description("convert a Retell, Vapi, Bland, Pipecat Flows or Dograh export to a workflow document")
  .argument("<file>", "the export, or - for standard input")
  .option("-o, --output <file>", "write the document here instead of to standard output")
  .option("--force", "replace the output file if it exists")
  .option("--json", "print {source, draft, warnings}, or {error}")
  .action(async (file: string, options: Options) => {
    try {
      await convertFile(file, options);
    } catch (error) {
      const { code, message: cause } = error as NodeJS.ErrnoException;
      const message = code === "EEXIST" ? `${options.output} exists. Add --force to replace it.` : `${file}: ${cause}`;
      if (options.json) console.log(JSON.stringify({ error: { message } }));
      else console.error(message);
      process.exitCode = EXIT_INPUT_ERROR;
    }
  });

async function convertFile(file: string, { output, force, json }: Options): Promise<void> {
  const { importFile } = await import("../../worker/api/import-file.ts");
  const imported = importFile(await readInput(file));
  const { source, draft, warnings } = imported;
  const document = JSON.stringify(draft, null, 2);
  if (output) await writeFile(output, `${document}\n`, { flag: force ? "w" : "wx" });
  if (json) return console.log(JSON.stringify(imported));
  if (!output) console.log(document);
  const summary = `Imported ${formatCount(draft.nodes.length, "node")} from ${source}, with ${formatCount(warnings.length, "warning")}.`;
  console.error([...formatIssues(file, warnings), summary].join("\n"));
}
