import { and, between, eq, type SQL, sql } from "drizzle-orm";
import type { BatchItem } from "drizzle-orm/batch";
import { drizzle } from "drizzle-orm/d1";
import { callRollups } from "../schema/calls.ts";

export type Rollup = typeof callRollups.$inferSelect;
export type RollupRange = { workflowId?: string; since: string; until: string };

/** Sums two JSON counter objects by key in SQL, so that concurrent writes lose no updates. */
function buildCounterSumSql(column: "totals" | "paths"): SQL {
  return sql.raw(`(select json_group_object(key, total) from (select key, sum(value) as total from (
    select key, value from json_each(call_rollups.${column}) union all select key, value from json_each(excluded.${column})
  ) group by key))`);
}

/** Returns an upsert statement for the batch that inserts the call. */
export function addToRollup(db: D1Database, rollup: Rollup): BatchItem<"sqlite"> {
  const { workflowId, day, version } = callRollups;
  return drizzle(db)
    .insert(callRollups)
    .values(rollup)
    .onConflictDoUpdate({
      target: [workflowId, day, version],
      set: { totals: buildCounterSumSql("totals"), paths: buildCounterSumSql("paths") },
    });
}

/**
 * Returns daily rollups, oldest first. Node and edge ids are scoped to a workflow, so `paths` is empty unless
 * `workflowId` is set.
 */
export async function readRollups(db: D1Database, { workflowId, since, until }: RollupRange): Promise<Rollup[]> {
  const { day, version, totals, paths } = callRollups;
  return drizzle(db)
    .select({
      workflowId: callRollups.workflowId,
      day,
      version,
      totals,
      paths: workflowId ? paths : sql`'{}'`.mapWith(paths),
    })
    .from(callRollups)
    .where(and(workflowId ? eq(callRollups.workflowId, workflowId) : undefined, between(day, since, until)))
    .orderBy(day);
}
