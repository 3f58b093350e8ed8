import { isMonthFirst } from "../../../values/calendar.ts";
import type { Locale } from "../../types.ts";
import type { TokenizedTurn } from "../tokenized-turn.ts";
import { isNumberWord, readPaddedNumber, readYear } from "./cardinal.ts";
import type { DateMatch, DateParseOptions, DateParts } from "./date-parts.ts";
import { isInsideDigitSequence, readDigitSequence } from "./digit-sequence.ts";

const DELIMITED_DATE = /^(\d{1,4})\/(\d\d?)(?:\/(\d{1,4}))?$|^(\d\d?)\.(\d\d?)\.(\d\d|\d{4})$/;

/**
 * Parses "3/9/2027" and "2027-03-09" in any context, and "13 07 1985" and "13071985" only if a date is expected and a
 * digit code is not.
 */
export function readNumericDate(
  turn: TokenizedTurn,
  index: number,
  locale: Locale,
  options: DateParseOptions,
): DateMatch | undefined {
  if (!isNumberWord(turn.getWord(index)) && turn.getWord(index) !== "oh") return undefined;
  const fields = DELIMITED_DATE.exec(turn.getWord(index))?.slice(1).filter(Boolean);
  const year = fields?.length === 2 ? readYear(turn, index + 1) : undefined;
  if (fields)
    return { parts: toDateParts(year ? [...fields, String(year.value)] : fields, locale), end: year?.end ?? index + 1 };
  if (options.expectsDigits && !options.expectsDate) return undefined;
  const dashed = turn.getSourceText({ start: index, end: index + 3 });
  if (/^(?:\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{4})$/.test(dashed))
    return { parts: toDateParts(dashed.split("-"), locale), end: index + 3 };
  if (
    !options.expectsDate ||
    options.expectsDigits ||
    isNumberWord(turn.getWord(index - 1)) ||
    turn.getWord(index - 1) === "oh"
  )
    return undefined;
  if (isInsideDigitSequence(turn, index)) return undefined;
  return readThreeNumbers(turn, index, locale) ?? readDigitSequenceDate(turn, index, locale);
}

/** Parses a date of four, six or eight digits, from DTMF input or dictation. */
export function parseDateDigits(digits: string, locale: Locale): DateParts | undefined {
  if (!/^(?:\d\d){2,4}$/.test(digits)) return undefined;
  const yearLast = toDateParts([digits.slice(0, 2), digits.slice(2, 4), digits.slice(4)].filter(Boolean), locale);
  if (digits.length < 8 || (/^(?:19|20)/.test(digits.slice(4)) && (yearLast.month ?? 0) <= 12)) return yearLast;
  return /^(?:19|20)/.test(digits)
    ? toDateParts([digits.slice(0, 4), digits.slice(4, 6), digits.slice(6)], locale)
    : undefined;
}

/** `region` determines the field order, unless only the other order is a valid date. */
function toDateParts(fields: string[], { region }: Locale): DateParts {
  const [first = 0, second = 0, third] = fields.map(Number);
  if (first > 999) return { year: first, month: second, day: third ?? 0 };
  const startsWithMonth = first <= 12 && (isMonthFirst(region) || second > 12);
  const parts = startsWithMonth ? { month: first, day: second } : { day: first, month: second };
  return third === undefined ? parts : { ...parts, year: third };
}

function readThreeNumbers(turn: TokenizedTurn, index: number, locale: Locale): DateMatch | undefined {
  const first = readPaddedNumber(turn, index);
  const second = first && readPaddedNumber(turn, turn.skipWord(first.end, "slash", "dash"));
  if (!first || !second || Math.min(first.value, second.value) > 12) return undefined;
  const yearIndex = turn.skipWord(second.end, "slash", "dash");
  const shortYear = readPaddedNumber(turn, yearIndex);
  const year =
    readYear(turn, yearIndex) ??
    (shortYear && (shortYear.value > 31 || /^\d\d$/.test(turn.getWord(yearIndex))) ? shortYear : undefined);
  if (!year || isNumberWord(turn.getWord(year.end))) return undefined;
  return { parts: toDateParts([first.value, second.value, year.value].map(String), locale), end: year.end };
}

function readDigitSequenceDate(turn: TokenizedTurn, index: number, locale: Locale): DateMatch | undefined {
  const sequence = readDigitSequence(turn, index);
  const parts = sequence && sequence.digits.length > 4 ? parseDateDigits(sequence.digits, locale) : undefined;
  const isTruncated = sequence?.digits.length === 6 && /^(?:19|20)\d\d$/.test(turn.getWord(sequence.end - 1));
  return sequence && parts && !isTruncated ? { parts, end: sequence.end } : undefined;
}
