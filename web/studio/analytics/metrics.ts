import type { CallMetrics } from "../../../worker/voice/analytics/metrics.ts";
import { describeExecutedVersion } from "../call-log/names.ts";
import { formatDuration, formatMs, formatPercent } from "../ui/format.ts";

function formatCost(usd: number): string {
  return usd > 0 && usd < 0.01 ? "<$0.01" : usd.toLocaleString(undefined, { style: "currency", currency: "USD" });
}

/** The summary metrics, shown for the whole period and for each version. */
export const METRICS: { title: string; hint: string; text(metrics: CallMetrics): string }[] = [
  { title: "Calls", hint: "That have ended", text: ({ calls }) => calls.toLocaleString() },
  { title: "Duration", hint: "On average", text: ({ averageDurationMs }) => formatDuration(averageDurationMs) },
  { title: "Reply p50", hint: "Half are faster", text: ({ replyP50Ms }) => formatMs(replyP50Ms) },
  { title: "Reply p95", hint: "19 in 20 are faster", text: ({ replyP95Ms }) => formatMs(replyP95Ms) },
  { title: "No model", hint: "Turns settled by rules", text: ({ noModelShare }) => formatPercent(noModelShare) },
  { title: "Cost", hint: "Estimated, for models", text: ({ costUsd }) => formatCost(costUsd) },
];

export function formatVersionLabel(version: string): string {
  return describeExecutedVersion(
    version === "draft" || version === "behavior"
      ? { ran: version, version: null }
      : { ran: "version", version: Number(version) },
  );
}
