import { Link, useSearch } from "@tanstack/react-router";
import { Phone, PhoneOutgoing, SearchX } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { CallSummary } from "../../../worker/api/schemas/call-list.ts";
import { PermissionGate } from "../account/permission-gate.tsx";
import { usePages } from "../api/use-pages.ts";
import { Button, getButtonClasses } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { LoadMore } from "../ui/load-more.tsx";
import { Page } from "../ui/page.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { CallFilters } from "./call-filters.tsx";
import { CallTable } from "./call-table.tsx";
import { ExportCalls } from "./export-calls.tsx";
import { OutboundCallDialog } from "./outbound-call-dialog.tsx";
import { parsePeriodStart } from "./periods.ts";

const POLL_INTERVAL_MS = 5000;

function NoCalls({ filtered }: { filtered: boolean }): ReactElement {
  if (filtered) {
    return (
      <EmptyState icon={SearchX} title="No call matches">
        Try other words, or clear the filters.
      </EmptyState>
    );
  }
  const action = (
    <Link to="/" className={getButtonClasses()}>
      Go to Workflows
    </Link>
  );
  return (
    <EmptyState icon={Phone} title="No calls yet" action={action}>
      Open a workflow and press Test call. Each call appears here once it has ended.
    </EmptyState>
  );
}

export function CallsPage(): ReactElement {
  const { days, ...rest } = useSearch({ from: "/frame/calls" });
  const filter = { ...rest, since: parsePeriodStart(days) };
  const calls = usePages<CallSummary>(["calls"], "/api/calls", filter, POLL_INTERVAL_MS);
  const [isDialogOpen, setIsDialogOpen] = useState(false);
  const actions = (
    <>
      <ExportCalls filter={filter} />
      <PermissionGate to="run">
        <Button variant="primary" icon={PhoneOutgoing} onClick={() => setIsDialogOpen(true)}>
          Place a call
        </Button>
      </PermissionGate>
    </>
  );
  return (
    <Page title="Calls" description="What was said on each call, and why it went where it did." actions={actions}>
      <CallFilters />
      <QueryBoundary query={calls}>
        {(rows) =>
          rows.length ? <CallTable calls={rows} /> : <NoCalls filtered={Object.values(filter).some(Boolean)} />
        }
      </QueryBoundary>
      <LoadMore query={calls} />
      {isDialogOpen && <OutboundCallDialog onClose={() => setIsDialogOpen(false)} />}
    </Page>
  );
}
