import { and, count, eq, gt, or, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { attempts } from "../schema/accounts.ts";

type Attempt = { bucket: string; guess: string };

function selectCount(db: D1Database, bucket: string) {
  return drizzle(db)
    .select({ attemptCount: count() })
    .from(attempts)
    .where(and(eq(attempts.bucket, bucket), gt(attempts.expiresAt, Date.now())));
}

export async function countAttempts(db: D1Database, bucket: string): Promise<number> {
  return (await selectCount(db, bucket).get())?.attemptCount ?? 0;
}

/**
 * Records an authentication attempt and returns the previous count. A bucket at `limit` is not updated, so further
 * attempts neither add rows nor extend the lockout.
 */
export async function recordAttempt(
  db: D1Database,
  { bucket, guess: credentialDigest, limit, windowMs }: Attempt & { limit: number; windowMs: number },
): Promise<number> {
  const orm = drizzle(db);
  const expiresAt = Date.now() + windowMs;
  const upsert = orm
    .insert(attempts)
    .select(sql`select ${bucket}, ${credentialDigest}, ${expiresAt} where ${selectCount(db, bucket)} < ${limit}`)
    .onConflictDoUpdate({ target: [attempts.bucket, attempts.guess], set: { expiresAt } });
  const [[before]] = await orm.batch([selectCount(db, bucket), upsert]);
  return before?.attemptCount ?? 0;
}

/** Deletes all attempts in `bucket`, and the attempts with the same credential digest in other buckets. */
export async function clearAttempts(db: D1Database, { bucket, guess: credentialDigest }: Attempt): Promise<void> {
  await drizzle(db)
    .delete(attempts)
    .where(or(eq(attempts.bucket, bucket), eq(attempts.guess, credentialDigest)));
}
