import { type UseQueryOptions, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { AgentDocument } from "../../../worker/agents/document.ts";
import { isTerminal } from "../../../worker/agents/run/events.ts";
import type { NodeRunRecord, RunRecord } from "../../../worker/agents/run/record.ts";
import type { JsonObject } from "../../../worker/graph/json.ts";
import { requestAllPages, requestJson } from "../api/client.ts";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { queryClient } from "../api/query-client.ts";
import { buildWorkflowPath } from "../api/workflows.ts";

const ACTIVE_POLL_INTERVAL_MS = 500;
export const POLL_INTERVAL_MS = 5000;

export interface RunReport {
  run: RunRecord;
  tree: NodeRunRecord[];
}

function buildRunPath(id: string): string {
  return `/api/runs/${encodeURIComponent(id)}`;
}

export function createRunQuery(id: string): UseQueryOptions<RunRecord> {
  return { queryKey: ["runs", "record", id], queryFn: () => requestJson("GET", buildRunPath(id)) };
}

/** Polls until the run and all of its node runs, including detached agents, are in a terminal state. */
export function useRun(id: string): UseQueryResult<RunReport> {
  return useQuery({
    queryKey: ["runs", "report", id],
    // Fetches `tree` after `run`, so that it is never older than the run's status.
    queryFn: async () => ({
      run: await requestJson<RunRecord>("GET", buildRunPath(id)),
      tree: await requestAllPages<NodeRunRecord>(`${buildRunPath(id)}/tree`),
    }),
    refetchInterval({ state: { data } }) {
      if (!data || (isTerminal(data.run.status) && data.tree.every(({ state }) => isTerminal(state)))) return false;
      return data.run.status === "blocked" ? POLL_INTERVAL_MS : ACTIVE_POLL_INTERVAL_MS;
    },
  });
}

export function createRunDocumentQuery(id: string): UseQueryOptions<AgentDocument> {
  return {
    queryKey: ["run-document", id],
    queryFn: () => requestJson("GET", `${buildRunPath(id)}/document`),
    staleTime: Number.POSITIVE_INFINITY,
  };
}

export function createNodeRunQuery(runId: string, id: string): UseQueryOptions<NodeRunRecord> {
  return {
    queryKey: ["node-run", runId, id],
    queryFn: () => requestJson("GET", `${buildRunPath(runId)}/tree/${encodeURIComponent(id)}`),
  };
}

export function startRun(
  workflowId: string,
  options: { input: JsonObject; draft: boolean; start?: string },
): Promise<RunRecord> {
  return requestJson("POST", `${buildWorkflowPath(workflowId)}/runs`, options);
}

export function submitApprovalDecision(runId: string, approvalId: string, approve: boolean): Promise<void> {
  return mutateAndInvalidate(["runs"], "POST", `${buildRunPath(runId)}/approvals/${encodeURIComponent(approvalId)}`, {
    approve,
  });
}

export function stopRun(id: string): Promise<void> {
  return mutateAndInvalidate(["runs"], "POST", `${buildRunPath(id)}/stop`);
}

export async function deleteRun(id: string): Promise<void> {
  await requestJson("DELETE", buildRunPath(id));
  await queryClient.invalidateQueries({ queryKey: ["runs"], refetchType: "none" });
}
