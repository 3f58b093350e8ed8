import { cpSync, existsSync, mkdtempSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { migrateDataDirectory } from "../../cli/local/runtime.ts";

const TMPFS_PATH = "/dev/shm";
const MIN_TMPFS_BYTES = 2 ** 30;

/** Creates an empty temporary directory. Prefers tmpfs during a test run, because SQLite calls fsync on each commit. */
export function createDataDirectory(): string {
  const stats = process.env.VITEST && existsSync(TMPFS_PATH) ? statfsSync(TMPFS_PATH) : undefined;
  const parent = stats && stats.bavail * stats.bsize >= MIN_TMPFS_BYTES ? TMPFS_PATH : tmpdir();
  return mkdtempSync(join(parent, "callsheet-"));
}

/**
 * Copies the database that the global setup migrated, which saves one workerd process per app. Outside Vitest there is
 * no template, so the migrations run.
 */
export async function copyMigratedDatabase(dataDirectory: string): Promise<void> {
  const templateDirectory = process.env.CALLSHEET_TEST_DATABASE_TEMPLATE;
  if (templateDirectory) cpSync(templateDirectory, dataDirectory, { recursive: true });
  else await migrateDataDirectory(dataDirectory);
}
