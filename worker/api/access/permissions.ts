import { type Role, SCOPES } from "../../store/accounts/roles.ts";

export const PERMISSIONS = [...SCOPES, "team", "account"] as const;

export type Permission = (typeof PERMISSIONS)[number];

export const GRANTS: Record<Role, readonly Permission[]> = {
  owner: PERMISSIONS,
  editor: ["read", "run", "edit", "account"],
  viewer: ["read", "account"],
};

type MethodPermissions = { reading: Permission; changing: Permission };

/** Required permissions, keyed by the first path segment. An unlisted resource requires "manage" for every method. */
const RESOURCE_PERMISSIONS = new Map<string | undefined, MethodPermissions>([
  ["workflows", { reading: "read", changing: "edit" }],
  ["templates", { reading: "read", changing: "edit" }],
  ["schemas", { reading: "read", changing: "edit" }],
  ["numbers", { reading: "read", changing: "edit" }],
  ["calls", { reading: "read", changing: "edit" }],
  ["runs", { reading: "read", changing: "edit" }],
  ["tools", { reading: "edit", changing: "edit" }],
  ["settings", { reading: "read", changing: "manage" }],
  ["team", { reading: "team", changing: "team" }],
  ["keys", { reading: "team", changing: "team" }],
  // Requires "team" because a backup exports accounts and a restore inserts them.
  ["backup", { reading: "team", changing: "team" }],
  ["account", { reading: "account", changing: "account" }],
]);

/** Routes that override `RESOURCE_PERMISSIONS`. */
const ROUTE_OVERRIDES = new Map<string, Permission>([
  ["GET /analytics", "read"],
  ["GET /run-errors", "read"],
  ["GET /run-stats", "read"],
  ["GET /exports/calls.csv", "read"],
  // These three routes have no side effects.
  ["POST /validate", "read"],
  ["POST /read", "read"],
  ["POST /import", "read"],
  // No side effects unless `live` is set, in which case the handler also requires "run".
  ["POST /workflows/{id}/scenarios/run", "read"],
  // Returns only names and hosts, which an editor needs to configure a request.
  ["GET /secrets", "edit"],
  ["POST /workflows/{id}/calls", "run"],
  ["POST /calls/{id}/turns", "run"],
  ["POST /calls/{id}/hangup", "run"],
  ["POST /workflows/{id}/runs", "run"],
  ["POST /runs/{id}/approvals/{approvalId}", "run"],
  ["POST /runs/{id}/stop", "run"],
  ["POST /workflows/{id}/chats", "run"],
  ["POST /workflows/{id}/chats/{chatId}/messages", "run"],
  ["POST /workflows/{id}/chats/{chatId}/files", "run"],
  ["POST /workflows/{id}/chats/{chatId}/stop", "run"],
]);

/** Returns the permission that a route requires. `path` is the OpenAPI path without the `/api` prefix. */
export function getRequiredPermission(method: string, path: string): Permission {
  const resourcePermissions = RESOURCE_PERMISSIONS.get(path.split("/")[1]);
  return (
    ROUTE_OVERRIDES.get(`${method} ${path}`) ??
    resourcePermissions?.[method === "GET" ? "reading" : "changing"] ??
    "manage"
  );
}
