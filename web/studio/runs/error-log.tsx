import { CircleCheck } from "lucide-react";
import type { ReactElement } from "react";
import type { RunError } from "../../../worker/api/schemas/run-monitoring.ts";
import type { QueryParameters } from "../api/client.ts";
import { usePages } from "../api/use-pages.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { NO_VALUE } from "../ui/format.ts";
import { LoadMore } from "../ui/load-more.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { WorkflowName } from "./labels.tsx";
import { POLL_INTERVAL_MS } from "./queries.ts";
import { RunLink } from "./run-link.tsx";

const COLUMNS: Column<RunError>[] = [
  { title: "When", cell: ({ runId, at }) => <RunLink runId={runId} at={at} /> },
  { title: "Workflow", className: "max-w-48 truncate", cell: ({ workflowId }) => <WorkflowName id={workflowId} /> },
  { title: "Node", className: "max-w-40 truncate", cell: ({ nodeId }) => nodeId ?? NO_VALUE },
  {
    title: "What went wrong",
    className: "w-1/2 whitespace-normal",
    cell: ({ message }) => <span className="line-clamp-3 wrap-anywhere">{message}</span>,
  },
];

export function ErrorLog({ filter }: { filter: QueryParameters }): ReactElement {
  const errors = usePages<RunError>(["runs", "errors"], "/api/run-errors", filter, POLL_INTERVAL_MS);
  const emptyState = (
    <EmptyState icon={CircleCheck} title="No errors">
      Each node that fails is listed here, even if an error edge handled it.
    </EmptyState>
  );
  return (
    <>
      <QueryBoundary query={errors}>
        {(rows) =>
          rows.length > 0 ? (
            <Table label="Errors" columns={COLUMNS} rows={rows} getRowKey={({ id }) => id} />
          ) : (
            emptyState
          )
        }
      </QueryBoundary>
      <LoadMore query={errors} />
    </>
  );
}
