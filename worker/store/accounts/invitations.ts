import { and, asc, eq, gt, type SQL } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { computeSha256 } from "../../primitives/crypto.ts";
import { DAY_MS } from "../../primitives/days.ts";
import { invitations } from "../schema/accounts.ts";
import { getMemberId, type Person } from "./person.ts";

const INVITATION_TTL_MS = 7 * DAY_MS;

const { id, email, role, memberId, expiresAt } = invitations;
const publicColumns = { id, email, role, memberId, expiresAt };

type Invitation = Pick<typeof invitations.$inferSelect, keyof typeof publicColumns>;

function buildUnexpiredFilter(token?: string): SQL | undefined {
  const tokenFilter = token === undefined ? undefined : eq(invitations.digest, computeSha256(token));
  return and(tokenFilter, gt(expiresAt, new Date().toISOString()));
}

/** Stores an invitation, replacing any previous one for the same email address. */
export async function saveInvitation(
  db: D1Database,
  invitee: Pick<Invitation, "email" | "role" | "memberId">,
  { token, maker: creator }: { token: string; maker: Person },
): Promise<Invitation> {
  const invitation = {
    ...invitee,
    id: crypto.randomUUID(),
    expiresAt: new Date(Date.now() + INVITATION_TTL_MS).toISOString(),
  };
  const row = { ...invitation, digest: computeSha256(token), makerId: getMemberId(creator) };
  await drizzle(db).insert(invitations).values(row).onConflictDoUpdate({ target: email, set: row });
  return invitation;
}

export async function listInvitations(db: D1Database): Promise<Invitation[]> {
  return drizzle(db).select(publicColumns).from(invitations).where(buildUnexpiredFilter()).orderBy(asc(email));
}

export async function findInvitation(db: D1Database, token: string): Promise<Invitation | undefined> {
  return drizzle(db).select(publicColumns).from(invitations).where(buildUnexpiredFilter(token)).get();
}

/** Atomically deletes and returns the invitation, so only one of several concurrent requests succeeds. */
export async function claimInvitation(db: D1Database, token: string): Promise<Invitation | undefined> {
  return drizzle(db).delete(invitations).where(buildUnexpiredFilter(token)).returning(publicColumns).get();
}

export async function deleteInvitation(db: D1Database, invitationId: string): Promise<boolean> {
  return (await drizzle(db).delete(invitations).where(eq(id, invitationId))).meta.changes > 0;
}
