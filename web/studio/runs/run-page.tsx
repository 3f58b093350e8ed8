import { useQuery } from "@tanstack/react-query";
import { Link, useCanGoBack, useParams, useRouter } from "@tanstack/react-router";
import { ArrowLeft, Download } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import type { AgentDocument } from "../../../worker/agents/document.ts";
import { PermissionGate } from "../account/permission-gate.tsx";
import { FlowViewer } from "../canvas/flow-viewer.tsx";
import { Badge } from "../ui/badge.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { downloadJson } from "../ui/download.ts";
import { formatCount, formatMs, formatTimestamp } from "../ui/format.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { usePageTitle } from "../ui/page.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { formatRunVersion, TRIGGER_LABELS, WorkflowName } from "./labels.tsx";
import { buildRunOverlay } from "./overlay.ts";
import { createRunDocumentQuery, deleteRun, type RunReport, useRun } from "./queries.ts";
import { RunDetail } from "./run-detail.tsx";
import { StateBadge } from "./state-badge.tsx";
import { StopRun } from "./stop-run.tsx";

function RunHeader({ run, tree }: RunReport): ReactElement {
  const [router, canGoBack] = [useRouter(), useCanGoBack()];
  const navigateToRuns = (): Promise<void> => router.navigate({ to: "/runs" });
  const metadata = [
    formatTimestamp(run.startedAt),
    TRIGGER_LABELS[run.trigger],
    run.durationMs !== null && formatMs(run.durationMs),
    formatCount(run.usage.totalTokens, "token"),
  ];
  return (
    <header className="flex items-center gap-2 border-b px-3 py-2.5">
      <IconButton icon={ArrowLeft} label="Back" onClick={canGoBack ? () => router.history.back() : navigateToRuns} />
      <div className="grid min-w-0 flex-1 grid-cols-[minmax(0,auto)_auto_1fr] items-center justify-items-start gap-x-2">
        <h1 className="max-w-full truncate text-[15px] font-semibold">
          <Link to="/workflows/$workflowId" params={{ workflowId: run.workflowId }} className="hover:underline">
            <WorkflowName id={run.workflowId} />
          </Link>
        </h1>
        <Badge>{formatRunVersion(run)}</Badge>
        <StateBadge state={run.status} />
        <p className="col-span-3 text-xs text-muted">{metadata.filter(Boolean).join(" · ")}</p>
      </div>
      <StopRun run={run} />
      <IconButton
        icon={Download}
        label="Download the record"
        onClick={() => downloadJson(`run-${run.id}.json`, { ...run, tree })}
      />
      <PermissionGate to="edit">
        <DeleteButton
          name="this run"
          consequence="It is stopped, and its inputs and outputs are erased. It still counts in the figures."
          onDelete={() => deleteRun(run.id).then(navigateToRuns)}
        />
      </PermissionGate>
    </header>
  );
}

function RunOnCanvas({ report, document }: { report: RunReport; document: AgentDocument }): ReactElement {
  const [selectedNodeId, setSelectedNodeId] = useState<string>();
  const overlay = useMemo(() => buildRunOverlay(document, report.tree), [document, report.tree]);
  return (
    <div className="flex min-h-0 flex-1">
      <div className="relative min-w-0 flex-1 border-r bg-ground max-md:hidden">
        <FlowViewer document={document} overlay={overlay} onSelectNode={setSelectedNodeId} />
      </div>
      <div className="relative w-full overflow-y-auto md:w-104 2xl:w-lg">
        <RunDetail {...report} document={document} selectedNodeId={selectedNodeId} />
      </div>
    </div>
  );
}

export function RunPage(): ReactElement {
  const { runId } = useParams({ from: "/frame/runs/$runId" });
  const [query, documentQuery] = [useRun(runId), useQuery(createRunDocumentQuery(runId))];
  usePageTitle("Run");
  return (
    <div key={runId} className="flex h-full flex-col *:[[role=alert]]:m-6">
      <QueryBoundary query={query}>
        {(report) => (
          <>
            <RunHeader {...report} />
            <QueryBoundary query={documentQuery}>
              {(document) => <RunOnCanvas report={report} document={document} />}
            </QueryBoundary>
          </>
        )}
      </QueryBoundary>
    </div>
  );
}
