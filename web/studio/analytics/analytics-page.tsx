import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { ChartColumn } from "lucide-react";
import type { ReactElement } from "react";
import { createAnalyticsQuery } from "../api/analytics.ts";
import { ExportCalls } from "../calls/export-calls.tsx";
import { PERIODS, parsePeriodStart } from "../calls/periods.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { Page } from "../ui/page.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Select } from "../ui/select.tsx";
import { WorkflowSelect } from "../workflows/workflow-select.tsx";
import { formatVersionLabel } from "./metrics.ts";
import { Report } from "./report.tsx";

export function AnalyticsPage(): ReactElement {
  const { workflowId, version, days = "30" } = useSearch({ from: "/frame/analytics" });
  const navigate = useNavigate();
  const filter = { workflowId, version, days };
  const updateFilter = (patch: Partial<typeof filter>): void =>
    void navigate({ to: "/analytics", search: { ...filter, ...patch }, replace: true });
  const since = parsePeriodStart(days);
  const reportQuery = useQuery(createAnalyticsQuery({ workflowId, version, since }));
  const versions = useQuery(createAnalyticsQuery({ workflowId, since })).data?.versions ?? [];
  const versionOptions = versions.map(({ version }) => ({ value: version, label: formatVersionLabel(version) }));
  return (
    <Page
      title="Analytics"
      description="How calls end, how fast the agent replies, and what it costs."
      actions={<ExportCalls filter={{ workflowId, version, since }} />}
    >
      <div className="flex flex-wrap gap-2">
        <WorkflowSelect
          includeAllOption
          className="max-w-56"
          value={workflowId}
          onChange={(workflowId) => updateFilter({ workflowId, version: undefined })}
        />
        {workflowId && (
          <Select
            aria-label="Version"
            className="max-w-40"
            value={version ?? ""}
            options={[{ value: "", label: "All versions" }, ...versionOptions]}
            onChange={(version) => updateFilter({ version })}
          />
        )}
        <Select
          aria-label="Period"
          className="max-w-36"
          value={days}
          options={PERIODS}
          onChange={(days) => updateFilter({ days })}
        />
      </div>
      <QueryBoundary query={reportQuery}>
        {(analytics) =>
          analytics.calls > 0 ? (
            <Report analytics={analytics} filter={filter} />
          ) : (
            <EmptyState icon={ChartColumn} title="No calls in this period">
              Choose a longer period, or open a workflow and press Test call. A call counts once it has ended.
            </EmptyState>
          )
        }
      </QueryBoundary>
    </Page>
  );
}
