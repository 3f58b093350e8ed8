import { Command } from "commander";
import { createServerOption, resolveServer } from "../api-client.ts";
import { runWithErrorReporting } from "../errors.ts";
import { formatJsonLine, stripControlCharacters } from "../format.ts";
import type { PushOptions, PushResult } from "../sync/push.ts";

export const pushCommand = new Command("push")
  .description("save a file as a server's draft; exits 3 if the server has changes that the file does not")
  .argument("<file>", "a pulled workflow, or a document")
  .option("--workflow <id>", "the workflow's id or name (default: the one last pulled or pushed, or of the same name)")
  .option("--publish", "also make it live; exits 1 and pushes nothing if it has errors")
  .option("--force", "overwrite the server's changes")
  .option("--json", "print {id, name, revision, publishedVersion, created, changed, published}, or {error}")
  .addOption(createServerOption())
  .action((file: string, options: PushOptions & { server?: string; json?: boolean }) =>
    runWithErrorReporting(options.json, async () => {
      const { pushWorkflow } = await import("../sync/push.ts");
      const result = await pushWorkflow(resolveServer(options.server), file, options);
      console.log(options.json ? formatJsonLine(result) : stripControlCharacters(formatSummary(result)));
    }),
  );

function formatSummary({ id, name, created, changed, published, publishedVersion }: PushResult): string {
  const updated = changed.length > 0 ? `Pushed the ${changed.join(" and ")} of "${name}".` : `"${name}" is up to date.`;
  return `${created ? `Created "${name}" as ${id}.` : updated}${published ? ` Version ${publishedVersion} is live.` : ""}`;
}
