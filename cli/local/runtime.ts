import { Miniflare, MiniflareCoreError } from "miniflare";
import { applyPendingMigrations } from "./migrate.ts";
import { buildDatabaseOptions, buildRuntimeOptions, type RuntimeRequest } from "./runtime-options.ts";

export type Runtime = { origin: string; miniflare: Miniflare };

export async function getDatabase(miniflare: Miniflare): Promise<D1Database> {
  return (await miniflare.getD1Database("DB")) as unknown as D1Database;
}

/** Applies pending migrations in a separate runtime, so that no request or alarm runs against an outdated schema. */
export async function migrateDataDirectory(dataDirectory: string): Promise<void> {
  const miniflare = new Miniflare(buildDatabaseOptions(dataDirectory));
  try {
    await applyPendingMigrations(await getDatabase(miniflare));
  } finally {
    await miniflare.dispose();
  }
}

/** Migrates the data directory, then runs the built Worker in workerd on loopback. */
export async function startRuntime(request: RuntimeRequest): Promise<Runtime> {
  await migrateDataDirectory(request.data);
  return launchRuntime(request);
}

/** Like `startRuntime`, for a data directory that has no pending migrations. */
export async function launchRuntime(request: RuntimeRequest): Promise<Runtime> {
  const miniflare = new Miniflare(buildRuntimeOptions(request));
  try {
    return { origin: (await miniflare.ready).origin, miniflare };
  } catch (error) {
    // `dispose` rethrows the startup error if the runtime failed to start, so its rejection is ignored.
    await miniflare.dispose().catch(() => {});
    if (error instanceof MiniflareCoreError && error.code === "ERR_ADDRESS_IN_USE") {
      throw new Error(
        `Port ${request.port} is in use. Stop the process that listens on it, or set PORT to a different port.`,
      );
    }
    throw error;
  }
}
