import type { Page } from "../../worker/api/schemas/page.ts";
import type { StoredScenario } from "../../worker/api/schemas/scenario.ts";
import type { Workflow, WorkflowSummary } from "../../worker/api/schemas/workflow.ts";
import { ApiResponseError, requestApi, type Server } from "../api-client.ts";
import type { WorkflowFile } from "../workflow-file.ts";

export function buildWorkflowPath(id: string): string {
  return `/workflows/${encodeURIComponent(id)}`;
}

async function fetchAllPages<Item>(server: Server, path: string, query: Record<string, string> = {}): Promise<Item[]> {
  const items: Item[] = [];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const search = new URLSearchParams({ ...query, limit: "200", ...(cursor && { cursor }) });
    const page: Page<Item> = await requestApi(server, "GET", `${path}?${search}`);
    items.push(...page.items);
    cursor = page.cursor;
  }
  return items;
}

export async function findWorkflowsByName(server: Server, name: string): Promise<WorkflowSummary[]> {
  const searchResults = await fetchAllPages<WorkflowSummary>(server, "/workflows", { search: name.slice(0, 200) });
  return searchResults.filter((workflow) => workflow.name.toLowerCase() === name.toLowerCase());
}

/** Looks up a workflow by id, then by its full name. */
export async function findWorkflow(server: Server, idOrName: string): Promise<Workflow> {
  try {
    return await requestApi(server, "GET", buildWorkflowPath(idOrName));
  } catch (error) {
    if (!(error instanceof ApiResponseError && error.status === 404)) throw error;
    const matches = await findWorkflowsByName(server, idOrName);
    const [firstMatch] = matches;
    if (!firstMatch) throw new Error(`${server.origin} has no workflow with the id or name "${idOrName}".`);
    if (matches.length === 1) return requestApi(server, "GET", buildWorkflowPath(firstMatch.id));
    throw new Error(`Several workflows are named "${idOrName}". Use an id: ${matches.map(({ id }) => id).join(", ")}.`);
  }
}

/** Returns the workflow and its scenarios in the `WorkflowFile` format. */
export async function fetchWorkflowContent(server: Server, workflow: Workflow): Promise<WorkflowFile> {
  const { id, kind, name, draft, behavior, speech } = workflow;
  if (kind !== "voice") return { name, draft, behavior, speech };
  const stored = await fetchAllPages<StoredScenario>(server, `${buildWorkflowPath(id)}/scenarios`);
  return { name, draft, behavior, speech, scenarios: stored.map(({ scenario }) => scenario) };
}
