import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { EventType } from "../webhook-events.ts";

export const webhooks = sqliteTable("webhooks", {
  id: text().primaryKey(),
  url: text().notNull(),
  events: text({ mode: "json" }).$type<EventType[]>().notNull(),
  enabled: integer({ mode: "boolean" }).notNull(),
  sealedSecret: text("sealed_secret").notNull(),
  createdAt: text("created_at").notNull(),
});

export const deliveries = sqliteTable(
  "deliveries",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    /**
     * The webhook's id. Not a foreign key, because the row references the body in R2 and must be retained until both
     * expire.
     */
    webhookId: text("webhook_id").notNull(),
    eventId: text("event_id").notNull(),
    type: text().$type<EventType>().notNull(),
    /** The R2 key of the request body. A long call's record exceeds D1's row size limit. */
    bodyKey: text("body_key").notNull(),
    status: text({ enum: ["pending", "delivered", "failed"] }).notNull(),
    attempts: integer().notNull(),
    responseStatus: integer("response_status"),
    error: text(),
    createdAt: text("created_at").notNull(),
    nextAttemptAt: text("next_attempt_at"),
  },
  (table) => [
    uniqueIndex("deliveries_once").on(table.eventId, table.webhookId),
    index("deliveries_by_webhook").on(table.webhookId),
    index("deliveries_due").on(table.nextAttemptAt),
    index("deliveries_by_age").on(table.createdAt),
  ],
);
