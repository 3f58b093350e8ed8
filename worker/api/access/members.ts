import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { isAPIError } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import { drizzle } from "drizzle-orm/d1";
import type { Role } from "../../store/accounts/roles.ts";
import { credentials, sessions, users } from "../../store/schema/accounts.ts";
import { ApiError } from "../errors.ts";
import type { ApiContext } from "../router.ts";
import { type Actor, createActor } from "./actor.ts";
import { computeKeyedDigest, getCookieName, getCookieOptions, SESSION_SECONDS } from "./operator.ts";
import { rateLimitPasswordAuth } from "./rate-limit.ts";

// The only module that imports better-auth. Load it only with a dynamic `import()`.

/**
 * Hashes passwords with native scrypt. Cloudflare limits PBKDF2 to 100,000 iterations (in production only), which is
 * insufficient.
 */
export { hashPassword } from "better-auth/crypto";

/**
 * Creates the better-auth instance. Its routes are not mounted, so sign-up is unavailable and the API's rate limits and
 * origin checks apply.
 */
function createAuth(c: ApiContext) {
  const schema = { user: users, account: credentials, session: sessions };
  return betterAuth({
    baseURL: new URL(c.req.url).origin,
    secret: computeKeyedDigest(c, "members"),
    database: drizzleAdapter(drizzle(c.env.DB), { provider: "sqlite", schema }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    user: { additionalFields: { role: { type: "string", input: false } } },
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    telemetry: { enabled: false },
    // better-auth logs failed queries, whose parameters can include the session token.
    logger: { disabled: true },
    advanced: {
      useSecureCookies: false,
      cookies: { session_token: { name: getCookieName(c, "member") } },
      defaultCookieAttributes: getCookieOptions(c),
      ipAddress: { disableIpTracking: true },
      database: { validateSchema: false },
    },
  });
}

type Auth = ReturnType<typeof createAuth>;

let cachedAuth: { key: string; auth: Auth } | undefined;

function getAuthApi(c: ApiContext): Auth["api"] {
  const key = computeKeyedDigest(c, new URL(c.req.url).origin);
  if (cachedAuth?.key !== key) cachedAuth = { key, auth: createAuth(c) };
  return cachedAuth.auth.api;
}

function forwardCookies(c: ApiContext, headers: Headers): void {
  for (const cookie of headers.getSetCookie()) c.header("set-cookie", cookie, { append: true });
}

function createAuthErrorHandler(apiError: ApiError): (error: unknown) => never {
  return (error) => {
    throw isAPIError(error) && error.statusCode < 500 ? apiError : error;
  };
}

export async function findSessionMember(c: ApiContext): Promise<Actor | undefined> {
  const session = await getAuthApi(c).getSession({ headers: c.req.raw.headers });
  return session ? createActor({ ...session.user, role: session.user.role as Role }) : undefined;
}

export async function startMemberSession(c: ApiContext, body: { email: string; password: string }): Promise<Actor> {
  const { headers, response } = await getAuthApi(c)
    .signInEmail({ body, returnHeaders: true })
    .catch(createAuthErrorHandler(new ApiError(401, "unauthorized", "Incorrect email or password.")));
  forwardCookies(c, headers);
  return createActor({ ...response.user, role: response.user.role as Role });
}

export async function endMemberSession(c: ApiContext): Promise<void> {
  forwardCookies(c, (await getAuthApi(c).signOut({ headers: c.req.raw.headers, returnHeaders: true })).headers);
}

/** Changes the password and revokes the member's other sessions. */
export async function changePassword(
  c: ApiContext,
  email: string,
  passwords: { currentPassword: string; newPassword: string },
): Promise<void> {
  const body = { ...passwords, revokeOtherSessions: true };
  const { headers } = await rateLimitPasswordAuth(c, email, () =>
    getAuthApi(c)
      .changePassword({ body, headers: c.req.raw.headers, returnHeaders: true })
      .catch(createAuthErrorHandler(new ApiError(400, "wrong-password", "The current password is incorrect."))),
  );
  forwardCookies(c, headers);
}
