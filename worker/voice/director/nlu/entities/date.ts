import { isWithinBounds, parseBound } from "../../../values/bounds.ts";
import { createPhraseSet } from "../lexicon.ts";
import type { ParseContext, TargetSlot } from "../parse-context.ts";
import type { Mention } from "../resolve-mentions.ts";
import type { TokenizedTurn } from "../tokenized-turn.ts";
import { isNumberWord } from "./cardinal.ts";
import { specifiesDay } from "./date-expression.ts";
import type { DateParts } from "./date-parts.ts";
import { type DateSearchOptions, isAmbiguousDate, resolveDate } from "./resolve-date.ts";
import { filterByRole } from "./slot-role.ts";

const BIRTH = createPhraseSet("birth, born, dob, birthdate");
const PAST_QUESTIONS = createPhraseSet("when/date/day was/did/were");
const POLITE_PAST = createPhraseSet(
  "want, wanted, need, like, prefer, planning, thinking, looking, hoping, mind, wish, plan",
);

export function findDateValues(parseContext: ParseContext, target: TargetSlot): Mention[] {
  const { turn, dates, previous, locale } = parseContext;
  const searchOptions = buildDateSearchOptions(parseContext, target);
  const needsYear =
    isBirthDate(target) || (parseContext.question.hasPhrase(BIRTH) && parseContext.targets.length === 1);
  let anchor = typeof previous === "string" ? previous : undefined;
  const mentions = dates
    .filter(({ parts }) => specifiesDay(parts))
    .map(({ start, end, parts }, index, expressions): Mention => {
      const mergedParts = inheritMonthAndYear(
        parts,
        anchor,
        expressions[index + 1]?.start === end + 1 ? expressions[index + 1]?.parts : undefined,
      );
      const isMissingYear = needsYear && mergedParts.year === undefined && mergedParts.daysAhead === undefined;
      const isInRange = isNumberWord(turn.getWord(end + 1)) && turn.getWord(end) === "to" && !turn.isClaimed(end + 1);
      const value = isMissingYear || isInRange ? undefined : resolveDate(mergedParts, searchOptions);
      anchor = parts.month === undefined ? anchor : value;
      return { start, end, value, isLowConfidence: value !== undefined && isAmbiguousDate(parts, value, locale.today) };
    });
  return filterByRole(parseContext, target, mentions);
}

export function buildDateSearchOptions({ locale, question }: ParseContext, target: TargetSlot): DateSearchOptions {
  const { today } = locale;
  const min = parseBound(target, "min", locale);
  const max = parseBound(target, "max", locale);
  const isPast = isBirthDate(target) || (max !== undefined && max <= today);
  const searchesBackward = isPast || (!(min !== undefined && min >= today) && asksAboutPast(question));
  return { today, direction: searchesBackward ? -1 : 1, isAllowed: (date) => isWithinBounds(target, date, locale) };
}

export function isBirthDate({ topic }: TargetSlot): boolean {
  return topic.keywords.has("birth");
}

/** Whether `question` requests a past date. True for "When did it arrive?", false for "When did you want it?". */
export function asksAboutPast(question: TokenizedTurn): boolean {
  return question.hasPhrase(BIRTH) || (question.hasPhrase(PAST_QUESTIONS) && !question.hasPhrase(POLITE_PAST));
}

/**
 * Copies the month and year from an adjacent date to a day that has no month: "March 3rd, no, the 4th", "the 3rd to the
 * 9th of March".
 */
function inheritMonthAndYear(
  parts: DateParts,
  anchor: string | undefined,
  following: DateParts | undefined,
): DateParts {
  if (parts.day === undefined || parts.year !== undefined || parts.monthsAhead !== undefined) return parts;
  if (parts.month === undefined && following?.month !== undefined && (following.day ?? 0) > parts.day) {
    return { ...following, weekday: undefined, ...parts };
  }
  if (anchor === undefined) return parts;
  const [year = 0, month] = anchor.split("-").map(Number);
  return parts.month === undefined || parts.month === month ? { year, month, ...parts } : parts;
}
