import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import type { RunStats } from "../../../worker/api/schemas/run-monitoring.ts";
import { AXIS_PROPS, CHART_PROPS, fillMissingDays, TOOLTIP_PROPS } from "../analytics/chart-style.ts";
import { type Metric, MetricGrid } from "../analytics/metric-grid.tsx";
import { Panel } from "../analytics/panel.tsx";
import { getPeriodStartDay } from "../api/analytics.ts";
import { appendQuery, requestJson } from "../api/client.ts";
import { formatMs, formatPercent } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";

const STATUS_SERIES = [
  { dataKey: "completed", name: "Completed", fill: "var(--color-success)" },
  { dataKey: "failed", name: "Failed", fill: "var(--color-danger)" },
  { dataKey: "stopped", name: "Stopped", fill: "var(--color-faint)" },
];
const DURATION_SERIES = [{ dataKey: "averageMs", name: "Average", fill: "var(--color-accent-solid)" }];

function buildMetrics(stats: RunStats): Metric[] {
  return [
    { title: "Runs", hint: "That have ended", text: stats.runs.toLocaleString() },
    { title: "Success rate", hint: "Stopped runs aside", text: formatPercent(stats.successRate) },
    { title: "Failed", hint: "With no error edge", text: stats.failed.toLocaleString() },
    { title: "Average run", hint: "From start to end", text: formatMs(stats.averageMs) },
    { title: "Longest run", hint: "With its waits", text: formatMs(stats.runs ? stats.longestMs : null) },
    { title: "Tokens", hint: "In and out", text: stats.tokens.toLocaleString() },
  ];
}

function DailyBars(props: {
  title: string;
  days: object[];
  bars: typeof STATUS_SERIES;
  format(value: number): string;
}): ReactElement {
  const { title, days, bars, format } = props;
  const legend = bars.map(({ name, fill }) => (
    <span key={name} className="flex items-center gap-1.5">
      <span className="size-2 rounded-xs" style={{ background: fill }} />
      {name}
    </span>
  ));
  return (
    <Panel title={title} aside={legend}>
      <BarChart {...CHART_PROPS} data={days} aria-label={title}>
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis {...AXIS_PROPS} dataKey="name" minTickGap={32} />
        <YAxis {...AXIS_PROPS} width={56} allowDecimals={false} tickFormatter={format} />
        <Tooltip
          {...TOOLTIP_PROPS}
          cursor={{ fill: "var(--color-sunken)" }}
          formatter={(value) => format(Number(value))}
        />
        {bars.map((bar) => (
          <Bar key={bar.dataKey} {...bar} stackId="day" maxBarSize={32} isAnimationActive={false} />
        ))}
      </BarChart>
    </Panel>
  );
}

export function RunMetrics({ filter }: { filter: { workflowId?: string; from?: string } }): ReactElement {
  const query = useQuery({
    queryKey: ["runs", "figures", filter],
    queryFn: () => requestJson<RunStats>("GET", appendQuery("/api/run-stats", filter)),
  });
  return (
    <QueryBoundary query={query}>
      {(stats) => {
        const since = filter.from ?? [getPeriodStartDay(7), ...stats.days.map(({ day }) => day)].sort()[0] ?? "";
        const days = fillMissingDays({ since, until: getPeriodStartDay(1), days: stats.days });
        return (
          <>
            <MetricGrid metrics={buildMetrics(stats)} />
            <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
              <DailyBars title="Runs a day" days={days} bars={STATUS_SERIES} format={String} />
              <DailyBars title="Duration" days={days} bars={DURATION_SERIES} format={formatMs} />
            </div>
          </>
        );
      }}
    </QueryBoundary>
  );
}
