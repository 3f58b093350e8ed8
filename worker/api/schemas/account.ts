import { z } from "zod";
import { personSchema } from "../../store/accounts/person.ts";
import { ROLES, SCOPES } from "../../store/accounts/roles.ts";
import { PERMISSIONS } from "../access/permissions.ts";

export const roleSchema = z.enum(ROLES);
export const emailSchema = z.string().trim().toLowerCase().max(254).pipe(z.email("That is not an email address"));
export const nameSchema = z.string().trim().min(1, "Give a name").max(100);
export const passwordSchema = z.string().max(128, "Use at most 128 characters");
export const newPasswordSchema = passwordSchema.min(10, "Use at least 10 characters");

export const sessionSchema = z
  .object({
    signedIn: z.boolean(),
    /** The authenticated user. `email` is null for the operator. */
    user: personSchema.extend({ email: z.string().nullable(), role: roleSchema }).nullable(),
    permissions: z.array(z.enum(PERMISSIONS)),
    /** False until the first owner account is created. */
    hasAccounts: z.boolean(),
  })
  .meta({ id: "Session" });

export const memberSchema = personSchema
  .extend({ email: z.string(), role: roleSchema, createdAt: z.iso.datetime() })
  .meta({ id: "Member" });

export const invitationSchema = z
  .object({
    id: z.string(),
    email: z.string(),
    role: roleSchema,
    /** The member's id for a password reset link, otherwise null. */
    memberId: z.string().nullable(),
    expiresAt: z.iso.datetime(),
  })
  .meta({ id: "Invitation" });

export const invitationLinkSchema = invitationSchema.extend({ link: z.string() });

export const apiKeySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    /** A prefix of the API key, for display. */
    hint: z.string(),
    scopes: z.array(z.enum(SCOPES)),
    maker: personSchema,
    createdAt: z.iso.datetime(),
    lastUsedOn: z.iso.date().nullable(),
  })
  .meta({ id: "ApiKey" });

export type Session = z.infer<typeof sessionSchema>;
export type Member = z.infer<typeof memberSchema>;
export type Invitation = z.infer<typeof invitationSchema>;
export type InvitationLink = z.infer<typeof invitationLinkSchema>;
export type ApiKey = z.infer<typeof apiKeySchema>;
