import { Command } from "commander";
import { ApiResponseError, createServerOption, resolveServer } from "../api-client.ts";
import { countPageItems, SectionCounts } from "../backup/counts.ts";
import { sendPage } from "../backup/transfer.ts";
import { stripControlCharacters } from "../format.ts";

const KEY_MISMATCH_WARNING =
  "This deployment has another CALLSHEET_SECRET_KEY, so the restored secrets and webhooks do not work yet. " +
  "Enter each secret and create each webhook again.";

export const restoreCommand = new Command("restore")
  .description("add an export's data to a deployment, changing nothing that is already there")
  .argument("<file>", "a file made by export")
  .addOption(createServerOption())
  .action(async (file: string, options: { server?: string }) => {
    const server = resolveServer(options.server);
    const { readPages } = await import("../backup/export-file.ts");
    // Validates the whole file first, so that a corrupt file causes no writes.
    for await (const _page of readPages(file));
    const [added, skipped] = [new SectionCounts(), new SectionCounts()];
    let hasUndecryptableSecrets = false;
    for await (const page of readPages(file)) {
      if (page.items.length === 0) continue;
      const restored = await sendPage(server, page).catch((error: Error) => {
        if (error instanceof ApiResponseError && error.status === 413) return undefined;
        throw new Error(
          `${error.message} The restore stopped at section ${page.section}. It is idempotent and can be retried.`,
        );
      });
      if (!restored) {
        const { key = page.section } = page.items[0] as { key?: string };
        console.error(stripControlCharacters(`${key} exceeds the request size limit and was skipped.`));
        process.exitCode = 1;
        continue;
      }
      added.add(page.section, restored.added);
      skipped.add(page.section, countPageItems(page) - restored.added);
      hasUndecryptableSecrets ||= !restored.opensSecrets && ["secrets", "webhooks"].includes(page.section);
    }
    console.log(stripControlCharacters(`Added: ${added}.`));
    console.log(stripControlCharacters(`Left as this deployment has them: ${skipped}.`));
    if (hasUndecryptableSecrets) console.error(KEY_MISMATCH_WARNING);
  });
