import { useQuery } from "@tanstack/react-query";
import { type ReactElement, useMemo } from "react";
import type { WorkflowDocument } from "../../../worker/api/schemas/workflow.ts";
import { createAnalyticsQuery } from "../api/analytics.ts";
import { queryClient } from "../api/query-client.ts";
import { createVersionQuery, fetchWorkflow } from "../api/workflows.ts";
import { FlowViewer } from "../canvas/flow-viewer.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { buildHeatOverlay } from "./heat-overlay.ts";
import { formatVersionLabel } from "./metrics.ts";
import { Panel } from "./panel.tsx";

interface HeatMapProps {
  workflowId: string;
  /** A version number, or `draft`. Counts are valid only for the graph version that produced them. */
  version: string;
  since: string | undefined;
}

async function fetchDocument(workflowId: string, version: string): Promise<WorkflowDocument> {
  if (version === "draft") return (await fetchWorkflow(workflowId)).draft;
  return (await queryClient.fetchQuery(createVersionQuery(workflowId, Number(version)))).document;
}

export function HeatMap({ workflowId, version, since }: HeatMapProps): ReactElement {
  const documentQuery = useQuery({
    queryKey: ["heat-map", workflowId, version],
    queryFn: () => fetchDocument(workflowId, version),
  });
  const analytics = useQuery(createAnalyticsQuery({ workflowId, version, since })).data;
  const overlay = useMemo(() => analytics && buildHeatOverlay(analytics), [analytics]);
  return (
    <Panel
      title="Where calls go"
      aside={`${formatVersionLabel(version)}. Thicker edges carry more calls; nodes show where callers hang up or are asked again.`}
    >
      <div className="relative h-[68dvh] overflow-hidden rounded-lg border bg-ground">
        <QueryBoundary query={documentQuery}>
          {(document) => <FlowViewer embedded key={`${workflowId} ${version}`} document={document} overlay={overlay} />}
        </QueryBoundary>
      </div>
    </Panel>
  );
}
