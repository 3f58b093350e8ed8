import { queryOptions, type UseQueryOptions } from "@tanstack/react-query";
import type { ImportResult } from "../../../worker/api/schemas/import.ts";
import type {
  NewWorkflow,
  Template,
  Version,
  Workflow,
  WorkflowPatch,
  WorkflowSummary,
} from "../../../worker/api/schemas/workflow.ts";
import { requestAllPages, requestJson } from "./client.ts";
import { queryClient } from "./query-client.ts";

export function buildWorkflowPath(id: string): string {
  return `/api/workflows/${encodeURIComponent(id)}`;
}

export function fetchWorkflow(id: string): Promise<Workflow> {
  return requestJson("GET", buildWorkflowPath(id));
}

export function createWorkflowQuery(id: string): UseQueryOptions<Workflow> {
  return { queryKey: ["workflow", id], queryFn: () => fetchWorkflow(id) };
}

export function createVersionQuery(id: string, version: number): UseQueryOptions<Version> {
  return {
    queryKey: ["version", id, version],
    queryFn: () => requestJson("GET", `${buildWorkflowPath(id)}/versions/${version}`),
    staleTime: Number.POSITIVE_INFINITY,
  };
}

export const workflowsQuery = queryOptions({
  queryKey: ["workflows"],
  queryFn: () => requestAllPages<WorkflowSummary>("/api/workflows", { limit: 200 }),
});

export const templatesQuery = queryOptions({
  queryKey: ["templates"],
  queryFn: () => requestAllPages<Template>("/api/templates"),
  staleTime: Number.POSITIVE_INFINITY,
});

async function cacheWorkflow(workflow: Workflow): Promise<Workflow> {
  queryClient.setQueryData(createWorkflowQuery(workflow.id).queryKey, workflow);
  await queryClient.invalidateQueries(workflowsQuery);
  return workflow;
}

export function createWorkflow(workflow: NewWorkflow): Promise<Workflow> {
  return requestJson<Workflow>("POST", "/api/workflows", workflow).then(cacheWorkflow);
}

export function patchWorkflow(id: string, patch: WorkflowPatch): Promise<Workflow> {
  return requestJson<Workflow>("PATCH", buildWorkflowPath(id), patch).then(cacheWorkflow);
}

/** Duplicates the workflow `id` as an unpublished, unshared draft. */
export async function duplicateWorkflow(id: string): Promise<Workflow> {
  const { name, draft, behavior, speech } = await fetchWorkflow(id);
  return createWorkflow({ name: `${name.slice(0, 190)} (copy)`, draft, behavior, speech });
}

export async function deleteWorkflow(id: string): Promise<void> {
  await requestJson("DELETE", buildWorkflowPath(id));
  queryClient.removeQueries(createWorkflowQuery(id));
  await queryClient.invalidateQueries(workflowsQuery);
}

export function importFile(file: File): Promise<ImportResult> {
  return requestJson("POST", "/api/import", file);
}
