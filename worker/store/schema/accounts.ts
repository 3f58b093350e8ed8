import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Role, Scope } from "../accounts/roles.ts";

const createTimestampColumn = (name: string) => integer(name, { mode: "timestamp_ms" }).notNull();
const createUserIdColumn = (name: string) => text(name).references(() => users.id, { onDelete: "cascade" });

// better-auth reads `users`, `credentials` and `sessions`, and requires these field names.

export const users = sqliteTable("users", {
  id: text().primaryKey(),
  name: text().notNull(),
  email: text().notNull().unique(),
  role: text().$type<Role>().notNull(),
  emailVerified: integer("email_verified", { mode: "boolean" }).notNull(),
  createdAt: createTimestampColumn("created_at"),
  updatedAt: createTimestampColumn("updated_at"),
});

export const credentials = sqliteTable("credentials", {
  id: text().primaryKey(),
  userId: createUserIdColumn("user_id").notNull().unique(),
  accountId: text("account_id").notNull(),
  providerId: text("provider_id").notNull(),
  password: text().notNull(),
  createdAt: createTimestampColumn("created_at"),
  updatedAt: createTimestampColumn("updated_at"),
});

export const sessions = sqliteTable(
  "sessions",
  {
    id: text().primaryKey(),
    userId: createUserIdColumn("user_id").notNull(),
    token: text().notNull().unique(),
    ipAddress: text("ip_address"),
    userAgent: text("user_agent"),
    expiresAt: createTimestampColumn("expires_at"),
    createdAt: createTimestampColumn("created_at"),
    updatedAt: createTimestampColumn("updated_at"),
  },
  (table) => [index("sessions_by_user").on(table.userId)],
);

export const operatorSessions = sqliteTable("operator_sessions", {
  digest: text().primaryKey(),
  expiresAt: integer("expires_at").notNull(),
});

export const invitations = sqliteTable("invitations", {
  id: text().primaryKey(),
  digest: text().notNull().unique(),
  email: text().notNull().unique(),
  role: text().$type<Role>().notNull(),
  /** Set if the invitation is a password reset for this member. */
  memberId: createUserIdColumn("member_id"),
  /** The creator's member id, or null if the creator is the operator. */
  makerId: createUserIdColumn("maker_id"),
  expiresAt: text("expires_at").notNull(),
});

export const apiKeys = sqliteTable("api_keys", {
  id: text().primaryKey(),
  digest: text().notNull().unique(),
  name: text().notNull(),
  hint: text().notNull(),
  scopes: text({ mode: "json" }).$type<Scope[]>().notNull(),
  /** The creator's member id, or null if the creator is the operator. */
  makerId: createUserIdColumn("maker_id"),
  createdAt: text("created_at").notNull(),
  lastUsedOn: text("last_used_on"),
});

/**
 * Failed authentication attempts. `bucket` and `guess` are keyed digests, so no IP address, email or credential is
 * stored.
 */
export const attempts = sqliteTable(
  "attempts",
  { bucket: text().notNull(), guess: text().notNull(), expiresAt: integer("expires_at").notNull() },
  (table) => [primaryKey({ columns: [table.bucket, table.guess] }), index("attempts_by_guess").on(table.guess)],
);
