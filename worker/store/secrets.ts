import { eq } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { secrets } from "./schema/secrets.ts";

export type SecretRow = typeof secrets.$inferSelect;

export async function readSecrets(db: D1Database): Promise<SecretRow[]> {
  return drizzle(db).select().from(secrets).orderBy(secrets.name);
}

export async function writeSecret(db: D1Database, row: SecretRow): Promise<void> {
  await drizzle(db).insert(secrets).values(row).onConflictDoUpdate({ target: secrets.name, set: row });
}

/** Deletes the secret `name`, and returns whether it existed. */
export async function deleteSecret(db: D1Database, name: string): Promise<boolean> {
  const deleted = await drizzle(db).delete(secrets).where(eq(secrets.name, name)).returning({ name: secrets.name });
  return deleted.length > 0;
}
