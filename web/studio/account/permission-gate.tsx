import type { ReactNode } from "react";
import type { Permission } from "../../../worker/api/access/permissions.ts";
import { useCan } from "../api/session.ts";

/** Renders `children` only if the current user has the permission `to`. */
export function PermissionGate({ to: permission, children }: { to: Permission; children: ReactNode }): ReactNode {
  return useCan(permission) ? children : null;
}
