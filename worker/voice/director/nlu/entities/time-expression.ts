import { createPhraseSet, createWordGroups, enumerateWords } from "../lexicon.ts";
import type { Span, TokenizedTurn } from "../tokenized-turn.ts";
import { isNumberWord, type ParsedNumber, readOrdinal, readPaddedNumber, readSmallNumber } from "./cardinal.ts";
import { isPronoun, readMeasure } from "./quantity.ts";

export type DayPart = "am" | "pm" | "morning" | "afternoon" | "evening" | "night";

/** The parsed fields of a time. Its meridiem may depend on the variable's bounds. */
export interface TimeExpression extends Span {
  hour: number;
  /** The minute offset from `hour`. Negative for an expression such as "ten to". */
  minute: number;
  dayPart?: DayPart;
  /** True if `hour` is in 24-hour format, as in "09:30" and "noon". */
  isExact?: boolean;
  /** True if only the context identifies the expression as a time: "three", "seven thirty". */
  isBare: boolean;
}

type TimeMatch = Omit<TimeExpression, "start">;

const DAY_PARTS = createWordGroups({
  morning: "morning",
  afternoon: "afternoon",
  evening: "evening",
  night: "night tonight",
});
const APPROXIMATE_HOURS = new Map(
  enumerateWords(
    "oneish twoish threeish fourish fiveish sixish sevenish eightish nineish tenish elevenish twelveish",
    1,
  ),
);
const OCLOCK = createPhraseSet("oclock, o/oh clock");
const NOON = new Map(Object.entries({ noon: 12, midday: 12, midnight: 0 }));

export function findTimes(turn: TokenizedTurn): TimeExpression[] {
  return turn.scanTokens((index) => (turn.isEnglish ? readTime(turn, index) : readForeignTime(turn, index)));
}

export function getDayPart(word: string): DayPart | undefined {
  return DAY_PARTS.get(word);
}

/** Parses a meridiem ("p m", "p.m."), for which `isClock` is true, or a day part ("in the evening", "at night"). */
export function readDayPart(
  turn: TokenizedTurn,
  index: number,
): { dayPart: DayPart; end: number; isClock: boolean } | undefined {
  const word = turn.getWord(index);
  if (word === "am" || word === "pm") return { dayPart: word, end: index + 1, isClock: true };
  if ((word === "a" || word === "p") && turn.getWord(index + 1) === "m")
    return { dayPart: `${word}m`, end: index + 2, isClock: true };
  const next = turn.skipWord(turn.skipWord(turn.skipWord(index, "in", "at"), "the"), "early", "late");
  const dayPart = turn.isClaimed(next) ? undefined : getDayPart(turn.getWord(next));
  return dayPart && { dayPart, end: next + 1, isClock: false };
}

function readForeignTime(turn: TokenizedTurn, index: number): TimeMatch | undefined {
  const clock = turn.getWord(index).includes(":") ? readNumeral(turn, index) : undefined;
  return clock && { ...clock, isBare: false };
}

function readTime(turn: TokenizedTurn, index: number): TimeMatch | undefined {
  const leading = getDayPart(turn.getWord(index));
  const first = leading ? turn.skipWord(index + 1, "at", "around") : index;
  const clock = turn.isClaimed(first) ? undefined : (readRelativeTime(turn, first) ?? readAbsoluteTime(turn, first));
  if (!clock || clock.hour > 24 || turn.isClaimed(clock.end - 1)) return undefined;
  const oclockLength = OCLOCK(turn.words, clock.end);
  const end = turn.skipWord(clock.end + oclockLength, "ish");
  const trailing = readDayPart(turn, end);
  const isNightsStay =
    turn.getWord(end) === "night" && clock.isBare && clock.end === first + 1 && turn.getWord(first - 1) !== "at";
  if (trailing && !isNightsStay) {
    const repeated = trailing.isClock ? readDayPart(turn, trailing.end) : undefined;
    return { ...clock, dayPart: trailing.dayPart, end: repeated?.end ?? trailing.end, isBare: false };
  }
  if (!clock.isBare || oclockLength > 0) return { ...clock, dayPart: leading, end, isBare: false };
  const isQuantity = readMeasure(turn, end).end > end || /^(?:point|hundred|thousand|k)$/.test(turn.getJoinedWord(end));
  const isInDigitSequence =
    isNumberWord(turn.getJoinedWord(end)) ||
    /^(?:oh|double)$/.test(turn.getJoinedWord(end)) ||
    /^[$£€]$/.test(turn.getWord(index - 1));
  if (isQuantity || (isInDigitSequence && !turn.isClaimed(end))) return undefined;
  const followsAt = /^(?:at|@)$/.test(turn.getWord(index - 1)) && turn.getWord(index - 2) !== "looking";
  if (!followsAt && turn.getWord(first - 1) !== "at" && isPronoun(turn, { start: first, end })) return undefined;
  return { ...clock, dayPart: leading, end, isBare: !followsAt && !leading };
}

/** Parses a time relative to an hour: "quarter to four", "ten past six", and the British "half three" (3:30). */
function readRelativeTime(turn: TokenizedTurn, index: number): TimeMatch | undefined {
  const first = turn.getWord(index + 1) === "quarter" ? turn.skipWord(index, "a") : index;
  const word = turn.getWord(first);
  const isFraction = word === "quarter" || word === "half";
  const minutes = isFraction ? { value: word === "half" ? 30 : 15, end: first + 1 } : readSmallNumber(turn, first);
  if (!minutes || minutes.value > 59) return undefined;
  const prepositionIndex = turn.skipWord(minutes.end, "minutes", "minute", "mins");
  const preposition = turn.getJoinedWord(prepositionIndex);
  const isPast = preposition === "past" || preposition === "after";
  const isTo = /^(?:to|till|til|before)$/.test(preposition) || (preposition === "of" && word === "quarter");
  if (!isPast && !isTo && word !== "half") return undefined;
  const hourIndex = isPast || isTo ? prepositionIndex + 1 : prepositionIndex;
  const hour = readNoon(turn, hourIndex) ?? readHour(turn, hourIndex);
  if (!hour || (readMeasure(turn, hour.end).unit && turn.getWord(hour.end) !== "night")) return undefined;
  // "Two to four" and "from ten to twelve" are time ranges.
  const isMinutes = isFraction || prepositionIndex > minutes.end || minutes.value > 12 || minutes.value % 5 === 0;
  if (isTo && (!isMinutes || /^(?:from|between)$/.test(turn.getWord(index - 1)))) return undefined;
  return { ...hour, minute: isTo ? -minutes.value : minutes.value, isBare: false };
}

function readAbsoluteTime(turn: TokenizedTurn, index: number): TimeMatch | undefined {
  const literalTime = readNumeral(turn, index) ?? readNoon(turn, index);
  const hour = literalTime ?? readHour(turn, index);
  if (literalTime || !hour) return hour;
  if (turn.getJoinedWord(hour.end) === "hundred") {
    const end = turn.skipWord(hour.end + 1, "hours");
    return { ...hour, isExact: true, end, isBare: end === hour.end + 1 };
  }
  const minute = readMinute(turn, hour.end);
  return minute ? { ...hour, minute: minute.value, end: minute.end } : hour;
}

function readHour(turn: TokenizedTurn, index: number): TimeMatch | undefined {
  const approximateHour = APPROXIMATE_HOURS.get(turn.getWord(index));
  if (approximateHour) return { hour: approximateHour, minute: 0, end: index + 1, isBare: true };
  const hour = readOrdinal(turn, index) ? undefined : readPaddedNumber(turn, index);
  const isPadded = /^(?:0\d?|zero)$/.test(turn.getWord(index)) || (turn.getWord(index) === "oh" && index > 0);
  return hour && { hour: hour.value, minute: 0, isExact: isPadded, end: hour.end, isBare: true };
}

function readMinute(turn: TokenizedTurn, index: number): ParsedNumber | undefined {
  const minute = turn.getJoinedWord(index) && !turn.isClaimed(index) ? readPaddedNumber(turn, index) : undefined;
  const hasTwoDigits = minute && (minute.value >= 10 || minute.end > index + 1 || /^0\d$/.test(turn.getWord(index)));
  const isRange = turn.getGap(index) === "-" && /^1[0-2]$/.test(turn.getWord(index));
  return hasTwoDigits && minute.value < 60 && !isRange ? minute : undefined;
}

function readNoon(turn: TokenizedTurn, index: number): TimeMatch | undefined {
  const next = turn.skipWord(index, "12", "twelve");
  const hour = NOON.get(turn.getWord(next));
  return hour === undefined ? undefined : { hour, minute: 0, isExact: true, end: next + 1, isBare: false };
}

/**
 * Parses a numeric time. Sets `isBare` unless the separator is a colon ("15:30"), because "5.30" and "1530" may be
 * amounts.
 */
function readNumeral(turn: TokenizedTurn, index: number): TimeMatch | undefined {
  const [, hour, separator, minute] = /^(\d\d?)([:.]?)([0-5]\d)(?::\d\d)?$/.exec(turn.getWord(index)) ?? [];
  if (hour === undefined) return undefined;
  const end = turn.skipWord(index + 1, "hours", "hrs", "h");
  return { hour: Number(hour), minute: Number(minute), isExact: hour.startsWith("0"), end, isBare: separator !== ":" };
}
