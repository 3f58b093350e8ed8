import { createRoute, z } from "@hono/zod-openapi";
import { createNotFoundError } from "../../services/errors.ts";
import {
  addFirstOwner,
  deleteMember,
  findMember,
  listMembers,
  revokeCredentials,
  setRole,
} from "../../store/accounts/members.ts";
import { loadMembers, signInMember } from "../access/authenticate.ts";
import { ApiError } from "../errors.ts";
import {
  type ApiContext,
  createRouter,
  defineJsonBody,
  defineJsonResponse,
  errorResponses,
  idParams,
} from "../router.ts";
import {
  emailSchema,
  type Member,
  memberSchema,
  nameSchema,
  newPasswordSchema,
  roleSchema,
} from "../schemas/account.ts";
import { createPageSchema } from "../schemas/page.ts";
import { createInvitationLink, linkResponses } from "./invitations.ts";
import { buildSessionResponse, sessionResponses } from "./session.ts";

const tags = ["Team"];

async function requireMember(c: ApiContext, id: string): Promise<Member> {
  const member = await findMember(c.env.DB, { id });
  if (!member) throw createNotFoundError("member", id);
  return member;
}

function createLastOwnerError({ name }: Member): ApiError {
  return new ApiError(409, "last-owner", `${name} is the last owner. Assign the owner role to another member first.`);
}

export const teamRoutes = createRouter()
  .openapi(
    createRoute({
      method: "post",
      path: "/team/owner",
      tags,
      summary: "Create the first owner's account, and sign in to it",
      request: {
        body: defineJsonBody(z.strictObject({ name: nameSchema, email: emailSchema, password: newPasswordSchema })),
      },
      responses: sessionResponses,
    }),
    async (c) => {
      const { name, email, password } = c.req.valid("json");
      const passwordHash = await (await loadMembers()).hashPassword(password);
      if (!(await addFirstOwner(c.env.DB, { name, email, passwordHash }))) {
        throw new ApiError(
          409,
          "has-owner",
          "An owner account already exists. Additional members require an invitation.",
        );
      }
      return c.json(await buildSessionResponse(c, await signInMember(c, email, password)), 200);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/team/members",
      tags,
      summary: "List the team",
      responses: { 200: defineJsonResponse(createPageSchema(memberSchema), "Every member"), ...errorResponses },
    }),
    async (c) => c.json({ items: await listMembers(c.env.DB), cursor: null }, 200),
  )
  .openapi(
    createRoute({
      method: "patch",
      path: "/team/members/{id}",
      tags,
      summary: "Change a member's role",
      request: { params: idParams, body: defineJsonBody(z.strictObject({ role: roleSchema })) },
      responses: { 200: defineJsonResponse(memberSchema, "The member"), ...errorResponses },
    }),
    async (c) => {
      const member = await requireMember(c, c.req.valid("param").id);
      const { role } = c.req.valid("json");
      if (!(await setRole(c.env.DB, member.id, role))) throw createLastOwnerError(member);
      return c.json({ ...member, role }, 200);
    },
  )
  .openapi(
    createRoute({
      method: "delete",
      path: "/team/members/{id}",
      tags,
      summary: "Remove a member, with their sessions, keys and invitations",
      request: { params: idParams },
      responses: { 204: { description: "Removed" }, ...errorResponses },
    }),
    async (c) => {
      const member = await requireMember(c, c.req.valid("param").id);
      if (!(await deleteMember(c.env.DB, member.id))) throw createLastOwnerError(member);
      return c.body(null, 204);
    },
  )
  .openapi(
    createRoute({
      method: "post",
      path: "/team/members/{id}/reset",
      tags,
      summary: "Revoke a member's password and sessions, and create a password reset link",
      request: { params: idParams },
      responses: linkResponses,
    }),
    async (c) => {
      const { id, email, role } = await requireMember(c, c.req.valid("param").id);
      if (id === c.get("actor").person.id) {
        throw new ApiError(409, "own-account", "You cannot reset your own account. Change your password instead.");
      }
      await revokeCredentials(c.env.DB, id);
      return c.json(await createInvitationLink(c, { email, role, memberId: id }), 201);
    },
  );
