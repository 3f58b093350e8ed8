import { lte } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import type { Env } from "../../env.ts";
import { attempts, invitations, operatorSessions, sessions } from "../schema/accounts.ts";

/** Deletes expired rows. This is only cleanup, because every read also checks `expiresAt`. */
export async function expireAccess({ DB }: Env, now: number): Promise<void> {
  const orm = drizzle(DB);
  await orm.batch([
    orm.delete(attempts).where(lte(attempts.expiresAt, now)),
    orm.delete(operatorSessions).where(lte(operatorSessions.expiresAt, now)),
    orm.delete(sessions).where(lte(sessions.expiresAt, new Date(now))),
    orm.delete(invitations).where(lte(invitations.expiresAt, new Date(now).toISOString())),
  ]);
}
