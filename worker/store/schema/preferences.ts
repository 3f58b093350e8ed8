import { sqliteTable, text } from "drizzle-orm/sqlite-core";

export const preferences = sqliteTable("preferences", {
  name: text().primaryKey(),
  value: text({ mode: "json" }),
});
