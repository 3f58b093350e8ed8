import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, Option } from "commander";
import { buildIfStale } from "../build.ts";
import { deployWorker } from "../deploy/deploy.ts";
import { readSettings } from "../deploy/secrets.ts";
import { Wrangler } from "../deploy/wrangler.ts";
import { DEFAULT_DATA_DIRECTORY } from "../local/settings.ts";
import { wranglerConfig } from "../wrangler-config.ts";

/** Matches names that are valid for a Worker, a D1 database and an R2 bucket. */
const NAME_PATTERN = /^[a-z0-9][a-z0-9-]{1,52}[a-z0-9]$/;

type Options = { name: string; account?: string; settings?: string; dryRun?: boolean };

export const deployCommand = new Command("deploy")
  .description("deploy to your Cloudflare account, or upgrade the deployment that is there")
  .option("--name <name>", "the name of the Worker, its database and its bucket", wranglerConfig.name)
  .addOption(new Option("--account <id>", "the account's id or name").env("CLOUDFLARE_ACCOUNT_ID"))
  .option("--settings <file>", "a file of NAME=value lines, such as provider keys, to store as the Worker's secrets")
  .option("--dry-run", "build and check the upload, and contact nobody")
  .action(async ({ name, account, settings: file, dryRun }: Options) => {
    if (!NAME_PATTERN.test(name)) {
      throw new Error(
        `--name must be 3 to 54 lowercase letters, digits and hyphens, with no leading or trailing hyphen; received "${name}".`,
      );
    }
    const settings = file ? readSettings(file) : {};
    await buildIfStale(["worker", "client"]);
    const temporaryDirectory = mkdtempSync(join(tmpdir(), "callsheet-deploy-"));
    // The directory contains secrets, so it is deleted even if the command is interrupted.
    process.once("exit", () => rmSync(temporaryDirectory, { recursive: true, force: true }));
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
    const wrangler = new Wrangler(name, temporaryDirectory);
    if (!dryRun)
      return deployWorker(wrangler, {
        account,
        settings,
        data: resolve(process.env.CALLSHEET_DATA || DEFAULT_DATA_DIRECTORY),
      });
    console.log((await wrangler.run(["deploy", "--dry-run"]))?.trim());
    console.log(
      `Nothing was changed. A deploy would make a Worker, a D1 database and an R2 bucket, each named ${name}.`,
    );
  });
