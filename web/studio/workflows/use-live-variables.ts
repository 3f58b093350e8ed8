import { useQuery } from "@tanstack/react-query";
import type { WorkflowSummary } from "../../../worker/api/schemas/workflow.ts";
import type { Variable } from "../../../worker/voice/variable.ts";
import { createVersionQuery } from "../api/workflows.ts";

/** Returns the published version's variables. The server rejects variables that exist only in the draft. */
export function useLiveVariables(workflow: WorkflowSummary | undefined): Variable[] {
  const liveVersion = workflow?.enabled ? workflow.publishedVersion : null;
  const document = useQuery({
    ...createVersionQuery(workflow?.id ?? "", liveVersion ?? 0),
    enabled: liveVersion !== null,
  }).data?.document;
  return (document?.kind === "voice" && document.variables) || [];
}
