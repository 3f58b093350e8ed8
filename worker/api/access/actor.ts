import type { Person } from "../../store/accounts/person.ts";
import type { Role, Scope } from "../../store/accounts/roles.ts";
import { ROLES } from "../../store/accounts/roles.ts";
import { ApiError } from "../errors.ts";
import { GRANTS, type Permission } from "./permissions.ts";

/** The authenticated principal of a request. For an API key, `person` is the key's creator. */
export interface Actor {
  person: Person;
  email: string | null;
  role: Role;
  permissions: Permission[];
  isApiKey: boolean;
}

/** Creates an actor whose permissions are the intersection of `scopes` and the member's current role. */
export function createActor(member: Person & { email: string | null; role: Role }, scopes?: Scope[]): Actor {
  const { id, name, email, role } = member;
  const permissions = GRANTS[role].filter((granted) => scopes?.some((scope) => scope === granted) ?? true);
  return { person: { id, name }, email, role, permissions, isApiKey: Boolean(scopes) };
}

export function requirePermission({ role, permissions, isApiKey }: Actor, requiredPermission: Permission): void {
  if (permissions.includes(requiredPermission)) return;
  const allowedRoles = ROLES.filter((candidate) => GRANTS[candidate].includes(requiredPermission)).join(" or ");
  const subject = isApiKey ? "the creator of this API key has" : "you have";
  const roleMessage = `This request requires the role ${allowedRoles}, and ${subject} the role ${role}. An owner can change roles.`;
  const isScope = requiredPermission !== "team" && requiredPermission !== "account";
  const scopeMessage = isScope
    ? `This request requires an API key with the scope "${requiredPermission}".`
    : `The permission "${requiredPermission}" requires a session and is not available to API keys. Sign in.`;
  throw new ApiError(403, "forbidden", GRANTS[role].includes(requiredPermission) ? scopeMessage : roleMessage);
}
