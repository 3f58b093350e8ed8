import { DAY_MS, toUtcDate } from "../../primitives/days.ts";

export const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"] as const;

const MONTH_FIRST_REGIONS = new Set(["US", "CA", "PH", "PR", "GU", "AS", "VI", "MP", "FM", "MH", "PW", "BZ"]);

/** Whether `region` writes numeric dates as month/day. */
export function isMonthFirst(region: string): boolean {
  return MONTH_FIRST_REGIONS.has(region.toUpperCase());
}

/** Formats a date as YYYY-MM-DD. Returns undefined for an invalid date, such as February 30. */
export function formatIsoDate(year: number, month: number, day: number): string | undefined {
  if (year < 1000 || year > 9999) return undefined;
  const date = new Date(Date.UTC(year, month - 1, day));
  if (date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day) return undefined;
  return `${year}-${padTwoDigits(month)}-${padTwoDigits(day)}`;
}

export function formatIsoTime(hour: number, minute: number): string | undefined {
  return hour < 24 && minute < 60 ? `${padTwoDigits(hour)}:${padTwoDigits(minute)}` : undefined;
}

export function addDays(date: string, days: number): string {
  return toUtcDate(Date.parse(date) + days * DAY_MS);
}

/** Returns the weekday index of `date`, where Sunday is 0. */
export function getWeekday(date: string): number {
  return new Date(date).getUTCDay();
}

function padTwoDigits(value: number): string {
  return String(value).padStart(2, "0");
}
