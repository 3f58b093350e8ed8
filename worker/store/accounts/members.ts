import { and, asc, eq, type SQL, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { credentials, invitations, sessions, users } from "../schema/accounts.ts";
import { workflows } from "../schema/workflows.ts";
import { OPERATOR } from "./person.ts";
import type { Role } from "./roles.ts";

export type MemberRow = Pick<typeof users.$inferSelect, "id" | "name" | "email" | "role">;

type Member = MemberRow & { createdAt: string };
type NewMember = { name: string; email: string; passwordHash: string };

async function selectMembers(db: D1Database, filter?: SQL): Promise<Member[]> {
  const { id, name, email, role, createdAt } = users;
  const rows = await drizzle(db)
    .select({ id, name, email, role, createdAt })
    .from(users)
    .where(filter)
    .orderBy(asc(createdAt));
  return rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() }));
}

export function listMembers(db: D1Database): Promise<Member[]> {
  return selectMembers(db);
}

export async function findMember(
  db: D1Database,
  selector: { id: string } | { email: string },
): Promise<Member | undefined> {
  return (await selectMembers(db, "id" in selector ? eq(users.id, selector.id) : eq(users.email, selector.email)))[0];
}

export async function hasMembers(db: D1Database): Promise<boolean> {
  return Boolean(await drizzle(db).select({ id: users.id }).from(users).limit(1).get());
}

/** Upserts the credential row in better-auth's format. Writes nothing if the member does not exist. */
function insertPassword(db: D1Database, id: string, passwordHash: string) {
  const now = Date.now();
  return drizzle(db)
    .insert(credentials)
    .select(sql`select id, id, id, 'credential', ${passwordHash}, ${now}, ${now} from ${users} where id = ${id}`)
    .onConflictDoUpdate({ target: credentials.id, set: { password: passwordHash, updatedAt: new Date(now) } });
}

async function insertMember(
  db: D1Database,
  id: string,
  member: NewMember & { role: Role },
  condition: SQL,
): Promise<boolean> {
  const { name, email, role, passwordHash } = member;
  const now = Date.now();
  const insert = drizzle(db)
    .insert(users)
    .select(sql`select ${id}, ${name}, ${email}, ${role}, 0, ${now}, ${now} where ${condition}`);
  const [{ meta }] = await drizzle(db).batch([insert, insertPassword(db, id, passwordHash)]);
  return meta.changes > 0;
}

/** Inserts `member`. Returns false if the email address already has an account. */
export function addMember(db: D1Database, member: NewMember & { role: Role }): Promise<boolean> {
  const isNew = sql`not exists (select 1 from ${users} where email = ${member.email})`;
  return insertMember(db, crypto.randomUUID(), member, isNew);
}

/**
 * Inserts the first owner and transfers the operator's workflows to that member. Returns false if any member exists.
 */
export async function addFirstOwner(db: D1Database, member: NewMember): Promise<boolean> {
  const id = crypto.randomUUID();
  if (!(await insertMember(db, id, { ...member, role: "owner" }, sql`not exists (select 1 from ${users})`)))
    return false;
  await drizzle(db)
    .update(workflows)
    .set({ owner: { id, name: member.name } })
    .where(sql`${workflows.owner} ->> 'id' = ${OPERATOR.id}`);
  return true;
}

export async function setPassword(db: D1Database, id: string, passwordHash: string): Promise<void> {
  await insertPassword(db, id, passwordHash);
}

/** Deletes a member's password, sessions and created invitations, since the password may have been compromised. */
export async function revokeCredentials(db: D1Database, id: string): Promise<void> {
  const orm = drizzle(db);
  await orm.batch([
    orm.delete(credentials).where(eq(credentials.userId, id)),
    orm.delete(sessions).where(eq(sessions.userId, id)),
    orm.delete(invitations).where(eq(invitations.makerId, id)),
  ]);
}

/**
 * Builds the SQL condition that an owner other than `id` exists. It is evaluated inside the write, so concurrent
 * removals cannot remove every owner.
 */
function buildOtherOwnerCondition(id: string): SQL {
  return sql`exists (select 1 from ${users} as other where other.role = 'owner' and other.id != ${id})`;
}

/**
 * Sets a member's role. Returns false for the last owner. Deletes a demoted owner's invitations, which could be used to
 * regain the role.
 */
export async function setRole(db: D1Database, id: string, role: Role): Promise<boolean> {
  const orm = drizzle(db);
  const update = orm
    .update(users)
    .set({ role, updatedAt: new Date() })
    .where(and(eq(users.id, id), role === "owner" ? undefined : buildOtherOwnerCondition(id)));
  const isDemoted = sql`(select role from ${users} where id = ${id}) != 'owner'`;
  const [{ meta }] = await orm.batch([
    update,
    orm.delete(invitations).where(and(eq(invitations.makerId, id), isDemoted)),
  ]);
  return meta.changes > 0;
}

/**
 * Deletes a member. Returns false for the last owner. Cascades to sessions, API keys and invitations, but not to
 * workflows.
 */
export async function deleteMember(db: D1Database, id: string): Promise<boolean> {
  const { meta } = await drizzle(db)
    .delete(users)
    .where(and(eq(users.id, id), buildOtherOwnerCondition(id)));
  return meta.changes > 0;
}
