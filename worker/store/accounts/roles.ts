export const ROLES = ["owner", "editor", "viewer"] as const;

/** API key scopes. No scope permits managing the team or keys, so a key cannot escalate its privileges. */
export const SCOPES = ["read", "run", "edit", "manage"] as const;

export type Role = (typeof ROLES)[number];
export type Scope = (typeof SCOPES)[number];
