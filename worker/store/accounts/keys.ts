import { desc, eq } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { computeSha256 } from "../../primitives/crypto.ts";
import { toUtcDate } from "../../primitives/days.ts";
import { apiKeys, users } from "../schema/accounts.ts";
import type { MemberRow } from "./members.ts";
import { getMemberId, OPERATOR, type Person } from "./person.ts";
import type { Scope } from "./roles.ts";

export const KEY_PREFIX = "csk_";
const HINT_LENGTH = 8;

type ApiKey = Omit<typeof apiKeys.$inferSelect, "digest" | "makerId"> & { maker: Person };

export async function createKey(
  db: D1Database,
  { key, name, scopes, maker }: { key: string; name: string; scopes: Scope[]; maker: Person },
): Promise<ApiKey> {
  const hint = key.slice(0, HINT_LENGTH);
  const publicFields = {
    id: crypto.randomUUID(),
    name,
    hint,
    scopes,
    createdAt: new Date().toISOString(),
    lastUsedOn: null,
  };
  await drizzle(db)
    .insert(apiKeys)
    .values({ ...publicFields, digest: computeSha256(key), makerId: getMemberId(maker) });
  return { ...publicFields, maker };
}

export async function listKeys(db: D1Database): Promise<ApiKey[]> {
  const { id, name, hint, scopes, createdAt, lastUsedOn } = apiKeys;
  const rows = await drizzle(db)
    .select({ id, name, hint, scopes, createdAt, lastUsedOn, maker: { id: users.id, name: users.name } })
    .from(apiKeys)
    .leftJoin(users, eq(users.id, apiKeys.makerId))
    .orderBy(desc(createdAt));
  return rows.map((row) => ({ ...row, maker: row.maker ?? OPERATOR }));
}

/** Looks up `key` and updates `lastUsedOn`, with at most one write per day. `maker` is null for the operator. */
export async function authenticateApiKey(
  db: D1Database,
  key: string,
): Promise<{ scopes: Scope[]; maker: MemberRow | null } | undefined> {
  const digestFilter = eq(apiKeys.digest, computeSha256(key));
  const { id, name, email, role } = users;
  const row = await drizzle(db)
    .select({ scopes: apiKeys.scopes, lastUsedOn: apiKeys.lastUsedOn, maker: { id, name, email, role } })
    .from(apiKeys)
    .leftJoin(users, eq(users.id, apiKeys.makerId))
    .where(digestFilter)
    .get();
  const lastUsedOn = toUtcDate(Date.now());
  if (row && row.lastUsedOn !== lastUsedOn) await drizzle(db).update(apiKeys).set({ lastUsedOn }).where(digestFilter);
  return row;
}

export async function deleteKey(db: D1Database, id: string): Promise<boolean> {
  return (await drizzle(db).delete(apiKeys).where(eq(apiKeys.id, id))).meta.changes > 0;
}
