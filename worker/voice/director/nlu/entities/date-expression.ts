import type { Locale } from "../../types.ts";
import { createPhraseSet, createWordSet, enumerateWords } from "../lexicon.ts";
import type { TokenizedTurn } from "../tokenized-turn.ts";
import { CORRECTION_MARKERS } from "../word-lists.ts";
import { readCalendarDate } from "./calendar-date.ts";
import { readCardinal } from "./cardinal.ts";
import type { DateExpression, DateMatch, DateParseOptions, DateParts } from "./date-parts.ts";
import { readNumericDate } from "./numeric-date.ts";

const WEEKDAYS = new Map(
  enumerateWords(
    "sunday/sun monday/mon tuesday/tue/tues wednesday/wed/weds thursday/thu/thur/thurs friday/fri saturday/sat",
    0,
  ),
);
const PERIOD_OFFSETS = new Map(Object.entries({ this: 0, next: 1, last: -1 }));
const PERIODS = new Map(Object.entries({ week: "weeksAhead", month: "monthsAhead", year: "yearsAhead" } as const));
const DAYS_PER_UNIT = new Map(Object.entries({ day: 1, days: 1, week: 7, weeks: 7, fortnight: 14 }));
const NAMED_DAYS = Object.entries<DateParts>({
  "day after tomorrow, the day after tomorrow": { daysAhead: 2 },
  "day before yesterday, the day before yesterday": { daysAhead: -2 },
  "today, tonight, this morning/afternoon/evening": { daysAhead: 0 },
  "tomorrow/tomorow/tommorow/tmrw": { daysAhead: 1 },
  "yesterday, last night": { daysAhead: -1 },
  "the week after next, week after next": { weeksAhead: 2 },
  "christmas eve": { month: 12, day: 24 },
  "christmas day, christmas": { month: 12, day: 25 },
  "boxing day": { month: 12, day: 26 },
  "new years eve": { month: 12, day: 31 },
  "new years day": { month: 1, day: 1 },
  "valentines day": { month: 2, day: 14 },
  halloween: { month: 10, day: 31 },
}).map(([phrases, parts]) => ({ phrases: createPhraseSet(phrases), parts }));
const CONNECTIVES = createWordSet("on of in the thats is");
const MAX_WORDS_TO_PERIOD = 5;

export function findDates(turn: TokenizedTurn, locale: Locale, options: DateParseOptions): DateExpression[] {
  const matches = turn.scanTokens((index) => {
    const numeric = readNumericDate(turn, index, locale, options);
    if (numeric || !turn.isEnglish) return numeric;
    return (
      readDayOffset(turn, index) ??
      readNamedDay(turn, index) ??
      readWeekday(turn, index) ??
      readPeriod(turn, index) ??
      readCalendarDate(turn, index, options)
    );
  });
  const dates: DateExpression[] = [];
  for (const next of matches) {
    const last = dates.at(-1);
    if (!last || !canMergeDates(turn, last, next)) {
      dates.push(next);
      continue;
    }
    // Tokens between the two expressions, such as a time, must remain unclaimed for other extractors.
    const isAdjacent = next.start - last.end <= 1;
    const dayExpression = specifiesDay(last.parts) ? last : next;
    const span = isAdjacent ? { start: last.start, end: next.end } : dayExpression;
    dates[dates.length - 1] = { start: span.start, end: span.end, parts: { ...last.parts, ...next.parts } };
  }
  return dates;
}

export function specifiesDay({ day, weekday, daysAhead }: DateParts): boolean {
  return day !== undefined || weekday !== undefined || daysAhead !== undefined;
}

/** Whether `first` and `second` form one date, as in "Tuesday the 9th" and "next week, on Tuesday". */
function canMergeDates(turn: TokenizedTurn, first: DateExpression, second: DateExpression): boolean {
  if (Object.keys(second.parts).some((part) => part in first.parts)) return false;
  const isPeriod = !specifiesDay(first.parts) || !specifiesDay(second.parts);
  if (second.start - first.end > (isPeriod ? MAX_WORDS_TO_PERIOD : 1)) return false;
  const between = turn.words.slice(first.end, second.start);
  if (!isPeriod) return between.every((word) => CONNECTIVES.has(word));
  const hasCorrection = turn.hasPhrase(CORRECTION_MARKERS, { start: first.end, end: second.start });
  return (
    !hasCorrection &&
    turn.getWord(first.start - 1) !== "not" &&
    !between.some((word) => /^(?:or|not|but|and|to|until)$/.test(word))
  );
}

function readNamedDay(turn: TokenizedTurn, index: number): DateMatch | undefined {
  for (const { phrases, parts } of NAMED_DAYS) {
    const length = phrases(turn.words, index);
    if (length > 0) return { parts, end: index + length };
  }
  return undefined;
}

function readWeekday(turn: TokenizedTurn, index: number): DateMatch | undefined {
  const first = turn.getWord(index);
  const next = turn.skipWord(turn.skipWord(index, "this", "next", "last"), "coming", "past");
  const weekday = WEEKDAYS.get(turn.getWord(next));
  if (weekday === undefined) return undefined;
  const isHomograph =
    /^(?:sun|sat|wed)$/.test(turn.getWord(next)) &&
    next === index &&
    !/^(?:\d.*|at|the|)$/.test(turn.getJoinedWord(next + 1));
  if (isHomograph || /^we['’]d$/i.test(turn.getSourceText({ start: next, end: next + 1 }))) return undefined;
  if (turn.getWord(next + 1) === "after" && turn.getWord(next + 2) === "next")
    return { parts: { weekday, weeksAhead: 2 }, end: next + 3 };
  if (turn.getJoinedWord(next + 1) === "week") return { parts: { weekday, daysAhead: 7 }, end: next + 2 };
  const end = turn.skipWord(next + 1, "coming");
  if (first === "last" || turn.getWord(next - 1) === "past") return { parts: { weekday, which: "last" }, end };
  const isPlain = (first !== "this" && first !== "next") || turn.getWord(next - 1) === "coming";
  return { parts: isPlain ? { weekday } : { weekday, which: first }, end };
}

function readPeriod(turn: TokenizedTurn, index: number): DateMatch | undefined {
  const isThisMonth =
    turn.getWord(index - 1) === "of" && turn.getWord(index) === "the" && turn.getWord(index + 1) === "month";
  const shift = isThisMonth ? 0 : PERIOD_OFFSETS.get(turn.getWord(index));
  const period = PERIODS.get(turn.getWord(index + 1));
  return shift !== undefined && period ? { parts: { [period]: shift }, end: index + 2 } : undefined;
}

/** Parses a relative day offset: "in three days", "two weeks ago", "a week from Friday", "a week tomorrow". */
function readDayOffset(turn: TokenizedTurn, index: number): DateMatch | undefined {
  const first = turn.skipWord(index, "in");
  const count = turn.getWord(first) === "a" ? { value: 1, end: first + 1 } : readCardinal(turn, first);
  const daysPerUnit = count && DAYS_PER_UNIT.get(turn.getWord(count.end));
  if (!count || !daysPerUnit || !Number.isInteger(count.value) || count.value > 1000) return undefined;
  const days = count.value * daysPerUnit;
  const end = count.end + 1;
  if (turn.getWord(end) === "ago") return { parts: { daysAhead: -days }, end: end + 1 };
  if (turn.getWord(end) === "from" && turn.getWord(end + 1) === "now")
    return { parts: { daysAhead: days }, end: end + 2 };
  // "For three days from Friday" is a duration and a start date, not an offset.
  const anchorIndex = daysPerUnit > 1 ? turn.skipWord(end, "from", "on", "after") : turn.skipWord(end, "from", "after");
  const hasAnchor =
    turn.getWord(index - 1) !== "for" && turn.getJoinedWord(end) !== "" && (daysPerUnit > 1 || anchorIndex > end);
  const anchor = hasAnchor ? (readNamedDay(turn, anchorIndex) ?? readWeekday(turn, anchorIndex)) : undefined;
  if (anchor && anchor.parts.month === undefined) {
    return { parts: { ...anchor.parts, daysAhead: (anchor.parts.daysAhead ?? 0) + days }, end: anchor.end };
  }
  return first > index ? { parts: { daysAhead: days }, end: turn.skipWord(end, "time") } : undefined;
}
