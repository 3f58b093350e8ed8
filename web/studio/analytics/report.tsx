import { lazy, type ReactElement, Suspense } from "react";
import type { Analytics } from "../../../worker/voice/analytics/metrics.ts";
import { Notice } from "../ui/notice.tsx";
import { Loading } from "../ui/query-boundary.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { CallsChart, ReplyChart } from "./daily-charts.tsx";
import { MetricGrid } from "./metric-grid.tsx";
import { formatVersionLabel, METRICS } from "./metrics.ts";
import { Outcomes } from "./outcomes.tsx";

const HeatMap = lazy(async () => ({ default: (await import("./heat-map.tsx")).HeatMap }));

const VERSION_COLUMNS: Column<Analytics["versions"][number]>[] = [
  { title: "Version", className: "font-medium", cell: ({ version }) => formatVersionLabel(version) },
  ...METRICS.map(({ title, text }) => ({ title, className: "text-right tabular-nums", cell: text })),
];

/** Returns the latest published version that has calls, falling back to the draft if it has calls. */
function findLatestVersion({ versions }: Analytics): string | undefined {
  const names = versions.map(({ version }) => version);
  const numbers = names.map(Number).filter(Number.isInteger);
  return numbers.length ? String(Math.max(...numbers)) : names.find((name) => name === "draft");
}

interface ReportProps {
  analytics: Analytics;
  filter: { workflowId?: string; version?: string; days: string };
}

export function Report({ analytics, filter }: ReportProps): ReactElement {
  const { workflowId } = filter;
  const heatMapVersion = filter.version ?? findLatestVersion(analytics);
  return (
    <>
      <MetricGrid metrics={METRICS.map((metric) => ({ ...metric, text: metric.text(analytics) }))} />
      {analytics.unpricedModels.length > 0 && (
        <Notice tone="neutral">
          The cost leaves out models with no known price: {analytics.unpricedModels.join(", ")}.
        </Notice>
      )}
      <div className="grid grid-cols-1 gap-4 lg:grid-cols-[3fr_3fr_2fr]">
        <CallsChart analytics={analytics} />
        <ReplyChart analytics={analytics} />
        <Outcomes analytics={analytics} filter={filter} />
      </div>
      {workflowId && (
        <Table
          label="Versions"
          columns={VERSION_COLUMNS}
          rows={analytics.versions}
          getRowKey={({ version }) => version}
        />
      )}
      {workflowId && heatMapVersion && heatMapVersion !== "behavior" && (
        <Suspense fallback={<Loading />}>
          <HeatMap workflowId={workflowId} version={heatMapVersion} since={analytics.since} />
        </Suspense>
      )}
      {!workflowId && (
        <Notice tone="neutral">
          Choose a workflow to compare its versions and see where its calls go on the canvas.
        </Notice>
      )}
    </>
  );
}
