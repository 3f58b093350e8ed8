import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import type { NewWorkflow, Workflow } from "../../../worker/api/schemas/workflow.ts";
import { createWorkflow } from "../api/workflows.ts";

/** Creates a workflow and opens it in the builder. */
export function useCreateWorkflow(): UseMutationResult<Workflow, Error, NewWorkflow> {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: createWorkflow,
    onSuccess: ({ id }) => navigate({ to: "/workflows/$workflowId", params: { workflowId: id } }),
  });
}
