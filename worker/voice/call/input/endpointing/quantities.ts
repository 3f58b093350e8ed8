import { isNumberWord } from "../../../director/nlu/entities/cardinal.ts";
import { asksAboutPast, isBirthDate } from "../../../director/nlu/entities/date.ts";
import { getCandidateTimes } from "../../../director/nlu/entities/time.ts";
import { createPhraseSet, createWordSet } from "../../../director/nlu/lexicon.ts";
import type { TargetSlot } from "../../../director/nlu/parse-context.ts";
import type { TokenizedTurn } from "../../../director/nlu/tokenized-turn.ts";
import { isWithinBounds, parseBound } from "../../../values/bounds.ts";
import {
  type Assessment,
  COMPLETE_VALUE,
  createPartialValue,
  EXTENSIBLE_VALUE,
  LIKELY_COMPLETE_VALUE,
  LIKELY_PARTIAL_VALUE,
  OPEN_ENDED_VALUE,
} from "./assessment.ts";
import type { EndpointingContext } from "./context.ts";

const ROUND_NUMBER_WORDS = createWordSet(
  "twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million",
);
const NUMBER_CONNECTORS = createWordSet("point half quarter past minus negative");
const BIRTH_PROMPTS = createPhraseSet("birth, born, dob, birthdate");
const MONEY_PROMPTS = createPhraseSet("how much, amount, price, budget");

/** Whether the last word is a number that a smaller one may follow, as "two" follows "forty". */
export function endsWithRoundNumberWord(turn: TokenizedTurn): boolean {
  return turn.isEnglish && ROUND_NUMBER_WORDS.has(turn.getWord(turn.length - 1));
}

/** Assesses an `integer` or a `number`. Returns undefined unless the turn ends in a number with no unit after it. */
export function assessNumber(context: EndpointingContext, target: TargetSlot): Assessment | undefined {
  const { turn, prompt, parseContext, extractedValues } = context;
  const lastWord = turn.getWord(turn.length - 1);
  const previousWord = turn.getWord(turn.length - 2);
  if (lastWord === "point" && isNumberWord(previousWord)) return createPartialValue(1);
  const isRoundWord = endsWithRoundNumberWord(turn);
  if (!isNumberWord(lastWord) && !isRoundWord) return undefined;
  const extractedValue = extractedValues.get(target);
  if (!extractedValue?.spans.some(({ end }) => end === turn.length)) return EXTENSIBLE_VALUE;
  // An STT writes the currency symbol only once the unit is spoken.
  if (/^[$£€]$/.test(previousWord)) return COMPLETE_VALUE;
  const value = Number(extractedValue.value);
  const max = Number(parseBound(target, "max", parseContext.locale) ?? Number.POSITIVE_INFINITY);
  const isRound = isRoundWord || (/^\d[\d,]*0$/.test(lastWord) && value >= 20);
  if ((isRound && value < max) || turn.words.includes("point")) return EXTENSIBLE_VALUE;
  if (target.topic.unit === "money" || prompt.hasPhrase(MONEY_PROMPTS)) return EXTENSIBLE_VALUE;
  if (target.topic.name.includes("year") && value < 100) return OPEN_ENDED_VALUE;
  return value * 100 > max ? COMPLETE_VALUE : LIKELY_COMPLETE_VALUE;
}

/** Assesses a `date` value. Returns undefined unless the turn ends in a full or partial date. */
export function assessDate(context: EndpointingContext, target: TargetSlot): Assessment | undefined {
  const { turn, prompt, parseContext, extractedValues } = context;
  const needsYear = isBirthDate(target) || prompt.hasPhrase(BIRTH_PROMPTS);
  const date = parseContext.dates.at(-1);
  const lastWord = turn.getWord(turn.length - 1);
  const endsWithNumber = isNumberWord(lastWord) || endsWithRoundNumberWord(turn);
  if (date?.end !== turn.length) {
    const isOtherValue = [...extractedValues.values()].some(({ spans }) =>
      spans.some(({ end }) => end === turn.length),
    );
    if (
      !endsWithNumber ||
      isOtherValue ||
      parseContext.times.some(({ end, isBare }) => end === turn.length && !isBare)
    ) {
      return undefined;
    }
    if (extractedValues.has(target)) return needsYear ? OPEN_ENDED_VALUE : EXTENSIBLE_VALUE;
    return needsYear ? createPartialValue(1) : LIKELY_PARTIAL_VALUE;
  }
  const { year, month, day, weekday, daysAhead } = date.parts;
  if (needsYear && year === undefined && parseContext.previous === undefined) {
    return createPartialValue(day === undefined || month === undefined ? 3 : 2);
  }
  if (day === undefined && weekday === undefined && daysAhead === undefined) return LIKELY_PARTIAL_VALUE;
  // "Nineteen" and "twenty" are parsed as two-digit years, but usually begin a four-digit one.
  if (year === 19 || year === 20) return OPEN_ENDED_VALUE;
  if (endsWithRoundNumberWord(turn) || /^(?:[23]0|\d{3}0)$/.test(lastWord)) return EXTENSIBLE_VALUE;
  if (day !== undefined && month === undefined && date.parts.monthsAhead === undefined) return EXTENSIBLE_VALUE;
  const mayAddYear = month !== undefined && year === undefined && asksAboutPast(prompt);
  return mayAddYear ? EXTENSIBLE_VALUE : COMPLETE_VALUE;
}

/** Assesses a `time` value. Returns undefined unless the turn ends in a full or partial time. */
export function assessTime({ turn, parseContext }: EndpointingContext, target: TargetSlot): Assessment | undefined {
  const lastWord = turn.getWord(turn.length - 1);
  const time = parseContext.times.at(-1);
  if (time?.end !== turn.length) {
    const isMidTime = time?.end === turn.length - 1 && /^(?:[apo]|oh)$/.test(lastWord);
    return isMidTime || (turn.isEnglish && NUMBER_CONNECTORS.has(lastWord)) ? LIKELY_PARTIAL_VALUE : undefined;
  }
  if (time.dayPart && !isNumberWord(lastWord)) return COMPLETE_VALUE;
  if (/^(?:noon|midday|midnight)$/.test(lastWord)) return COMPLETE_VALUE;
  if (endsWithRoundNumberWord(turn) && lastWord !== "thirty") return EXTENSIBLE_VALUE;
  // Without "a.m." or "p.m.", the time is unambiguous only if `min` and `max` exclude one half of the day.
  const candidates = getCandidateTimes(time).filter((value) => isWithinBounds(target, value, parseContext.locale));
  return candidates.length === 1 ? LIKELY_COMPLETE_VALUE : EXTENSIBLE_VALUE;
}
