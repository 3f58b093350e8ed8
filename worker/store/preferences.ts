import { eq } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { DAY_MS } from "../primitives/days.ts";
import { preferences } from "./schema/preferences.ts";

export const RETENTION_DAYS_KEY = "retentionDays";
export const DEPLOYMENT_ID_KEY = "deploymentId";

/** Returns the retention period in days. The default, null, retains calls and runs indefinitely. */
export async function readRetentionDays(db: D1Database): Promise<number | null> {
  const row = await drizzle(db).select().from(preferences).where(eq(preferences.name, RETENTION_DAYS_KEY)).get();
  return typeof row?.value === "number" ? row.value : null;
}

/** Returns the timestamp before which calls and runs are expired, or undefined if retention is unlimited. */
export async function getRetentionCutoff(db: D1Database, now: number): Promise<number | undefined> {
  const days = await readRetentionDays(db);
  return days === null ? undefined : now - days * DAY_MS;
}

export async function writeRetentionDays(db: D1Database, value: number | null): Promise<void> {
  await drizzle(db)
    .insert(preferences)
    .values({ name: RETENTION_DAYS_KEY, value })
    .onConflictDoUpdate({ target: preferences.name, set: { value } });
}

/**
 * Returns the deployment id, generating it on first use. It distinguishes this deployment's exports from those of other
 * deployments.
 */
export async function getOrCreateDeploymentId(db: D1Database): Promise<string> {
  const orm = drizzle(db);
  const [, [row]] = await orm.batch([
    orm.insert(preferences).values({ name: DEPLOYMENT_ID_KEY, value: crypto.randomUUID() }).onConflictDoNothing(),
    orm.select().from(preferences).where(eq(preferences.name, DEPLOYMENT_ID_KEY)),
  ]);
  return String(row?.value);
}
