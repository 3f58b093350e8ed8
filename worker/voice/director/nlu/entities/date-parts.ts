import type { Span } from "../tokenized-turn.ts";

/**
 * The parsed fields of a date. `resolveDate` computes the day from them, the current date and the variable's bounds.
 */
export interface DateParts {
  /** The year. Has two digits if the century was omitted. */
  year?: number;
  month?: number;
  day?: number;
  /** The weekday index, where Sunday is 0. */
  weekday?: number;
  which?: "this" | "next" | "last";
  /** The offset in days from today, or from `weekday` if it is set. */
  daysAhead?: number;
  weeksAhead?: number;
  monthsAhead?: number;
  yearsAhead?: number;
}

export interface DateExpression extends Span {
  parts: DateParts;
}

export type DateMatch = Omit<DateExpression, "start">;

export interface DateParseOptions {
  expectsDate: boolean;
  expectsDigits: boolean;
}
