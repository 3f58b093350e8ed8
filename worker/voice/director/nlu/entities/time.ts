import { formatIsoTime } from "../../../values/calendar.ts";
import { convertValue } from "../../../values/convert.ts";
import { createWordGroups, createWordSet } from "../lexicon.ts";
import type { ParseContext, TargetSlot } from "../parse-context.ts";
import { isSelfCorrection, type Mention } from "../resolve-mentions.ts";
import { asksForType, isNumeric } from "../slot-keywords.ts";
import type { TokenizedTurn } from "../tokenized-turn.ts";
import { isCommonWord, STOP_WORDS } from "../word-lists.ts";
import { isPartOfName } from "./quantity.ts";
import { filterByRole } from "./slot-role.ts";
import { type DayPart, getDayPart, type TimeExpression } from "./time-expression.ts";

const MEALS = createWordGroups({ morning: "breakfast wake", afternoon: "lunch", evening: "dinner supper" });
const TIME_PREFIXES = createWordSet("around about by say it that do until till from");
const RANGE_WORDS = createWordSet("or to and till until");
const DAY_MINUTES = 24 * 60;

export function findTimeValues(parseContext: ParseContext, target: TargetSlot): Mention[] {
  const { turn, times, previous, locale } = parseContext;
  const hasExplicitTime = times.some(({ isBare }) => !isBare);
  const isLikelyTime = createBareTimePredicate(parseContext);
  const expressions = times.filter((time, index) => {
    if (!time.isBare) return true;
    const isLinked = areLinked(turn, times[index - 1], time) || areLinked(turn, time, times[index + 1]);
    return hasExplicitTime ? isLinked : isLikelyTime(time);
  });
  const contextDayPart = findSoleDayPart(turn, parseContext) ?? findSoleDayPart(parseContext.question);
  let referenceTime = typeof previous === "string" ? previous : undefined;
  const mentions = expressions.map((time): Mention => {
    const validTimes = getCandidateTimes(time).filter(
      (candidate) => convertValue(target, candidate, locale) !== undefined,
    );
    const value =
      validTimes.length > 1 ? inferMeridiem(time, validTimes, contextDayPart, referenceTime) : validTimes[0];
    referenceTime = value;
    return { start: time.start, end: time.end, value };
  });
  const daySpans = turn.scanTokens((tokenIndex) =>
    getDayPart(turn.getWord(tokenIndex)) ? { end: tokenIndex + 1 } : undefined,
  );
  turn.claimSpans(mentions);
  const slotMentions = filterByRole(parseContext, target, mentions);
  return slotMentions.map((mention) => ({ ...mention, supportingSpans: daySpans }));
}

/** Returns every time that the expression can denote: two if it has no meridiem. */
export function getCandidateTimes({
  hour,
  minute,
  dayPart,
  isExact,
}: Omit<TimeExpression, "start" | "end" | "isBare">): string[] {
  const isAmbiguous = hour >= 1 && hour <= 12 && !dayPart && !isExact;
  const hours = isAmbiguous ? [hour % 12, (hour % 12) + 12] : [dayPart ? to24Hour(dayPart, hour, minute) : hour];
  return hours.flatMap((candidate) => {
    const minutes = (candidate * 60 + minute + DAY_MINUTES) % DAY_MINUTES;
    return candidate <= 24 ? (formatIsoTime(Math.floor(minutes / 60), minutes % 60) ?? []) : [];
  });
}

function to24Hour(dayPart: DayPart, hour: number, minute: number): number {
  if (hour > 12) return hour;
  const morningHour = hour % 12;
  if (dayPart === "am" || dayPart === "morning") return hour === 12 && minute < 0 ? 12 : morningHour;
  if (dayPart === "night") return morningHour < 5 ? morningHour : morningHour + 12;
  return dayPart === "evening" && morningHour === 0 ? 0 : morningHour + 12;
}

/**
 * Selects a candidate by `contextDayPart`, then by proximity to `referenceTime`, then by business hours. Without
 * context, 7 and 8 are ambiguous and return undefined.
 */
export function inferMeridiem(
  { hour, minute }: Pick<TimeExpression, "hour" | "minute">,
  candidateTimes: string[],
  contextDayPart?: DayPart,
  referenceTime?: string,
): string | undefined {
  if (
    contextDayPart &&
    !(contextDayPart === "afternoon" && hour > 6 && hour < 12) &&
    !(contextDayPart === "morning" && hour === 12)
  ) {
    return getCandidateTimes({ hour, minute, dayPart: contextDayPart })[0];
  }
  const getHourDistance = (time: string): number =>
    Math.abs(Number.parseInt(time, 10) - Number.parseInt(referenceTime ?? "", 10));
  const nearbyTime = candidateTimes.find((time) => getHourDistance(time) <= 3);
  if (nearbyTime || hour === 7 || hour === 8) return nearbyTime;
  return candidateTimes[hour >= 9 && hour <= 11 ? 0 : 1];
}

/** Returns the day part that `turn` mentions, if there is exactly one. */
function findSoleDayPart(turn: TokenizedTurn, parseContext?: ParseContext): DayPart | undefined {
  const parts = turn.words.flatMap((word, tokenIndex) => {
    const isIncidental =
      turn.getWord(tokenIndex - 1) === "good" || /^(?:after|before)$/.test(turn.getWord(tokenIndex - 1));
    if (isIncidental || parseContext?.negationScopes.isNegated({ start: tokenIndex, end: tokenIndex + 1 })) return [];
    return getDayPart(word) ?? MEALS.get(word) ?? [];
  });
  return new Set(parts).size === 1 ? parts[0] : undefined;
}

/**
 * Whether `first` and `second` form a range, alternatives or a self-correction: "three or four pm", "at three, no,
 * four".
 */
function areLinked(
  turn: TokenizedTurn,
  first: TimeExpression | undefined,
  second: TimeExpression | undefined,
): boolean {
  if (!first || !second) return false;
  if (second.start === first.end) return turn.getGap(second.start).includes("-");
  if (second.start === first.end + 1 && RANGE_WORDS.has(turn.getWord(first.end))) return true;
  return turn.getWord(second.start - 1) !== "for" && isSelfCorrection(turn, { start: first.end, end: second.start });
}

/**
 * Returns a predicate that accepts a bare number as a time if the question requests a time or no other interpretation
 * applies.
 */
function createBareTimePredicate({
  turn,
  question,
  targets,
  dates,
  previous,
}: ParseContext): (time: TimeExpression) => boolean {
  const isRequested = previous !== undefined || asksForType(question, "time");
  const asksCount = asksForType(question, "integer");
  const expectsNumber = targets.some((other) => isNumeric(other) || other.type === "digits" || other.type === "phone");
  const dateEnds = new Set(dates.map(({ end }) => end));
  return (time) => {
    const next = turn.getJoinedWord(time.end);
    if ((next !== "" && !isCommonWord(next) && !turn.isClaimed(time.end)) || isPartOfName(turn, time)) return false;
    const before = turn.getJoinedWord(time.start) ? turn.getWord(time.start - 1) : "";
    const hasMinutes = time.minute > 0 && time.end > time.start + 1;
    if (hasMinutes || (dateEnds.has(time.start) && !expectsNumber)) return true;
    if (expectsNumber) return isRequested && !asksCount && before !== "for";
    if (isRequested && !asksCount) return turn.getWord(time.start - 2) !== "table" && before !== "of";
    const isPlainAnswer = turn.words
      .slice(Math.max(0, time.start - 4), time.start)
      .every((word) => STOP_WORDS.has(word));
    return (
      !asksCount &&
      (before === "" ||
        TIME_PREFIXES.has(before) ||
        (isPlainAnswer && !/^(?:for|are|be|of|were)$/.test(before)) ||
        (isCommonWord(before) && !STOP_WORDS.has(before)))
    );
  };
}
