import { eq, getTableColumns } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { webhooks } from "./schema/webhooks.ts";

export type StoredWebhook = typeof webhooks.$inferSelect;
type Webhook = Omit<StoredWebhook, "sealedSecret">;

const { sealedSecret: _sealedSecret, ...publicColumns } = getTableColumns(webhooks);

export async function listWebhooks(db: D1Database): Promise<Webhook[]> {
  return drizzle(db).select(publicColumns).from(webhooks).orderBy(webhooks.createdAt);
}

export async function findWebhook(db: D1Database, id: string): Promise<StoredWebhook | undefined> {
  return drizzle(db).select().from(webhooks).where(eq(webhooks.id, id)).get();
}

export async function insertWebhook(db: D1Database, webhook: StoredWebhook): Promise<void> {
  await drizzle(db).insert(webhooks).values(webhook);
}

export async function updateWebhook(
  db: D1Database,
  id: string,
  changes: Partial<Webhook>,
): Promise<Webhook | undefined> {
  // `id` is included so that the SET clause is valid when `changes` is empty.
  return drizzle(db)
    .update(webhooks)
    .set({ ...changes, id })
    .where(eq(webhooks.id, id))
    .returning(publicColumns)
    .get();
}

export async function deleteWebhook(db: D1Database, id: string): Promise<boolean> {
  const { meta } = await drizzle(db).delete(webhooks).where(eq(webhooks.id, id));
  return meta.changes > 0;
}
