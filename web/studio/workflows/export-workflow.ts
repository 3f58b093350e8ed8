import { downloadJson } from "../ui/download.ts";

/** Downloads the workflow in the import format. Omits ids, versions and sharing, which are deployment-specific. */
export function exportWorkflow({
  name,
  draft,
  behavior,
  speech,
}: { name: string } & Record<"draft" | "behavior" | "speech", unknown>): void {
  downloadJson(`${name}.json`, { name, draft, behavior, speech });
}
