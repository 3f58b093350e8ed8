import { useNavigate, useSearch } from "@tanstack/react-router";
import { lazy, type ReactElement, Suspense } from "react";
import type { RunSummary } from "../../../worker/agents/run/record.ts";
import { usePages } from "../api/use-pages.ts";
import { SegmentedControl } from "../builder/fields/segmented-control.tsx";
import { PERIODS, parsePeriodStart } from "../calls/periods.ts";
import { Button } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { Loading } from "../ui/query-boundary.tsx";
import { Select, type SelectOption } from "../ui/select.tsx";
import { WorkflowSelect } from "../workflows/workflow-select.tsx";
import { ErrorLog } from "./error-log.tsx";
import { TRIGGER_LABELS } from "./labels.tsx";
import { PendingApprovals } from "./pending-approvals.tsx";
import { POLL_INTERVAL_MS } from "./queries.ts";
import { RunHistory } from "./run-history.tsx";
import { STATE_STYLES } from "./state-badge.tsx";

const RunMetrics = lazy(async () => ({ default: (await import("./run-metrics.tsx")).RunMetrics }));

const STATUS_OPTIONS = Object.entries(STATE_STYLES)
  .filter(([value]) => value !== "skipped")
  .map(([value, { label }]) => ({ value, label }));
const TRIGGER_OPTIONS = Object.entries(TRIGGER_LABELS).map(([value, label]) => ({ value, label }));

export function RunsPage(): ReactElement {
  const search = useSearch({ from: "/frame/runs" });
  const navigate = useNavigate();
  const updateSearch = (next: typeof search): void => void navigate({ to: "/runs", search: next, replace: true });
  const { workflowId, status, trigger, days } = search;
  const period = { workflowId, from: parsePeriodStart(days) };
  const blocked = usePages<RunSummary>(
    ["runs", "blocked"],
    "/api/runs",
    { workflowId, status: "blocked" },
    POLL_INTERVAL_MS,
  );
  const pendingCountSuffix = blocked.data?.length ? ` (${blocked.data.length}${blocked.hasNextPage ? "+" : ""})` : "";
  const views = [
    { value: "history", label: "History" },
    { value: "approvals", label: `Approvals${pendingCountSuffix}` },
    { value: "errors", label: "Errors" },
    { value: "figures", label: "Figures" },
  ];
  const view = views.find(({ value }) => value === search.view)?.value ?? "history";

  const renderFilter = (
    name: keyof typeof search,
    label: string,
    emptyLabel: string,
    options: SelectOption[],
  ): ReactElement => (
    <Select
      aria-label={label}
      className="max-w-36"
      value={search[name] ?? ""}
      options={[{ value: "", label: emptyLabel }, ...options]}
      onChange={(value) => updateSearch({ ...search, [name]: value })}
    />
  );

  return (
    <Page
      title="Runs"
      description="What your agent workflows did, node by node."
      actions={
        <SegmentedControl
          label="View"
          options={views}
          value={view}
          onChange={(next) => updateSearch({ ...search, view: next })}
        />
      }
    >
      <div className="flex flex-wrap gap-2">
        <WorkflowSelect
          includeAllOption
          kind="agent"
          className="max-w-52"
          value={workflowId}
          onChange={(id) => updateSearch({ ...search, workflowId: id })}
        />
        {view === "history" && renderFilter("status", "Status", "Any status", STATUS_OPTIONS)}
        {view === "history" && renderFilter("trigger", "Trigger", "Any trigger", TRIGGER_OPTIONS)}
        {view !== "approvals" && renderFilter("days", "Period", "Any time", PERIODS)}
        {(workflowId || status || trigger || days) && (
          <Button variant="ghost" onClick={() => updateSearch({ view })}>
            Clear
          </Button>
        )}
      </div>
      {view === "history" && <RunHistory filter={{ ...period, status, trigger }} />}
      {view === "approvals" && <PendingApprovals blocked={blocked} />}
      {view === "errors" && <ErrorLog filter={period} />}
      {view === "figures" && (
        <Suspense fallback={<Loading />}>
          <RunMetrics filter={period} />
        </Suspense>
      )}
    </Page>
  );
}
