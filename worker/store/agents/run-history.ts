import {
  and,
  type Column,
  desc,
  eq,
  getTableColumns,
  gte,
  isNotNull,
  isNull,
  lt,
  lte,
  type SQL,
  sql,
} from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { runDays, runErrors, runs } from "../schema/agents.ts";
import { buildCursorFilter } from "../time-cursor.ts";
import type { RunErrorRow, RunRow } from "./run-writes.ts";

/** A date range filter. `from` and `to` are inclusive UTC dates. */
type Period = { workflowId?: string; from?: string; to?: string };
type Paging = { cursor?: string; limit: number };

export type DayTotals = Omit<typeof runDays.$inferSelect, "workflowId" | "draft">;

function buildEqualityFilter(column: Column, value: string | boolean | undefined): SQL | undefined {
  return value === undefined ? undefined : eq(column, value);
}

function buildPeriodFilter(time: Column, { from, to }: Period): SQL | undefined {
  return and(from ? gte(time, from) : undefined, to ? lte(time, `${to}T23:59:59.999Z`) : undefined);
}

export async function listRuns(
  db: D1Database,
  query: Period & Paging & { status?: string; trigger?: string; chatId?: string; draft?: boolean },
): Promise<RunRow[]> {
  const { counted, ...columns } = getTableColumns(runs);
  return drizzle(db)
    .select(columns)
    .from(runs)
    .where(
      and(
        buildEqualityFilter(runs.workflowId, query.workflowId),
        buildEqualityFilter(runs.status, query.status),
        buildEqualityFilter(runs.trigger, query.trigger),
        buildEqualityFilter(runs.chatId, query.chatId),
        query.draft === undefined ? undefined : (query.draft ? isNull : isNotNull)(runs.version),
        buildPeriodFilter(runs.startedAt, query),
        buildCursorFilter(runs.startedAt, runs.id, query.cursor),
      ),
    )
    .orderBy(desc(runs.startedAt), desc(runs.id))
    .limit(query.limit);
}

/** Returns the ids of up to `limit` finished runs that predate `timestamp`, oldest first. */
export async function listFinishedRunIdsBefore(db: D1Database, timestamp: string, limit: number): Promise<string[]> {
  const rows = await drizzle(db)
    .select({ id: runs.id })
    .from(runs)
    .where(and(lt(runs.startedAt, timestamp), eq(runs.counted, true)))
    .orderBy(runs.startedAt)
    .limit(limit);
  return rows.map(({ id }) => id);
}

export async function listRunErrors(
  db: D1Database,
  query: Period & Paging & { nodeId?: string },
): Promise<RunErrorRow[]> {
  return drizzle(db)
    .select()
    .from(runErrors)
    .where(
      and(
        buildEqualityFilter(runErrors.workflowId, query.workflowId),
        buildEqualityFilter(runErrors.nodeId, query.nodeId),
        buildPeriodFilter(runErrors.at, query),
        buildCursorFilter(runErrors.at, runErrors.id, query.cursor),
      ),
    )
    .orderBy(desc(runErrors.at), desc(runErrors.id))
    .limit(query.limit);
}

/** Returns daily run totals. Reads only `run_days`, so its cost is independent of the run count. */
export async function listDailyTotals(db: D1Database, query: Period & { draft?: boolean }): Promise<DayTotals[]> {
  return drizzle(db)
    .select({
      day: runDays.day,
      status: runDays.status,
      runs: sql<number>`sum(${runDays.runs})`,
      totalMs: sql<number>`sum(${runDays.totalMs})`,
      longestMs: sql<number>`max(${runDays.longestMs})`,
      tokens: sql<number>`sum(${runDays.tokens})`,
    })
    .from(runDays)
    .where(
      and(
        buildEqualityFilter(runDays.workflowId, query.workflowId),
        buildEqualityFilter(runDays.draft, query.draft),
        buildPeriodFilter(runDays.day, query),
      ),
    )
    .groupBy(runDays.day, runDays.status)
    .orderBy(runDays.day);
}
