import { getWeekday, WEEKDAYS } from "./calendar.ts";

export interface LocalTime {
  date: string;
  time: string;
  weekday: string;
}

/** Returns the local date, time and weekday of `timestampMs` in `timezone`. */
export function getLocalTime(timestampMs: number, timezone: string): LocalTime {
  const format = getDateFormatter("en-US", {
    timeZone: timezone,
    hourCycle: "h23",
    year: "numeric",
    month: "2-digit",
    day: "2-digit",
    hour: "2-digit",
    minute: "2-digit",
  });
  const parts = Object.fromEntries(format.formatToParts(timestampMs).map(({ type, value }) => [type, value]));
  const date = `${parts.year?.padStart(4, "0")}-${parts.month}-${parts.day}`;
  return { date, time: `${parts.hour}:${parts.minute}`, weekday: WEEKDAYS[getWeekday(date)] ?? "" };
}

const MAX_CACHED_FORMATTERS = 200;
const formats = new Map<string, Intl.DateTimeFormat>();

/** Returns a cached formatter. Constructing an `Intl.DateTimeFormat` is much slower than formatting with one. */
export function getDateFormatter(tag: string, options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  const key = tag + JSON.stringify(options);
  const format = formats.get(key) ?? new Intl.DateTimeFormat(tag, options);
  if (formats.size >= MAX_CACHED_FORMATTERS) formats.clear();
  formats.set(key, format);
  return format;
}
