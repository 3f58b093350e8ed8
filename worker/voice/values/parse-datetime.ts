import type { Json } from "../../graph/json.ts";
import type { Locale } from "../director/types.ts";
import { formatIsoDate, formatIsoTime, isMonthFirst } from "./calendar.ts";
import { getLocalTime } from "./clock.ts";

const TIMESTAMP_PATTERN =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[T ](\d\d:\d\d)(?::\d\d(?:\.\d+)?)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;
const SLASHED_DATE = /^(\d\d?)[/.-](\d\d?)[/.-](\d{4})$/;
const TIME_PATTERN = /^(\d\d?)(?::(\d\d)(?::\d\d(?:\.\d+)?)?)?\s?(?:([ap])\.?\s?m\.?)?$/i;
/** Minimum number parsed as a Unix timestamp. Smaller numbers are counts or years. */
const MIN_EPOCH_SECONDS = 1e9;
const MIN_EPOCH_MS = 1e11;
const MAX_EPOCH_MS = 1e14;

export function toDate(raw: Json, locale: Locale): string | undefined {
  const text = String(raw).trim();
  if (text.toLowerCase() === "today") return locale.today;
  const dateMatch = SLASHED_DATE.exec(text);
  if (!dateMatch) return parseTimestamp(text, locale.timezone)?.date;
  const [first, second, year] = dateMatch.slice(1).map(Number) as [number, number, number];
  return isMonthFirst(locale.region) ? formatIsoDate(year, first, second) : formatIsoDate(year, second, first);
}

export function toTime(raw: Json, locale: Locale): string | undefined {
  const text = String(raw).trim();
  const timeMatch = TIME_PATTERN.exec(text);
  if (!timeMatch) return parseTimestamp(text, locale.timezone)?.time;
  const [, hour, minute, meridiem] = timeMatch;
  if (meridiem === undefined) return minute === undefined ? undefined : formatIsoTime(Number(hour), Number(minute));
  if (Number(hour) < 1 || Number(hour) > 12) return undefined;
  return formatIsoTime((Number(hour) % 12) + (meridiem.toLowerCase() === "p" ? 12 : 0), Number(minute ?? 0));
}

/** Converts a timestamp with a UTC offset to `timezone`. One without an offset is treated as local time. */
function parseTimestamp(text: string, timezone: string): { date: string; time?: string } | undefined {
  const epoch = Number(text);
  if (epoch >= MIN_EPOCH_SECONDS && epoch < MAX_EPOCH_MS) {
    return getLocalTime(epoch < MIN_EPOCH_MS ? epoch * 1000 : epoch, timezone);
  }
  const [, year, month, day, time, offset] = TIMESTAMP_PATTERN.exec(text) ?? [];
  const date = year && formatIsoDate(Number(year), Number(month), Number(day));
  if (!date) return undefined;
  if (time === undefined) return { date };
  if (!formatIsoTime(Number(time.slice(0, 2)), Number(time.slice(3)))) return undefined;
  if (offset === undefined) return { date, time };
  const timestampMs = Date.parse(`${date}T${time}:00${normalizeOffset(offset)}`);
  return Number.isNaN(timestampMs) ? undefined : getLocalTime(timestampMs, timezone);
}

function normalizeOffset(offset: string): string {
  if (/^[a-z]/i.test(offset)) return "Z";
  return `${offset.slice(0, 3)}:${offset.length > 3 ? offset.slice(-2) : "00"}`;
}
