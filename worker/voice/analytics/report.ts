import { DAY_MS, toUtcDate } from "../../primitives/days.ts";
import type { Rollup, RollupRange } from "../../store/calls/rollups.ts";
import { Counters, computePercentile } from "./counters.ts";
import type { Analytics, CallMetrics } from "./metrics.ts";

/** Returns the UTC date range of `days` days that ends on the date of the timestamp `ms`. */
export function getRecentDayRange(days: number, ms: number): { since: string; until: string } {
  return { since: toUtcDate(ms - (days - 1) * DAY_MS), until: toUtcDate(ms) };
}

export function sumRollups(rollups: Rollup[], column: "totals" | "paths"): Counters {
  const counters = new Counters();
  for (const rollup of rollups) counters.addAll(rollup[column]);
  return counters;
}

function computeMetrics(totals: Counters): CallMetrics {
  const callCount = totals.get("calls");
  const turnCount = totals.get("turns");
  const latencyBuckets = totals.getGroup("reply");
  return {
    calls: callCount,
    outcomes: totals.getGroup("outcome"),
    averageDurationMs: callCount ? Math.round(totals.get("durationMs") / callCount) : null,
    replyP50Ms: computePercentile(latencyBuckets, 0.5),
    replyP95Ms: computePercentile(latencyBuckets, 0.95),
    turns: turnCount,
    noModelShare: turnCount ? totals.get("noModelTurns") / turnCount : null,
    costUsd: Number(totals.get("costUsd").toFixed(6)),
  };
}

function computeGroupedMetrics(rollups: Rollup[], key: "day" | "version"): [string, CallMetrics][] {
  const groups = Map.groupBy(rollups, (rollup) => rollup[key]);
  return [...groups].map(([name, group]) => [name, computeMetrics(sumRollups(group, "totals"))]);
}

/**
 * Aggregates `rollups` into a report. Excludes draft (test) calls unless `query.version` selects them; `versions`
 * always includes them.
 */
export function buildAnalyticsReport(rollups: Rollup[], query: RollupRange & { version?: string }): Analytics {
  const selectedRollups = rollups.filter(({ version }) =>
    query.version ? version === query.version : version !== "draft",
  );
  const totals = sumRollups(selectedRollups, "totals");
  const paths = sumRollups(selectedRollups, "paths");
  return {
    since: query.since,
    until: query.until,
    ...computeMetrics(totals),
    channels: totals.getGroup("channel"),
    unpricedModels: Object.keys(totals.getGroup("unpriced")),
    edges: paths.getGroup("edge"),
    visits: paths.getGroup("visit"),
    hangUps: paths.getGroup("left"),
    askedAgain: paths.getGroup("again"),
    days: computeGroupedMetrics(selectedRollups, "day").map(([day, metrics]) => ({ day, ...metrics })),
    versions: computeGroupedMetrics(query.workflowId ? rollups : [], "version")
      .map(([version, metrics]) => ({ version, ...metrics }))
      .sort((left, right) => (Number(right.version) || 0) - (Number(left.version) || 0)),
  };
}
