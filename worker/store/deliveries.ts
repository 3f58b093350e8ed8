import { and, desc, eq, inArray, lt, lte } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { deliveries } from "./schema/webhooks.ts";

export type StoredDelivery = typeof deliveries.$inferSelect;

/** Inserts webhook deliveries, and returns only those that did not already exist. */
export async function queueDeliveries(
  db: D1Database,
  rows: (typeof deliveries.$inferInsert)[],
): Promise<StoredDelivery[]> {
  const orm = drizzle(db);
  const [first, ...rest] = rows.map((row) => orm.insert(deliveries).values(row).onConflictDoNothing().returning());
  return first ? (await orm.batch([first, ...rest])).flat() : [];
}

export async function findDelivery(db: D1Database, id: number): Promise<StoredDelivery | undefined> {
  return drizzle(db).select().from(deliveries).where(eq(deliveries.id, id)).get();
}

/** Lists webhook deliveries, newest first. */
export async function listDeliveries(
  db: D1Database,
  webhookId: string,
  { cursor, limit }: { cursor?: number; limit: number },
): Promise<StoredDelivery[]> {
  return drizzle(db)
    .select()
    .from(deliveries)
    .where(and(eq(deliveries.webhookId, webhookId), cursor ? lt(deliveries.id, cursor) : undefined))
    .orderBy(desc(deliveries.id))
    .limit(limit);
}

export async function listDueDeliveries(db: D1Database, now: string, limit: number): Promise<StoredDelivery[]> {
  return drizzle(db)
    .select()
    .from(deliveries)
    .where(lte(deliveries.nextAttemptAt, now))
    .orderBy(deliveries.nextAttemptAt)
    .limit(limit);
}

/**
 * Updates a delivery with a compare-and-set on `attempts`. Returns undefined if another attempt started after the
 * delivery was read.
 */
export async function updateDelivery(
  db: D1Database,
  { id, attempts }: StoredDelivery,
  changes: Partial<StoredDelivery>,
): Promise<StoredDelivery | undefined> {
  return drizzle(db)
    .update(deliveries)
    .set(changes)
    .where(and(eq(deliveries.id, id), eq(deliveries.attempts, attempts)))
    .returning()
    .get();
}

export async function listDeliveriesBefore(
  db: D1Database,
  timestamp: string,
  limit: number,
): Promise<StoredDelivery[]> {
  return drizzle(db).select().from(deliveries).where(lt(deliveries.createdAt, timestamp)).limit(limit);
}

export async function deleteDeliveries(db: D1Database, ids: number[]): Promise<void> {
  await drizzle(db).delete(deliveries).where(inArray(deliveries.id, ids));
}
