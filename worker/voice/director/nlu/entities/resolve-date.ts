import { addDays, formatIsoDate, getWeekday } from "../../../values/calendar.ts";
import type { DateParts } from "./date-parts.ts";

export interface DateSearchOptions {
  today: string;
  /** The search direction from `today` if the expression specifies none. */
  direction: 1 | -1;
  isAllowed(date: string): boolean;
}

/** The maximum number of years between leap days. */
const MAX_SEARCH_STEPS = 8;
/** Maximum offset of a two-digit year in a forward search. A later year resolves to the previous century. */
const MAX_YEARS_AHEAD = 20;

/** Returns the nearest date that matches `parts`, or undefined if they specify no day or are contradictory. */
export function resolveDate(parts: DateParts, options: DateSearchOptions): string | undefined {
  const { today } = options;
  const { day, weekday, daysAhead } = parts;
  if (day !== undefined) {
    const date = resolveCalendarDate(parts, day, options);
    const isContradicted = daysAhead !== undefined && date !== addDays(today, daysAhead);
    return date && !isContradicted && (weekday === undefined || getWeekday(date) === weekday) ? date : undefined;
  }
  if (parts.month !== undefined || parts.monthsAhead !== undefined || parts.yearsAhead !== undefined) return undefined;
  if (weekday === undefined) return daysAhead === undefined ? undefined : addDays(today, daysAhead);
  if (daysAhead === undefined) return resolveWeekday(parts, weekday, options);
  if (Math.abs(daysAhead) > 2) return addDays(resolveWeekday(parts, weekday, options), daysAhead);
  return getWeekday(addDays(today, daysAhead)) === weekday ? addDays(today, daysAhead) : undefined;
}

/**
 * Whether a weekday expression can resolve to two dates. On a Tuesday, "next Thursday" may be two or nine days ahead.
 */
export function isAmbiguousDate({ which, weekday, day }: DateParts, date: string, today: string): boolean {
  return which === "next" && weekday !== undefined && day === undefined && date > addDays(today, 7);
}

function resolveCalendarDate(parts: DateParts, day: number, options: DateSearchOptions): string | undefined {
  const { today, direction } = options;
  const thisYear = Number(today.slice(0, 4));
  const { month, year, yearsAhead, monthsAhead } = parts;
  if (month !== undefined && year !== undefined)
    return formatIsoDate(expandYear(year, thisYear, direction), month, day);
  if (month !== undefined && yearsAhead !== undefined) return formatIsoDate(thisYear + yearsAhead, month, day);
  const getDateInMonth = (forwardOffset: number): string | undefined => {
    const months = thisYear * 12 + Number(today.slice(5, 7)) - 1 + forwardOffset;
    return formatIsoDate(Math.floor(months / 12), (months % 12) + 1, day);
  };
  if (month === undefined && monthsAhead !== undefined) return getDateInMonth(monthsAhead);
  const getCandidateDate = (count: number): string | undefined =>
    month === undefined ? getDateInMonth(count * direction) : formatIsoDate(thisYear + count * direction, month, day);
  const candidates = Array.from({ length: MAX_SEARCH_STEPS + 1 }, (_, count) => getCandidateDate(count)).filter(
    (date) => date !== undefined && (direction > 0 ? date >= today : date <= today),
  );
  const [nearest] = candidates;
  return (month === undefined ? undefined : candidates.find((date) => date && options.isAllowed(date))) ?? nearest;
}

function expandYear(year: number, thisYear: number, direction: number): number {
  if (year >= 100) return year;
  const latest = thisYear + (direction > 0 ? MAX_YEARS_AHEAD : 0);
  return latest - ((latest - year) % 100);
}

/**
 * Resolves `weekday` to a date, with weeks starting on Monday. An unqualified weekday never resolves to `today`, for
 * which a caller would say "today".
 */
function resolveWeekday(
  { which, weeksAhead }: DateParts,
  weekday: number,
  { today, direction }: DateSearchOptions,
): string {
  const weekdayOffset = ((weekday + 6) % 7) - ((getWeekday(today) + 6) % 7);
  const forwardOffset = (weekdayOffset + 7) % 7;
  if (weeksAhead === 0 && direction > 0) return addDays(today, getWeekday(today) === 0 ? forwardOffset : weekdayOffset);
  if (weeksAhead !== undefined) return addDays(today, weekdayOffset + 7 * weeksAhead);
  if (which === "next") return addDays(today, weekdayOffset + 7);
  if (which === "this" && forwardOffset === 0) return today;
  return addDays(today, which === "last" || direction < 0 ? forwardOffset - 7 : forwardOffset || 7);
}
