import { between, desc, eq, getTableColumns, inArray, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { calls, getMaxPosition, getMinPosition } from "../schema/calls.ts";
import { workflows } from "../schema/workflows.ts";
import { buildMatchQuery, type CallMatch } from "./search-terms.ts";

export type ListedCall = typeof calls.$inferSelect & { workflowName: string | null };

function parseInclusiveEnd(dateTime: string): number {
  return Date.parse(dateTime.includes("T") ? dateTime : `${dateTime}T23:59:59.999Z`);
}

/** Lists calls, newest first. Scans the index backward from `cursor` and stops after `limit` rows. */
export async function listCalls(
  db: D1Database,
  {
    cursor,
    limit,
    since,
    until,
    ...filter
  }: CallMatch & { since?: string; until?: string; cursor?: number; limit: number },
): Promise<ListedCall[]> {
  const minPosition = since ? getMinPosition(Date.parse(since)) : 0;
  const maxPosition = Math.min(until ? getMaxPosition(parseInclusiveEnd(until)) : Infinity, (cursor ?? 2 ** 53) - 1);
  const match = buildMatchQuery(filter);
  // D1 binds every number as a float, and FTS5 seeks only to a bound that is an integer.
  const matching = sql`(select rowid from call_index where call_index match ${match}
    and rowid between cast(${minPosition} as integer) and cast(${maxPosition} as integer) order by rowid desc limit ${limit})`;
  return drizzle(db)
    .select({ ...getTableColumns(calls), workflowName: workflows.name })
    .from(calls)
    .leftJoin(workflows, eq(workflows.id, calls.workflowId))
    .where(match ? inArray(calls.position, matching) : between(calls.position, minPosition, maxPosition))
    .orderBy(desc(calls.position))
    .limit(limit);
}
