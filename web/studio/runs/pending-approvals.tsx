import { type UseInfiniteQueryResult, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ShieldCheck } from "lucide-react";
import type { ReactElement } from "react";
import type { RunSummary } from "../../../worker/agents/run/record.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatTimestamp } from "../ui/format.ts";
import { LoadMore } from "../ui/load-more.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { ApprovalCard } from "./approval-card.tsx";
import { TRIGGER_LABELS, WorkflowName } from "./labels.tsx";
import { createRunQuery, POLL_INTERVAL_MS } from "./queries.ts";

function BlockedRun({ id, workflowId, startedAt, trigger }: RunSummary): ReactElement {
  const run = useQuery({ ...createRunQuery(id), refetchInterval: POLL_INTERVAL_MS });
  return (
    <li className="grid grid-cols-1 content-start gap-2">
      <Link to="/runs/$runId" params={{ runId: id }} className="truncate font-medium hover:underline">
        <WorkflowName id={workflowId} />
        <span className="ml-2 text-xs font-normal text-muted">
          {TRIGGER_LABELS[trigger]} · {formatTimestamp(startedAt)}
        </span>
      </Link>
      <QueryBoundary query={run}>
        {({ approvals }) =>
          approvals.map((approval) => <ApprovalCard key={approval.id} runId={id} approval={approval} />)
        }
      </QueryBoundary>
    </li>
  );
}

export function PendingApprovals({ blocked }: { blocked: UseInfiniteQueryResult<RunSummary[]> }): ReactElement {
  return (
    <>
      <QueryBoundary query={blocked}>
        {(runs) =>
          runs.length > 0 ? (
            <ul className="grid grid-cols-1 gap-5 lg:grid-cols-2">
              {runs.map((run) => (
                <BlockedRun key={run.id} {...run} />
              ))}
            </ul>
          ) : (
            <EmptyState icon={ShieldCheck} title="Nothing is waiting">
              A Tool node with “Ask a person first” holds its calls here until someone decides.
            </EmptyState>
          )
        }
      </QueryBoundary>
      <LoadMore query={blocked} />
    </>
  );
}
