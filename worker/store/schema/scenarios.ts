import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { createVersionedJsonColumn } from "../stored-document.ts";
import { workflows } from "./workflows.ts";

export const scenarios = sqliteTable(
  "scenarios",
  {
    /** The sort key for listing and running scenarios. */
    position: integer().primaryKey(),
    id: text().notNull().unique(),
    workflowId: text("workflow_id")
      .notNull()
      .references(() => workflows.id, { onDelete: "cascade" }),
    revision: integer().notNull(),
    scenario: createVersionedJsonColumn("The scenario").notNull(),
  },
  (table) => [index("scenarios_by_workflow").on(table.workflowId)],
);
