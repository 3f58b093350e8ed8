import { eq, getTableColumns, gt } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { numbers, workflows } from "./schema/workflows.ts";

export type NumberMapping = typeof numbers.$inferSelect;
export type NamedMapping = NumberMapping & { workflowName: string };

function selectNumbers(db: D1Database) {
  return drizzle(db)
    .select({ ...getTableColumns(numbers), workflowName: workflows.name })
    .from(numbers)
    .innerJoin(workflows, eq(workflows.id, numbers.workflowId));
}

export async function findNumber(db: D1Database, e164: string): Promise<NamedMapping | undefined> {
  return selectNumbers(db).where(eq(numbers.number, e164)).get();
}

export async function listNumbers(
  db: D1Database,
  { cursor = "", limit }: { cursor?: string; limit: number },
): Promise<NamedMapping[]> {
  return selectNumbers(db).where(gt(numbers.number, cursor)).orderBy(numbers.number).limit(limit);
}

export async function putNumber(db: D1Database, mapping: NumberMapping): Promise<void> {
  await drizzle(db).insert(numbers).values(mapping).onConflictDoUpdate({ target: numbers.number, set: mapping });
}

export async function deleteNumber(db: D1Database, e164: string): Promise<boolean> {
  const { meta } = await drizzle(db).delete(numbers).where(eq(numbers.number, e164));
  return meta.changes > 0;
}
