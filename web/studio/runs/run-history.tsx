import { Link } from "@tanstack/react-router";
import { History, SearchX } from "lucide-react";
import type { ReactElement } from "react";
import type { RunSummary } from "../../../worker/agents/run/record.ts";
import type { QueryParameters } from "../api/client.ts";
import { usePages } from "../api/use-pages.ts";
import { getButtonClasses } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatMs } from "../ui/format.ts";
import { LoadMore } from "../ui/load-more.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { formatRunVersion, TRIGGER_LABELS, WorkflowName } from "./labels.tsx";
import { POLL_INTERVAL_MS } from "./queries.ts";
import { RunLink } from "./run-link.tsx";
import { StateBadge } from "./state-badge.tsx";

const COLUMNS: Column<RunSummary>[] = [
  { title: "Started", cell: ({ id, startedAt }) => <RunLink runId={id} at={startedAt} /> },
  {
    title: "Workflow",
    className: "w-1/4 max-w-0 min-w-36",
    cell: (run) => (
      <div className="grid">
        <span className="truncate">
          <WorkflowName id={run.workflowId} />
        </span>
        <span className="text-xs text-muted">{formatRunVersion(run)}</span>
      </div>
    ),
  },
  { title: "Trigger", cell: ({ trigger }) => TRIGGER_LABELS[trigger] },
  {
    title: "Status",
    className: "w-1/3 max-w-0 min-w-36",
    cell: ({ status, error }) => (
      <div className="flex items-center gap-2">
        <StateBadge state={status} />
        <span className="truncate text-xs text-muted">{error}</span>
      </div>
    ),
  },
  { title: "Duration", className: "text-right tabular-nums", cell: ({ durationMs }) => formatMs(durationMs) },
  { title: "Tokens", className: "text-right tabular-nums", cell: ({ usage }) => usage.totalTokens.toLocaleString() },
];

export function RunHistory({ filter }: { filter: QueryParameters }): ReactElement {
  const runs = usePages<RunSummary>(["runs", "history"], "/api/runs", filter, POLL_INTERVAL_MS);
  const workflowsLink = (
    <Link to="/" className={getButtonClasses()}>
      Go to Workflows
    </Link>
  );
  const emptyState = Object.values(filter).some(Boolean) ? (
    <EmptyState icon={SearchX} title="No run matches">
      Try a longer period, or clear the filters.
    </EmptyState>
  ) : (
    <EmptyState icon={History} title="No runs yet" action={workflowsLink}>
      Open an agent workflow and press Chat or Run. Each run appears here as it starts.
    </EmptyState>
  );
  return (
    <>
      <QueryBoundary query={runs}>
        {(rows) =>
          rows.length > 0 ? <Table label="Runs" columns={COLUMNS} rows={rows} getRowKey={({ id }) => id} /> : emptyState
        }
      </QueryBoundary>
      <LoadMore query={runs} />
    </>
  );
}
