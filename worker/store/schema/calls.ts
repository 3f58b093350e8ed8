import { index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** One row per finished call. The row and the R2 log are retained after the workflow is deleted. */
export const calls = sqliteTable("calls", {
  /** Increases with the start time, so it serves as the sort key, the date filter and the cursor. */
  position: integer().primaryKey(),
  id: text().notNull().unique(),
  workflowId: text("workflow_id").notNull(),
  ran: text({ enum: ["version", "draft", "behavior"] }).notNull(),
  version: integer(),
  channel: text({ enum: ["text", "web", "phone"] }).notNull(),
  from: text("from_number"),
  to: text("to_number"),
  outcome: text(),
  startedAt: text("started_at").notNull(),
  durationMs: integer("duration_ms").notNull(),
  turns: integer().notNull(),
  replyMs: integer("reply_ms"),
  costUsd: real("cost_usd").notNull(),
  preview: text().notNull(),
  /** JSON of the call variables that fit in a CSV cell. Used by the CSV export. */
  variables: text().notNull(),
});

/** Daily call aggregates. They contain no caller data, and are retained when a call is deleted. */
export const callRollups = sqliteTable(
  "call_rollups",
  {
    workflowId: text("workflow_id").notNull(),
    day: text().notNull(),
    /** A version's number, `draft` or `behavior`. */
    version: text().notNull(),
    totals: text({ mode: "json" }).$type<Record<string, number>>().notNull(),
    /** Counts per node and edge, in a separate column so that cross-workflow queries can skip it. */
    paths: text({ mode: "json" }).$type<Record<string, number>>().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.workflowId, table.day, table.version] }),
    index("call_rollups_by_day").on(table.day),
  ],
);

/** A call's `position` is `timestampMs * SEQUENCE_RANGE` plus its sequence number within that millisecond. */
export const SEQUENCE_RANGE = 1024;

export function getMinPosition(timestampMs: number): number {
  return timestampMs * SEQUENCE_RANGE;
}

export function getMaxPosition(timestampMs: number): number {
  return getMinPosition(timestampMs + 1) - 1;
}
