import { sqliteTable, text } from "drizzle-orm/sqlite-core";

export const secrets = sqliteTable("secrets", {
  name: text().primaryKey(),
  hosts: text({ mode: "json" }).$type<string[]>().notNull(),
  sealed: text().notNull(),
  updatedAt: text("updated_at").notNull(),
});
