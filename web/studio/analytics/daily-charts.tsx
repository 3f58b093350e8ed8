import type { ReactElement } from "react";
import { Bar, BarChart, CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import type { Analytics } from "../../../worker/voice/analytics/metrics.ts";
import { formatMs } from "../ui/format.ts";
import { AXIS_PROPS, CHART_PROPS, fillMissingDays, TOOLTIP_PROPS } from "./chart-style.ts";
import { Panel } from "./panel.tsx";

const PERCENTILES = [
  { key: "replyP50Ms", name: "p50", color: "var(--color-accent)" },
  { key: "replyP95Ms", name: "p95", color: "var(--color-warning)" },
];

export function CallsChart({ analytics }: { analytics: Analytics }): ReactElement {
  return (
    <Panel title="Calls a day" aside="Days in UTC">
      <BarChart {...CHART_PROPS} data={fillMissingDays(analytics)} aria-label="Calls a day">
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis {...AXIS_PROPS} dataKey="name" minTickGap={32} />
        <YAxis {...AXIS_PROPS} width="auto" allowDecimals={false} />
        <Tooltip {...TOOLTIP_PROPS} cursor={{ fill: "var(--color-sunken)" }} />
        <Bar
          dataKey="calls"
          name="Calls"
          fill="var(--color-accent-solid)"
          radius={[3, 3, 0, 0]}
          maxBarSize={32}
          isAnimationActive={false}
        />
      </BarChart>
    </Panel>
  );
}

export function ReplyChart({ analytics }: { analytics: Analytics }): ReactElement {
  const legend = PERCENTILES.map(({ name, color }) => (
    <span key={name} className="flex items-center gap-1.5">
      <span className="h-0.5 w-3 rounded" style={{ background: color }} />
      {name}
    </span>
  ));
  return (
    <Panel title="Time to reply" aside={legend}>
      <LineChart {...CHART_PROPS} data={fillMissingDays(analytics)} aria-label="Time to reply">
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis {...AXIS_PROPS} dataKey="name" minTickGap={32} />
        <YAxis {...AXIS_PROPS} width={56} allowDecimals={false} tickFormatter={formatMs} />
        <Tooltip
          {...TOOLTIP_PROPS}
          cursor={{ stroke: "var(--color-line-strong)" }}
          formatter={(ms) => formatMs(Number(ms))}
        />
        {PERCENTILES.map(({ key, name, color }) => (
          <Line
            key={key}
            dataKey={key}
            name={name}
            stroke={color}
            strokeWidth={2}
            dot={{ r: 1.5, fill: color }}
            connectNulls
            isAnimationActive={false}
          />
        ))}
      </LineChart>
    </Panel>
  );
}
