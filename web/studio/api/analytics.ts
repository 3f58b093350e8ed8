import type { UseQueryOptions } from "@tanstack/react-query";
import { DAY_MS, toUtcDate } from "../../../worker/primitives/days.ts";
import type { Analytics } from "../../../worker/voice/analytics/metrics.ts";
import { appendQuery, requestJson } from "./client.ts";

/** Returns the first UTC date of a period of `dayCount` days that ends today. */
export function getPeriodStartDay(dayCount: number): string {
  return toUtcDate(Date.now() - (dayCount - 1) * DAY_MS);
}

export function createAnalyticsQuery(filter: {
  workflowId?: string;
  version?: string;
  since?: string;
}): UseQueryOptions<Analytics> {
  return { queryKey: ["analytics", filter], queryFn: () => requestJson("GET", appendQuery("/api/analytics", filter)) };
}
