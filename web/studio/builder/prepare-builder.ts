import { queryClient } from "../api/query-client.ts";
import { createWorkflowQuery } from "../api/workflows.ts";
import { createEditorDefinitionQuery } from "./editor-definitions.ts";

/** Prefetches the workflow and its editor definition while the builder chunk loads. `BuilderPage` reports errors. */
export function prepareBuilder(workflowId: string): void {
  queryClient.ensureQueryData(createWorkflowQuery(workflowId)).then(
    ({ kind }) => queryClient.prefetchQuery(createEditorDefinitionQuery(kind)),
    () => {},
  );
}
