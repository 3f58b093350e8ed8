import { DAY_MS } from "../../../worker/primitives/days.ts";

const dayFormatter = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

export const CHART_PROPS = { responsive: true, width: "100%", height: 200, margin: { top: 8, right: 8 } } as const;
export const AXIS_PROPS = { axisLine: false, tickLine: false, tick: { fill: "var(--color-muted)", fontSize: 11 } };
export const TOOLTIP_PROPS = {
  isAnimationActive: false,
  contentStyle: { background: "var(--color-raised)", borderColor: "var(--color-line)", borderRadius: 8, fontSize: 12 },
  itemStyle: { color: "var(--color-ink)", padding: 0 },
};

/** Returns one entry per day from `since` to `until`, because the API omits days with no traffic. */
export function fillMissingDays({
  since,
  until,
  days,
}: {
  since: string;
  until: string;
  days: { day: string }[];
}): { name: string }[] {
  const metricsByDay = new Map(days.map((metrics) => [Date.parse(metrics.day), metrics]));
  const startMs = Date.parse(since);
  return Array.from({ length: (Date.parse(until) - startMs) / DAY_MS + 1 }, (_, offset) => {
    const day = startMs + offset * DAY_MS;
    return { name: dayFormatter.format(day), ...metricsByDay.get(day) };
  });
}
