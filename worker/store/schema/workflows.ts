import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Person } from "../accounts/person.ts";
import type { Sharing } from "../sharing.ts";
import { createVersionedJsonColumn } from "../stored-document.ts";

export const workflows = sqliteTable(
  "workflows",
  {
    id: text().primaryKey(),
    name: text().notNull(),
    /** The normalized name for search, because SQLite folds case only for ASCII. */
    foldedName: text("folded_name").notNull(),
    kind: text({ enum: ["voice", "agent"] }).notNull(),
    revision: integer().notNull(),
    enabled: integer({ mode: "boolean" }).notNull(),
    publishedVersion: integer("published_version"),
    draftDigest: text("draft_digest").notNull(),
    nodeCount: integer("node_count").notNull(),
    createdAt: text("created_at").notNull(),
    updatedAt: text("updated_at").notNull(),
    owner: text({ mode: "json" }).$type<Person>(),
    sharing: text({ mode: "json" }).$type<Sharing>().notNull(),
    speech: text({ mode: "json" }).notNull(),
    behavior: text({ mode: "json" }).notNull(),
    /**
     * The draft document. It is the last column, so that reading other columns does not traverse its overflow pages.
     */
    draft: createVersionedJsonColumn("The workflow").notNull(),
  },
  (table) => [index("workflows_by_update").on(table.updatedAt, table.id)],
);

const createWorkflowIdColumn = () =>
  text("workflow_id")
    .notNull()
    .references(() => workflows.id, { onDelete: "cascade" });

export const versions = sqliteTable(
  "versions",
  {
    workflowId: createWorkflowIdColumn(),
    version: integer().notNull(),
    digest: text().notNull(),
    nodeCount: integer("node_count").notNull(),
    createdAt: text("created_at").notNull(),
    publishedBy: text("published_by", { mode: "json" }).$type<Person>(),
    document: createVersionedJsonColumn("The workflow").notNull(),
  },
  (table) => [primaryKey({ columns: [table.workflowId, table.version] })],
);

export const numbers = sqliteTable("numbers", {
  number: text().primaryKey(),
  workflowId: createWorkflowIdColumn(),
  carrier: text({ enum: ["twilio", "telnyx"] }).notNull(),
  label: text().notNull(),
});
