import { eq, inArray, lt, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { calls, getMaxPosition, getMinPosition } from "../schema/calls.ts";
import { addToRollup, type Rollup } from "./rollups.ts";

/**
 * The FTS5 call search table. `rowid` equals `calls.position`. A custom migration creates the table, because
 * drizzle-kit does not support virtual tables.
 */
const callIndex = sqliteTable("call_index", { rowid: integer().notNull(), terms: text().notNull() });

type CallRow = Omit<typeof calls.$inferSelect, "position">;

/** The data that D1 stores for one call. */
export type CallEntry = { row: CallRow; terms: string; rollup: Rollup };

export async function hasCall(db: D1Database, id: string): Promise<boolean> {
  return Boolean(await drizzle(db).select({ id: calls.id }).from(calls).where(eq(calls.id, id)).get());
}

/**
 * Inserts a call's row, index terms and rollup. Idempotent: a duplicate id rolls back the whole batch, so no call is
 * counted twice.
 */
export async function insertCall(db: D1Database, { row, terms, rollup }: CallEntry): Promise<void> {
  const orm = drizzle(db);
  const startedAtMs = Date.parse(row.startedAt);
  const minPosition = getMinPosition(startedAtMs);
  const position = sql`(select coalesce(max(position) + 1, ${minPosition}) from ${calls}
    where position between ${minPosition} and ${getMaxPosition(startedAtMs)})`;
  try {
    await orm.batch([
      orm.insert(calls).values({ ...row, position }),
      orm.insert(callIndex).select(sql`select position, ${terms} from ${calls} where id = ${row.id}`),
      addToRollup(db, rollup),
    ]);
  } catch (error) {
    if (!(await hasCall(db, row.id))) throw error;
  }
}

/** Indexes calls whose rows already exist. Idempotent. */
export async function indexCalls(db: D1Database, entries: CallEntry[]): Promise<void> {
  const index = db.prepare(
    "INSERT OR REPLACE INTO call_index (rowid, terms) SELECT position, ? FROM calls WHERE id = ?",
  );
  if (entries.length > 0) await db.batch(entries.map(({ row, terms }) => index.bind(terms, row.id)));
}

/** Deletes calls by id. Accepts up to 100 ids, which is D1's limit on bound parameters. */
export async function deleteCallRows(db: D1Database, ids: string[]): Promise<void> {
  const orm = drizzle(db);
  const positions = orm.select({ position: calls.position }).from(calls).where(inArray(calls.id, ids));
  await orm.batch([
    orm.delete(callIndex).where(inArray(callIndex.rowid, positions)),
    orm.delete(calls).where(inArray(calls.id, ids)),
  ]);
}

/** Returns the ids of up to `limit` calls that predate `timestampMs`, oldest first. */
export async function listCallIdsBefore(db: D1Database, timestampMs: number, limit: number): Promise<string[]> {
  const rows = await drizzle(db)
    .select({ id: calls.id })
    .from(calls)
    .where(lt(calls.position, getMinPosition(timestampMs)))
    .orderBy(calls.position)
    .limit(limit);
  return rows.map(({ id }) => id);
}
