import { createHmac } from "node:crypto";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { generateRandomToken } from "../../primitives/crypto.ts";
import { OPERATOR } from "../../store/accounts/person.ts";
import { addOperatorSession, deleteOperatorSession, hasOperatorSession } from "../../store/accounts/sessions.ts";
import { ApiError } from "../errors.ts";
import type { ApiContext } from "../router.ts";
import { createActor } from "./actor.ts";

export const SESSION_SECONDS = 30 * 24 * 60 * 60;

/** The principal that `CALLSHEET_TOKEN` authenticates: an owner without an account. */
export const operator = { ...OPERATOR, email: null, role: "owner" } as const;
export const operatorActor = createActor(operator);

export function requireOperatorToken(c: ApiContext): string {
  if (c.env.CALLSHEET_TOKEN) return c.env.CALLSHEET_TOKEN;
  const message = "CALLSHEET_TOKEN is not set, so all requests are rejected. Set that secret.";
  throw new ApiError(401, "no-token", message);
}

/**
 * Returns an HMAC of `parts` keyed with `CALLSHEET_TOKEN`, which is not in the database. Rotating the token invalidates
 * all sessions.
 */
export function computeKeyedDigest(c: ApiContext, ...parts: string[]): string {
  return createHmac("sha256", requireOperatorToken(c)).update(JSON.stringify(parts)).digest("base64url");
}

/**
 * Returns the session cookie name. It includes the port, because cookies are not isolated by port and two local servers
 * would overwrite each other's cookies.
 */
export function getCookieName(c: ApiContext, sessionType: "operator" | "member"): string {
  return `callsheet_${sessionType}${new URL(c.req.url).port}`;
}

export function getCookieOptions(c: ApiContext): { httpOnly: true; sameSite: "Strict"; secure: boolean; path: string } {
  return { httpOnly: true, sameSite: "Strict", secure: c.req.url.startsWith("https:"), path: "/api" };
}

function getSessionDigest(c: ApiContext): string | undefined {
  const cookie = getCookie(c, getCookieName(c, "operator"));
  return cookie && computeKeyedDigest(c, "session", cookie);
}

export async function startOperatorSession(c: ApiContext): Promise<void> {
  const cookie = generateRandomToken();
  await addOperatorSession(c.env.DB, computeKeyedDigest(c, "session", cookie), Date.now() + SESSION_SECONDS * 1000);
  setCookie(c, getCookieName(c, "operator"), cookie, { ...getCookieOptions(c), maxAge: SESSION_SECONDS });
}

export async function isOperatorSession(c: ApiContext): Promise<boolean> {
  const digest = getSessionDigest(c);
  return digest ? hasOperatorSession(c.env.DB, digest) : false;
}

export async function endOperatorSession(c: ApiContext): Promise<void> {
  const digest = getSessionDigest(c);
  if (!digest) return;
  await deleteOperatorSession(c.env.DB, digest);
  deleteCookie(c, getCookieName(c, "operator"), getCookieOptions(c));
}
