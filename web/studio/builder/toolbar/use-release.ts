import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import type { Workflow } from "../../../../worker/api/schemas/workflow.ts";
import { RequestError, requestJson } from "../../api/client.ts";
import { queryClient } from "../../api/query-client.ts";
import { buildWorkflowPath, createWorkflowQuery } from "../../api/workflows.ts";
import { toast } from "../../ui/toast.tsx";
import { useAutosaver, useEditor } from "../state/context.ts";

export type Release =
  { type: "publish" } | { type: "enable"; enabled: boolean } | { type: "rollback"; version: number };

/** Returns a mutation that publishes, enables, disables or rolls back the workflow. */
export function useRelease(): UseMutationResult<Workflow, Error, Release> {
  const [editor, autosaver] = [useEditor(), useAutosaver()];

  async function sendRelease(release: Release): Promise<Workflow> {
    const { id, publishedVersion } = editor.getState().workflow;
    const path = buildWorkflowPath(id);
    if (release.type === "publish")
      return autosaver.runAfterSave((revision) => requestJson("POST", `${path}/publish`, { revision }));
    if (release.type === "enable" && release.enabled && !publishedVersion) {
      return autosaver.runAfterSave((revision) => requestJson("PATCH", path, { enabled: true, revision }));
    }
    // Disabling and rollback skip the save, so that a save error cannot block them during an incident.
    if (release.type === "rollback") return requestJson("POST", `${path}/rollback`, { version: release.version });
    return requestJson("PATCH", path, { enabled: release.enabled });
  }

  return useMutation({
    meta: { quiet: true },
    mutationFn: sendRelease,
    onSuccess(workflow) {
      queryClient.setQueryData(createWorkflowQuery(workflow.id).queryKey, workflow);
      toast.success(
        workflow.enabled
          ? `Version ${workflow.publishedVersion} is live`
          : `Disabled. ${editor.definition.disabledDescription}`,
      );
    },
    onError(error) {
      const errors = error instanceof RequestError ? error.issues.filter(({ severity }) => severity === "error") : [];
      if (errors.length === 0) return toast.error(error);
      editor.showIssues().catch(toast.error);
      toast.error(
        `Not published. Fix ${errors.length === 1 ? "the error" : `the ${errors.length} errors`} in Issues first.`,
      );
    },
  });
}
