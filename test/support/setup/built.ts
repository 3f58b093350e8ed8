import { rmSync } from "node:fs";
import { buildIfStale } from "../../../cli/build.ts";
import { migrateDataDirectory } from "../../../cli/local/runtime.ts";
import { createDataDirectory } from "../data-directory.ts";

/** Builds the Worker and the CLI, and migrates the database template that `startApp` copies. Returns the teardown. */
export async function setup(): Promise<() => void> {
  if (process.env.CALLSHEET_TEST_DATABASE_TEMPLATE) return () => {};
  const templateDirectory = createDataDirectory();
  await Promise.all([buildIfStale(["worker", "cli"]), migrateDataDirectory(templateDirectory)]);
  process.env.CALLSHEET_TEST_DATABASE_TEMPLATE = templateDirectory;
  return () => rmSync(templateDirectory, { recursive: true });
}
