import { existsSync } from "node:fs";
import { Command } from "commander";
import type { ExportPage } from "../../worker/api/schemas/backup.ts";
import { toUtcDate } from "../../worker/primitives/days.ts";
import { createServerOption, resolveServer } from "../api-client.ts";
import { countPageItems, SectionCounts } from "../backup/counts.ts";
import { fetchPages } from "../backup/transfer.ts";
import { stripControlCharacters } from "../format.ts";

export const exportCommand = new Command("export")
  .description("save all of a deployment's data to one file")
  .argument("[file]", "where to write it", `callsheet-${toUtcDate(Date.now())}.jsonl.gz`)
  .addOption(createServerOption())
  .option("--force", "replace the file if it exists")
  .action(async (file: string, options: { server?: string; force?: boolean }) => {
    const server = resolveServer(options.server);
    if (existsSync(file) && !options.force) throw new Error(`${file} exists. Add --force to replace it.`);
    const counts = new SectionCounts();
    async function* fetchAndCountPages(): AsyncGenerator<ExportPage> {
      for await (const page of fetchPages(server)) {
        counts.add(page.section, countPageItems(page));
        yield page;
      }
    }
    const { writePages } = await import("../backup/export-file.ts");
    await writePages(file, fetchAndCountPages());
    console.log(stripControlCharacters(`Exported to ${file}: ${counts}.`));
    console.log("Its secrets are encrypted. To use them elsewhere, keep this deployment's CALLSHEET_SECRET_KEY too.");
  });
