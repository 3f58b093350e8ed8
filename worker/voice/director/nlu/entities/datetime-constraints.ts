import { getWeekday } from "../../../values/calendar.ts";
import { toDate, toTime } from "../../../values/parse-datetime.ts";
import { createPhraseSet } from "../lexicon.ts";
import type { ParseContext } from "../parse-context.ts";
import { TokenizedTurn } from "../tokenized-turn.ts";
import { findDates } from "./date-expression.ts";
import type { DateParts } from "./date-parts.ts";
import { findOptionIndexes, type OptionConstraint } from "./option-constraint.ts";
import { type DateSearchOptions, resolveDate } from "./resolve-date.ts";
import { getCandidateTimes } from "./time.ts";
import { findTimes } from "./time-expression.ts";

/** The date and time parsed from an option label. */
interface LabelDateTime {
  date?: string;
  weekday?: number;
  /** The candidate times: two if the label has no meridiem. */
  times: string[];
}

const TIME_QUALIFIERS = createPhraseSet("morning/afternoon/evening, earliest/soonest/latest, earlier/later one");
const DAY_PART_RANGES = new Map<string, [string, string]>([
  ["morning", ["00:00", "12:00"]],
  ["afternoon", ["12:00", "18:00"]],
  ["evening", ["17:00", "24:00"]],
]);

/**
 * Matches expressions such as "the three o'clock" and "Friday" against option labels that contain dates and times in
 * any format.
 */
export function findDateTimeConstraints(parseContext: ParseContext, labels: string[]): OptionConstraint[] {
  const { turn, dates, times, locale } = parseContext;
  const qualifiers = turn.isEnglish ? turn.findPhrases(TIME_QUALIFIERS) : [];
  if (dates.length + times.length + qualifiers.length === 0) return [];
  const searchOptions: DateSearchOptions = { today: locale.today, direction: 1, isAllowed: () => true };
  const isExact = labels.some((label) => /\b(?:1[3-9]|2\d):\d\d/.test(label));
  const dateTimes = labels.map((label) => parseLabelDateTime(parseContext, label, searchOptions, isExact));

  const dayConstraints = dates
    .map(({ start, end, parts }) => ({
      start,
      end,
      optionIndexes: findOptionIndexes(dateTimes, createDayPredicate(parts, searchOptions)),
    }))
    // "The second" is parsed as a list position, unless an option's date is the 2nd.
    .filter(
      ({ end, optionIndexes }) =>
        optionIndexes.length > 0 || !/^(?:first|second|third|fourth|fifth)$/.test(turn.getWord(end - 1)),
    );
  const timeConstraints = times
    .filter(({ start }) => !/^(?:number|option)$/.test(turn.getWord(start - 1)))
    .map((time) => {
      const candidateTimes = getCandidateTimes(time);
      const optionIndexes = findOptionIndexes(dateTimes, (dateTime) =>
        dateTime.times.some((labelTime) => candidateTimes.includes(labelTime)),
      );
      return { start: time.start, end: time.end, optionIndexes };
    });
  const qualifierConstraints = qualifiers.map((span) => ({
    ...span,
    optionIndexes: matchTimeQualifier(turn.getWord(span.start), dateTimes),
  }));
  return [
    ...(dateTimes.some(({ date }) => date) ? dayConstraints : []),
    ...(dateTimes.some((dateTime) => dateTime.times.length > 0) ? [...timeConstraints, ...qualifierConstraints] : []),
  ];
}

function parseLabelDateTime(
  { turn, locale }: ParseContext,
  label: string,
  searchOptions: DateSearchOptions,
  isExact: boolean,
): LabelDateTime {
  const labelTokens = new TokenizedTurn(label, turn.isEnglish);
  const labelDates = findDates(labelTokens, locale, { expectsDate: false, expectsDigits: false });
  labelTokens.claimSpans(labelDates);
  const parts = labelDates[0]?.parts;
  const date =
    toDate(label, locale) ??
    (parts && resolveDate(parts.day ? { ...parts, weekday: undefined } : parts, searchOptions));
  const weekday = parts?.weekday ?? (date ? getWeekday(date) : undefined);
  const timestampTime = label.includes("-") ? toTime(label, locale) : undefined;
  if (timestampTime) return { date, weekday, times: [timestampTime] };
  const clock = findTimes(labelTokens).find(({ isBare }) => !isBare);
  return { date, weekday, times: clock ? getCandidateTimes({ ...clock, isExact: isExact || clock.isExact }) : [] };
}

function matchTimeQualifier(word: string, dateTimes: LabelDateTime[]): number[] {
  if (dateTimes.some(({ times }) => times.length !== 1)) return [];
  const hours = DAY_PART_RANGES.get(word);
  if (hours) return findOptionIndexes(dateTimes, ({ times: [time = ""] }) => time >= hours[0] && time < hours[1]);
  const timestamps = dateTimes.map(({ date = "", times }) => `${date} ${times[0]}`);
  const selectedTimestamp = timestamps.toSorted().at(word.startsWith("late") ? -1 : 0);
  return findOptionIndexes(timestamps, (timestamp) => timestamp === selectedTimestamp);
}

function createDayPredicate(parts: DateParts, searchOptions: DateSearchOptions): (dateTime: LabelDateTime) => boolean {
  const fieldNames = Object.keys(parts).join();
  if (fieldNames === "weekday") return ({ weekday }) => weekday === parts.weekday;
  if (fieldNames === "day") return ({ date }) => Number(date?.slice(8)) === parts.day;
  const resolved = resolveDate(parts, searchOptions);
  return ({ date }) => date !== undefined && date === resolved;
}
