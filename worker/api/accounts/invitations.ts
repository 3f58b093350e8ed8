import { createRoute, z } from "@hono/zod-openapi";
import { generateRandomToken } from "../../primitives/crypto.ts";
import { createNotFoundError } from "../../services/errors.ts";
import {
  claimInvitation,
  deleteInvitation,
  findInvitation,
  listInvitations,
  saveInvitation,
} from "../../store/accounts/invitations.ts";
import { addMember, findMember, hasMembers, setPassword } from "../../store/accounts/members.ts";
import { loadMembers, signInMember } from "../access/authenticate.ts";
import { rateLimitTokenAuth } from "../access/rate-limit.ts";
import { ApiError } from "../errors.ts";
import {
  type ApiContext,
  createRouter,
  defineJsonBody,
  defineJsonResponse,
  errorResponses,
  getPublicOrigin,
  idParams,
} from "../router.ts";
import {
  emailSchema,
  type Invitation,
  type InvitationLink,
  invitationLinkSchema,
  invitationSchema,
  nameSchema,
  newPasswordSchema,
  roleSchema,
} from "../schemas/account.ts";
import { createPageSchema } from "../schemas/page.ts";
import { buildSessionResponse, sessionResponses } from "./session.ts";

const tags = ["Team"];

export const linkResponses = {
  201: defineJsonResponse(invitationLinkSchema, "The link is shown only here"),
  ...errorResponses,
};

function createAlreadyMemberError(email: string): ApiError {
  return new ApiError(409, "already-member", `${email} is already a team member.`);
}

/**
 * Creates an invitation URL. The token is in the fragment, which browsers do not send, so it is not written to server
 * logs.
 */
export async function createInvitationLink(
  c: ApiContext,
  invitee: Pick<Invitation, "email" | "role" | "memberId">,
): Promise<InvitationLink> {
  const token = generateRandomToken();
  const invitation = await saveInvitation(c.env.DB, invitee, { token, maker: c.get("actor").person });
  return { ...invitation, link: `${getPublicOrigin(c)}/#invitation=${token}` };
}

export const invitationRoutes = createRouter()
  .openapi(
    createRoute({
      method: "post",
      path: "/team/invitations",
      tags,
      summary: "Create a single-use invitation link that expires in seven days",
      request: { body: defineJsonBody(z.strictObject({ email: emailSchema, role: roleSchema })) },
      responses: linkResponses,
    }),
    async (c) => {
      const { email, role } = c.req.valid("json");
      if (!(await hasMembers(c.env.DB))) throw new ApiError(409, "no-owner", "Create the first owner's account first.");
      if (await findMember(c.env.DB, { email })) throw createAlreadyMemberError(email);
      return c.json(await createInvitationLink(c, { email, role, memberId: null }), 201);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/team/invitations",
      tags,
      summary: "List pending invitations and password resets",
      responses: {
        200: defineJsonResponse(createPageSchema(invitationSchema), "The pending invitations, without links"),
        ...errorResponses,
      },
    }),
    async (c) => c.json({ items: await listInvitations(c.env.DB), cursor: null }, 200),
  )
  .openapi(
    createRoute({
      method: "delete",
      path: "/team/invitations/{id}",
      tags,
      summary: "Revoke an invitation",
      request: { params: idParams },
      responses: { 204: { description: "Revoked" }, ...errorResponses },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      if (!(await deleteInvitation(c.env.DB, id))) throw createNotFoundError("invitation", id);
      return c.body(null, 204);
    },
  );

const publicRoute = { method: "post" as const, tags: ["Session"], security: [] };
const tokenSchema = z.strictObject({ token: z.string().trim() });

function createInvalidLinkError(): ApiError {
  return new ApiError(
    404,
    "dead-link",
    "The invitation link is used, revoked or expired. Request a new link from an owner.",
  );
}

async function requireInvitation(c: ApiContext, token: string): Promise<Invitation> {
  const invitation = await rateLimitTokenAuth(c, token, await findInvitation(c.env.DB, token));
  if (!invitation) throw createInvalidLinkError();
  return invitation;
}

export const acceptInvitationRoutes = createRouter()
  .openapi(
    createRoute({
      ...publicRoute,
      path: "/invitation/check",
      summary: "Get an invitation by its token, without consuming it",
      request: { body: defineJsonBody(tokenSchema) },
      responses: { 200: defineJsonResponse(invitationSchema, "The invitation"), ...errorResponses },
    }),
    async (c) => c.json(await requireInvitation(c, c.req.valid("json").token), 200),
  )
  .openapi(
    createRoute({
      ...publicRoute,
      path: "/invitation/accept",
      summary: "Set a password with an invitation token, and sign in",
      request: {
        body: defineJsonBody(tokenSchema.extend({ name: nameSchema.optional(), password: newPasswordSchema })),
      },
      responses: sessionResponses,
    }),
    async (c) => {
      const { token, name, password } = c.req.valid("json");
      const { email, role, memberId } = await requireInvitation(c, token);
      const passwordHash = await (await loadMembers()).hashPassword(password);
      if (!(await claimInvitation(c.env.DB, token))) throw createInvalidLinkError();
      if (memberId) await setPassword(c.env.DB, memberId, passwordHash);
      else if (!(await addMember(c.env.DB, { name: name ?? email, email, role, passwordHash })))
        throw createAlreadyMemberError(email);
      return c.json(await buildSessionResponse(c, await signInMember(c, email, password)), 200);
    },
  );
