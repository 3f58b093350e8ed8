import { and, eq } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { memories } from "../schema/agents.ts";

export type MemoryRow = typeof memories.$inferSelect;
type Address = Omit<MemoryRow, "chatId">;

const INSERT_MEMORY =
  "INSERT OR IGNORE INTO memories (workflow_id, draft, chat_id, id) SELECT id, ?, ?, ? FROM workflows WHERE id = ?";

/**
 * Adds a memory to the `memories` index. Must be called before the memory is written. Returns false if the workflow was
 * deleted.
 */
export async function registerMemory(
  db: D1Database,
  { workflowId, draft, id }: Address,
  chatId = "",
): Promise<boolean> {
  const [, workflow] = await db.batch([
    db.prepare(INSERT_MEMORY).bind(Number(draft), chatId, id, workflowId),
    db.prepare("SELECT 1 FROM workflows WHERE id = ?").bind(workflowId),
  ]);
  return Boolean(workflow?.results.length);
}

/** Lists a workflow's memories. With `draft` and `chatId`, lists only those that the chat wrote to. */
export function listMemories(
  db: D1Database,
  { workflowId, draft, chatId }: { workflowId: string } & Partial<Pick<MemoryRow, "draft" | "chatId">>,
  limit: number,
): Promise<MemoryRow[]> {
  const chatFilters = draft === undefined || !chatId ? [] : [eq(memories.draft, draft), eq(memories.chatId, chatId)];
  return drizzle(db)
    .select()
    .from(memories)
    .where(and(eq(memories.workflowId, workflowId), ...chatFilters))
    .limit(limit);
}

export async function deleteMemory(db: D1Database, { workflowId, draft, chatId, id }: MemoryRow): Promise<void> {
  await db
    .prepare("DELETE FROM memories WHERE workflow_id = ? AND draft = ? AND chat_id = ? AND id = ?")
    .bind(workflowId, Number(draft), chatId, id)
    .run();
}
