import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { workflows } from "./workflows.ts";

const createWorkflowIdColumn = () =>
  text("workflow_id")
    .notNull()
    .references(() => workflows.id, { onDelete: "cascade" });

/** One row per run. Rows and their Run objects are retained after the workflow is deleted. */
export const runs = sqliteTable(
  "runs",
  {
    id: text().primaryKey(),
    workflowId: text("workflow_id").notNull(),
    version: integer(),
    trigger: text().notNull(),
    chatId: text("chat_id"),
    status: text().notNull(),
    error: text(),
    startedAt: text("started_at").notNull(),
    durationMs: integer("duration_ms"),
    usage: text({ mode: "json" }).notNull(),
    /** Set in the batch that adds the run to `run_days`, so that it is counted once. */
    counted: integer({ mode: "boolean" }).notNull().default(false),
  },
  (table) => [
    index("runs_by_start").on(table.startedAt, table.id),
    index("runs_by_workflow").on(table.workflowId, table.startedAt, table.id),
  ],
);

export const runErrors = sqliteTable(
  "run_errors",
  {
    /** The primary key, in the format `<runId>:<nodeRunId>`. */
    id: text().primaryKey(),
    workflowId: createWorkflowIdColumn(),
    runId: text("run_id").notNull(),
    nodeId: text("node_id"),
    nodeRunId: text("node_run_id"),
    message: text().notNull(),
    at: text().notNull(),
  },
  (table) => [
    index("run_errors_by_time").on(table.at, table.id),
    index("run_errors_by_workflow").on(table.workflowId, table.at, table.id),
  ],
);

export const runDays = sqliteTable(
  "run_days",
  {
    workflowId: createWorkflowIdColumn(),
    day: text().notNull(),
    draft: integer({ mode: "boolean" }).notNull(),
    status: text().notNull(),
    runs: integer().notNull(),
    totalMs: integer("total_ms").notNull(),
    longestMs: integer("longest_ms").notNull(),
    tokens: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.workflowId, table.day, table.draft, table.status] })],
);

export const chats = sqliteTable(
  "chats",
  {
    workflowId: createWorkflowIdColumn(),
    draft: integer({ mode: "boolean" }).notNull(),
    id: text().notNull(),
    title: text(),
    shareToken: text("share_token").unique(),
    createdAt: text("created_at").notNull(),
    updatedAt: text("updated_at").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.workflowId, table.draft, table.id] }),
    index("chats_by_update").on(table.workflowId, table.draft, table.updatedAt, table.id),
  ],
);

/**
 * An index of memory stored under an id other than the chat id. It is needed because Durable Objects cannot be
 * enumerated.
 */
export const memories = sqliteTable(
  "memories",
  {
    workflowId: createWorkflowIdColumn(),
    draft: integer({ mode: "boolean" }).notNull(),
    /** The id of a chat that wrote to this memory. Empty for a call or a run without a chat. */
    chatId: text("chat_id").notNull(),
    id: text().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.workflowId, table.draft, table.id, table.chatId] }),
    index("memories_by_chat").on(table.workflowId, table.draft, table.chatId),
  ],
);

export const triggers = sqliteTable("triggers", {
  workflowId: createWorkflowIdColumn().primaryKey(),
  secretDigest: text("secret_digest").notNull(),
  start: text(),
  createdAt: text("created_at").notNull(),
});
