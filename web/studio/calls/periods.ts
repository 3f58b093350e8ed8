import { getPeriodStartDay } from "../api/analytics.ts";

export const PERIODS = [
  { value: "1", label: "Today (UTC)" },
  { value: "7", label: "Last 7 days" },
  { value: "30", label: "Last 30 days" },
  { value: "90", label: "Last 90 days" },
];

/**
 * Returns the start of the period `days`, or `undefined` if `days` is not in `PERIODS` (for example, in an edited URL).
 */
export function parsePeriodStart(days: string | undefined): string | undefined {
  return PERIODS.some(({ value }) => value === days) ? getPeriodStartDay(Number(days)) : undefined;
}
