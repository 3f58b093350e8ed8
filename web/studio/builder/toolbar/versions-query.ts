import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { VersionSummary } from "../../../../worker/api/schemas/workflow.ts";
import { requestAllPages } from "../../api/client.ts";
import { buildWorkflowPath, createVersionQuery } from "../../api/workflows.ts";
import type { GraphDocument } from "../../canvas/graph.ts";
import { useEditorState } from "../state/context.ts";

export function useVersions(): UseQueryResult<VersionSummary[]> {
  const { id, publishedVersion } = useEditorState((state) => state.workflow);
  return useQuery({
    queryKey: ["versions", id, publishedVersion],
    queryFn: () => requestAllPages<VersionSummary>(`${buildWorkflowPath(id)}/versions`),
  });
}

/** Fetches the document of `version`. The query is disabled if `version` is less than 1. */
export function useVersionDocument(version: number): UseQueryResult<GraphDocument> {
  const id = useEditorState((state) => state.workflow.id);
  return useQuery({
    ...createVersionQuery(id, version),
    enabled: version > 0,
    select: ({ document }): GraphDocument => document,
  });
}
