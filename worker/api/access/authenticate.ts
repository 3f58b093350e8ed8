import { getCookie } from "hono/cookie";
import { timingSafeEqual } from "hono/utils/buffer";
import { authenticateApiKey, KEY_PREFIX } from "../../store/accounts/keys.ts";
import { ApiError } from "../errors.ts";
import type { ApiContext } from "../router.ts";
import { type Actor, createActor } from "./actor.ts";
import {
  endOperatorSession,
  getCookieName,
  isOperatorSession,
  operator,
  operatorActor,
  requireOperatorToken,
} from "./operator.ts";
import { rateLimitTokenAuth } from "./rate-limit.ts";

/** Imports better-auth lazily, so that startup and bearer token requests do not load it. */
export function loadMembers(): Promise<typeof import("./members.ts")> {
  return import("./members.ts");
}

async function findTokenActor(c: ApiContext, token: string): Promise<Actor | undefined> {
  if (await timingSafeEqual(requireOperatorToken(c), token)) return operatorActor;
  const key = token.startsWith(KEY_PREFIX) ? await authenticateApiKey(c.env.DB, token) : undefined;
  return key && createActor(key.maker ?? operator, key.scopes);
}

export async function authenticateToken(c: ApiContext, token: string): Promise<Actor> {
  const actor = await rateLimitTokenAuth(c, token, await findTokenActor(c, token));
  if (actor) return actor;
  throw new ApiError(401, "unauthorized", "Invalid token: it matches neither CALLSHEET_TOKEN nor an active API key.");
}

function hasMemberCookie(c: ApiContext): boolean {
  return Boolean(getCookie(c, getCookieName(c, "member")));
}

export async function authenticateSession(c: ApiContext): Promise<Actor | undefined> {
  requireOperatorToken(c);
  if (await isOperatorSession(c)) return operatorActor;
  return hasMemberCookie(c) ? (await loadMembers()).findSessionMember(c) : undefined;
}

export async function endSessions(c: ApiContext): Promise<void> {
  await endOperatorSession(c);
  if (hasMemberCookie(c)) await (await loadMembers()).endMemberSession(c);
}

/** Starts a member session and ends the operator session, because a browser has only one session. */
export async function signInMember(c: ApiContext, email: string, password: string): Promise<Actor> {
  const actor = await (await loadMembers()).startMemberSession(c, { email, password });
  await endOperatorSession(c);
  return actor;
}
