import { and, desc, eq, type SQL } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { chats } from "../schema/agents.ts";
import { buildCursorFilter } from "../time-cursor.ts";

export type ChatRow = typeof chats.$inferSelect;
type Address = Pick<ChatRow, "workflowId" | "draft" | "id">;

const MAX_TITLE_LENGTH = 80;

function buildChatFilter({ workflowId, draft, id }: Address): SQL | undefined {
  return and(eq(chats.workflowId, workflowId), eq(chats.draft, draft), eq(chats.id, id));
}

export async function createChat(
  db: D1Database,
  fields: Omit<ChatRow, "id" | "createdAt" | "updatedAt">,
): Promise<ChatRow> {
  const now = new Date().toISOString();
  const chat = { ...fields, id: crypto.randomUUID(), createdAt: now, updatedAt: now };
  await drizzle(db).insert(chats).values(chat);
  return chat;
}

/** Upserts the row of a run's chat, for any trigger. Does nothing if the workflow was deleted. */
export async function touchChat(db: D1Database, { workflowId, draft, id }: Address, text: string): Promise<void> {
  const title = text.trim().slice(0, MAX_TITLE_LENGTH).toWellFormed() || null;
  await db
    .prepare(
      `INSERT INTO chats (workflow_id, draft, id, title, created_at, updated_at)
       SELECT id, ?2, ?3, ?4, ?5, ?5 FROM workflows WHERE id = ?1
       ON CONFLICT (workflow_id, draft, id) DO UPDATE SET title = coalesce(title, ?4), updated_at = ?5`,
    )
    .bind(workflowId, Number(draft), id, title, new Date().toISOString())
    .run();
}

export async function findChat(db: D1Database, address: Address): Promise<ChatRow | undefined> {
  return drizzle(db).select().from(chats).where(buildChatFilter(address)).get();
}

export async function findSharedChat(db: D1Database, workflowId: string, token: string): Promise<ChatRow | undefined> {
  return drizzle(db)
    .select()
    .from(chats)
    .where(and(eq(chats.shareToken, token), eq(chats.workflowId, workflowId)))
    .get();
}

export async function listChats(
  db: D1Database,
  { workflowId, draft, cursor, limit }: { workflowId: string; draft: boolean; cursor?: string; limit: number },
): Promise<ChatRow[]> {
  return drizzle(db)
    .select()
    .from(chats)
    .where(
      and(
        eq(chats.workflowId, workflowId),
        eq(chats.draft, draft),
        buildCursorFilter(chats.updatedAt, chats.id, cursor),
      ),
    )
    .orderBy(desc(chats.updatedAt), desc(chats.id))
    .limit(limit);
}

export async function updateChat(
  db: D1Database,
  chat: ChatRow,
  changes: Partial<Pick<ChatRow, "title" | "shareToken">>,
): Promise<ChatRow> {
  await drizzle(db).update(chats).set(changes).where(buildChatFilter(chat));
  return { ...chat, ...changes };
}

export async function deleteChat(db: D1Database, address: Address): Promise<void> {
  await drizzle(db).delete(chats).where(buildChatFilter(address));
}
