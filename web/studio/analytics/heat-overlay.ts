import type { Analytics } from "../../../worker/voice/analytics/metrics.ts";
import type { Highlight, Overlay } from "../canvas/overlay.ts";
import { formatCount } from "../ui/format.ts";

type TrafficCounts = Pick<Analytics, "edges" | "visits" | "hangUps" | "askedAgain">;

/** Computes `heat` as each count divided by the maximum count. */
function normalizeCounts(counts: Record<string, number>): { id: string; count: number; heat: number }[] {
  const maxCount = Math.max(1, ...Object.values(counts));
  return Object.entries(counts).map(([id, count]) => ({ id, count, heat: count / maxCount }));
}

export function buildHeatOverlay(traffic: TrafficCounts): Overlay {
  const hangUpCounts = new Map(Object.entries(traffic.hangUps));
  const repromptCounts = new Map(Object.entries(traffic.askedAgain));

  function getIssueHighlight(id: string): Highlight {
    const hangUpCount = hangUpCounts.get(id);
    const repromptCount = repromptCounts.get(id);
    if (!hangUpCount && !repromptCount) return {};
    const labels = [
      hangUpCount && formatCount(hangUpCount, "hang-up"),
      repromptCount && `${repromptCount.toLocaleString()} asked again`,
    ];
    return { tone: hangUpCount ? "failed" : "warning", badge: labels.filter(Boolean).join(" · ") };
  }

  return {
    edges: Object.fromEntries(
      normalizeCounts(traffic.edges).map(({ id, count, heat }) => [id, { heat, badge: count.toLocaleString() }]),
    ),
    nodes: Object.fromEntries(
      normalizeCounts(traffic.visits).map(({ id, heat }) => [id, { heat, ...getIssueHighlight(id) }]),
    ),
  };
}
