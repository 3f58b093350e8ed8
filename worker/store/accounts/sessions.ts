import { and, eq, gt } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { operatorSessions } from "../schema/accounts.ts";

export async function addOperatorSession(db: D1Database, digest: string, expiresAt: number): Promise<void> {
  await drizzle(db).insert(operatorSessions).values({ digest, expiresAt });
}

export async function hasOperatorSession(db: D1Database, digest: string): Promise<boolean> {
  const unexpiredFilter = and(eq(operatorSessions.digest, digest), gt(operatorSessions.expiresAt, Date.now()));
  return (await drizzle(db).$count(operatorSessions, unexpiredFilter)) > 0;
}

export async function deleteOperatorSession(db: D1Database, digest: string): Promise<void> {
  await drizzle(db).delete(operatorSessions).where(eq(operatorSessions.digest, digest));
}
