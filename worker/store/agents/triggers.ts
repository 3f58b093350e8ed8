import { eq } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { triggers } from "../schema/agents.ts";

export type TriggerRow = typeof triggers.$inferSelect;

export async function findTrigger(db: D1Database, workflowId: string): Promise<TriggerRow | undefined> {
  return drizzle(db).select().from(triggers).where(eq(triggers.workflowId, workflowId)).get();
}

export async function saveTrigger(db: D1Database, trigger: TriggerRow): Promise<void> {
  await drizzle(db).insert(triggers).values(trigger).onConflictDoUpdate({ target: triggers.workflowId, set: trigger });
}

export async function deleteTrigger(db: D1Database, workflowId: string): Promise<void> {
  await drizzle(db).delete(triggers).where(eq(triggers.workflowId, workflowId));
}
