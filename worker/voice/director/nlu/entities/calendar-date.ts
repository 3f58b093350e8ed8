import { createWordSet, enumerateWords } from "../lexicon.ts";
import type { TokenizedTurn } from "../tokenized-turn.ts";
import { isCommonWord } from "../word-lists.ts";
import { isNumberWord, type ParsedNumber, readOrdinal, readPaddedNumber, readYear } from "./cardinal.ts";
import type { DateMatch, DateParseOptions } from "./date-parts.ts";
import { readMeasure } from "./quantity.ts";
import { readDayPart } from "./time-expression.ts";

const MONTHS = new Map(
  enumerateWords(
    `january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sep/sept october/oct
    november/nov december/dec`,
    1,
  ),
);
/** Words that identify a preceding "may" as a modal verb instead of a month. */
const MODAL_MAY_FOLLOWERS = createWordSet("i we be have not need want come work do");
/** Nouns that identify a preceding ordinal as a list position instead of a day. */
const LIST_ITEM_NOUNS = createWordSet("one time thing option choice name person");

/** Parses a day of the month, a month or both, with an optional year. */
export function readCalendarDate(turn: TokenizedTurn, index: number, options: DateParseOptions): DateMatch | undefined {
  return readDayFirst(turn, index, options) ?? readMonthFirst(turn, index) ?? readStandaloneDay(turn, index, options);
}

function readDay(turn: TokenizedTurn, index: number): ParsedNumber | undefined {
  const day = readOrdinal(turn, index) ?? readPaddedNumber(turn, index);
  return day && day.value >= 1 && day.value <= 39 ? day : undefined;
}

function readMonth(turn: TokenizedTurn, index: number): number | undefined {
  return turn.getWord(index) === "may" && MODAL_MAY_FOLLOWERS.has(turn.getJoinedWord(index + 1))
    ? undefined
    : MONTHS.get(turn.getWord(index));
}

function readDayFirst(turn: TokenizedTurn, index: number, { expectsDate }: DateParseOptions): DateMatch | undefined {
  const day = readDay(turn, turn.skipWord(index, "the"));
  if (!day) return undefined;
  const monthIndex = turn.skipWord(turn.skipWord(day.end, "day"), "of");
  const hasOf = turn.getWord(monthIndex - 1) === "of";
  const month = hasOf ? MONTHS.get(turn.getWord(monthIndex)) : readMonth(turn, monthIndex);
  // In "for 2, March 3rd" the month belongs to the day after it.
  const isCount =
    !hasOf && !readOrdinal(turn, day.end - 1) && (!turn.getJoinedWord(monthIndex) || readOrdinal(turn, monthIndex + 1));
  if (month && !isCount) return readOptionalYear(turn, { day: day.value, month }, monthIndex + 1);
  if (hasOf && turn.getWord(monthIndex) === "the" && turn.getWord(monthIndex + 1) === "month")
    return { parts: { day: day.value }, end: monthIndex + 2 };
  const ordinalMonth = expectsDate
    ? readOrdinal(turn, turn.skipWord(turn.skipWord(day.end, "of", "on"), "the"))
    : undefined;
  const date =
    ordinalMonth && ordinalMonth.value <= 12
      ? readOptionalYear(turn, { day: day.value, month: ordinalMonth.value }, ordinalMonth.end)
      : undefined;
  return date && (hasOf || date.parts.year !== undefined) && !isTensAndOnes(turn, index) ? date : undefined;
}

function isTensAndOnes(turn: TokenizedTurn, index: number): boolean {
  return /^[23]0$/.test(turn.getWord(index)) && readOrdinal(turn, index + 1) !== undefined;
}

function readMonthFirst(turn: TokenizedTurn, index: number): DateMatch | undefined {
  const month = readMonth(turn, index);
  if (!month) return undefined;
  const year = readYear(turn, index + 1);
  const day = readDay(turn, turn.skipWord(index + 1, "the"));
  const date = day && readOptionalYear(turn, { day: day.value, month }, day.end);
  if (year && !(date && date.end > year.end)) return { parts: { month, year: year.value }, end: year.end };
  if (date && !readDayPart(turn, day.end)?.isClock) return date;
  const isUnambiguousMonth = turn.getWord(index).length > 3 || turn.getWord(index - 1) === "in";
  return isUnambiguousMonth ? { parts: { month }, end: index + 1 } : undefined;
}

function readOptionalYear(turn: TokenizedTurn, parts: { day: number; month: number }, end: number): DateMatch {
  const index = turn.skipWord(end, "of", "in");
  const shortYear = readPaddedNumber(turn, index);
  // Two digits that could be an hour or a count are not parsed as a year.
  const isShortYear =
    shortYear &&
    (shortYear.value > (shortYear.end === turn.length ? 12 : 31) ||
      /^(?:0\d|oh)$/.test(turn.getWord(index)) ||
      /['’]$/.test(turn.getGap(index)));
  const year =
    readYear(turn, index) ?? (isShortYear && !isNumberWord(turn.getJoinedWord(shortYear.end)) ? shortYear : undefined);
  const isQuantityOrTime = year && (readMeasure(turn, year.end).unit || readDayPart(turn, year.end)?.isClock);
  return year && !isQuantityOrTime ? { parts: { ...parts, year: year.value }, end: year.end } : { parts, end };
}

/** Parses a day without a month, such as "the 9th". Does not match "the 9th floor". */
function readStandaloneDay(
  turn: TokenizedTurn,
  index: number,
  { expectsDate }: DateParseOptions,
): DateMatch | undefined {
  const first = turn.skipWord(index, "the");
  const hasArticle = first > index;
  const isNumeral = /^\d/.test(turn.getWord(first));
  const day =
    readOrdinal(turn, first) ??
    (expectsDate && turn.getWord(index - 1) === "on" && hasArticle && isNumeral ? readDay(turn, first) : undefined);
  if (!day || day.value > 31) return undefined;
  const next = turn.getJoinedWord(day.end);
  const hasDayContext = hasArticle || isNumeral || day.value > 3 || turn.getWord(index - 1).endsWith("day");
  const isStandalone =
    next === "" ||
    (!LIST_ITEM_NOUNS.has(next) && (isCommonWord(next) || isNumberWord(next) || readDayPart(turn, day.end)));
  return hasDayContext && isStandalone ? { parts: { day: day.value }, end: day.end } : undefined;
}
