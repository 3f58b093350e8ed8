import { createRoute, z } from "@hono/zod-openapi";
import { hasMembers } from "../../store/accounts/members.ts";
import type { Actor } from "../access/actor.ts";
import {
  authenticateSession,
  authenticateToken,
  endSessions,
  loadMembers,
  signInMember,
} from "../access/authenticate.ts";
import { startOperatorSession } from "../access/operator.ts";
import { rateLimitPasswordAuth } from "../access/rate-limit.ts";
import { ApiError } from "../errors.ts";
import { type ApiContext, createRouter, defineJsonBody, defineJsonResponse, errorResponses } from "../router.ts";
import { emailSchema, newPasswordSchema, passwordSchema, type Session, sessionSchema } from "../schemas/account.ts";

const tags = ["Session"];
export const sessionResponses = { 200: defineJsonResponse(sessionSchema, "The session"), ...errorResponses };
const sessionRoute = { path: "/session", tags, security: [], responses: sessionResponses };

const signInSchema = z.strictObject({
  token: z.string().trim().optional(),
  email: emailSchema.optional(),
  password: passwordSchema.optional(),
});

export async function buildSessionResponse(c: ApiContext, actor: Actor | undefined): Promise<Session> {
  return {
    signedIn: Boolean(actor),
    user: actor ? { ...actor.person, email: actor.email, role: actor.role } : null,
    permissions: actor?.permissions ?? [],
    hasAccounts: Boolean(actor?.email) || (await hasMembers(c.env.DB)),
  };
}

async function signIn(c: ApiContext, { token, email, password }: z.infer<typeof signInSchema>): Promise<Actor> {
  if (email && password !== undefined) return rateLimitPasswordAuth(c, email, () => signInMember(c, email, password));
  if (token === undefined)
    throw new ApiError(400, "malformed", "The request requires either token, or email and password.");
  const actor = await authenticateToken(c, token);
  if (actor.isApiKey) throw new ApiError(401, "unauthorized", "An API key cannot sign in. Send it as a bearer token.");
  await endSessions(c);
  await startOperatorSession(c);
  return actor;
}

export const sessionRoutes = createRouter()
  .openapi(
    createRoute({
      ...sessionRoute,
      method: "post",
      summary: "Create a session cookie from an email and password, or from the operator's token",
      request: { body: defineJsonBody(signInSchema) },
    }),
    async (c) => c.json(await buildSessionResponse(c, await signIn(c, c.req.valid("json"))), 200),
  )
  .openapi(createRoute({ ...sessionRoute, method: "get", summary: "Check the session" }), async (c) =>
    c.json(await buildSessionResponse(c, await authenticateSession(c)), 200),
  )
  .openapi(createRoute({ ...sessionRoute, method: "delete", summary: "Sign out" }), async (c) => {
    await endSessions(c);
    return c.json(await buildSessionResponse(c, undefined), 200);
  })
  .openapi(
    createRoute({
      method: "put",
      path: "/account/password",
      tags,
      summary: "Change your password, and end your other sessions",
      request: {
        body: defineJsonBody(z.strictObject({ currentPassword: passwordSchema, newPassword: newPasswordSchema })),
      },
      responses: { 204: { description: "Changed" }, ...errorResponses },
    }),
    async (c) => {
      const { email } = c.get("actor");
      if (!email)
        throw new ApiError(409, "no-account", "The operator has no password. Change CALLSHEET_TOKEN instead.");
      await (await loadMembers()).changePassword(c, email, c.req.valid("json"));
      return c.body(null, 204);
    },
  );
