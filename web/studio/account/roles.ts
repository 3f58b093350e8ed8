import type { Role } from "../../../worker/store/accounts/roles.ts";
import type { SelectOption } from "../ui/select.tsx";

export const ROLE_METADATA: Record<Role, { label: string; description: string }> = {
  owner: { label: "Owner", description: "Also manages the team, keys, secrets, webhooks and stored data" },
  editor: { label: "Editor", description: "Builds and publishes workflows, and starts calls and runs" },
  viewer: { label: "Viewer", description: "Reads workflows, calls, runs and analytics, and changes nothing" },
};

export const ROLE_OPTIONS = Object.entries(ROLE_METADATA).map(([value, metadata]) => ({
  value,
  ...metadata,
})) as SelectOption<Role>[];
