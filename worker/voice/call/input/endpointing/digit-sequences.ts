import type { PhoneNumber } from "libphonenumber-js/min";
import { readSmallNumber } from "../../../director/nlu/entities/cardinal.ts";
import { findDigitSequences } from "../../../director/nlu/entities/digits.ts";
import { getPostcodeFormat } from "../../../director/nlu/entities/postcode.ts";
import { createPhraseSet, createWordSet } from "../../../director/nlu/lexicon.ts";
import type { TargetSlot } from "../../../director/nlu/parse-context.ts";
import { TokenizedTurn } from "../../../director/nlu/tokenized-turn.ts";
import { CORRECTION_MARKERS, STOP_WORDS } from "../../../director/nlu/word-lists.ts";
import { parseBound } from "../../../values/bounds.ts";
import { parsePhone } from "../../../values/phone.ts";
import {
  type Assessment,
  COMPLETE_VALUE,
  createPartialValue,
  EXTENSIBLE_VALUE,
  OPEN_ENDED_VALUE,
  selectLongest,
} from "./assessment.ts";
import type { EndpointingContext } from "./context.ts";
import { endsWithRoundNumberWord } from "./quantities.ts";

interface DictatedDigits {
  digits: string;
  /** The digits before the last self-correction. */
  replacedDigits: string;
}

/** Words that may occur between the digit groups of one number. */
const GROUP_CONNECTORS = createWordSet(
  "number area code country dash hyphen space double triple plus next rest followed",
);
const PARTIAL_CORRECTIONS = createPhraseSet(
  "last/first/middle, ends/ending/starts/begins, digit/digits, not, instead of",
);
const MAX_PHONE_DIGIT_COUNT = 15;
const MAX_COUNTRY_CODE_LENGTH = 3;
/** Minimum typical national number length in variable-length numbering plans. A shorter number is usually a prefix. */
const MIN_TYPICAL_NATIONAL_LENGTH = 9;
/** Default minimum length of a `digits` variable with no `min`. */
const MIN_CODE_LENGTH = 4;

/** Assesses a `phone` or `digits` value. Returns undefined unless the turn ends in its digits. */
export function assessDigitSequence(context: EndpointingContext, target: TargetSlot): Assessment | undefined {
  const { turn, parseContext } = context;
  const dictated = getDictatedDigits(context);
  if (!dictated) return undefined;
  const assessLength = (digits: string): Assessment =>
    target.type === "phone"
      ? assessPhoneLength(digits, parseContext.locale.region)
      : assessCodeLength(context, target, digits);
  const assessment = assessLength(dictated.digits);
  if (assessment.tier !== "incomplete") {
    return selectLongest(assessment, endsWithRoundNumberWord(turn) ? EXTENSIBLE_VALUE : undefined);
  }
  // A correction may replace only some digits, so its length does not indicate whether it is complete.
  const followsFullValue = dictated.replacedDigits !== "" && assessLength(dictated.replacedDigits).tier === "complete";
  if ((parseContext.previous !== undefined || followsFullValue) && turn.hasPhrase(PARTIAL_CORRECTIONS))
    return EXTENSIBLE_VALUE;
  return followsFullValue ? { ...assessment, tier: "likely-incomplete" } : assessment;
}

/** Joins the digit groups at the end of the turn. */
function getDictatedDigits({
  turn,
  getUnclaimedTurn,
  parseContext,
  extractedValues,
}: EndpointingContext): DictatedDigits | undefined {
  const unclaimed = getUnclaimedTurn();
  for (const [{ type }, { spans }] of extractedValues)
    if (type !== "phone" && type !== "digits") unclaimed.claimSpans(spans);
  const sequences = findDigitSequences(unclaimed);
  const lastSequence = sequences.at(-1);
  if (!lastSequence || (lastSequence.digits.length === 1 && parseContext.negationScopes.isNegated(lastSequence)))
    return undefined;
  const isLinked = (start: number, end: number): boolean =>
    turn.words.slice(start, end).every((word) => STOP_WORDS.has(word) || GROUP_CONNECTORS.has(word));
  if (!isLinked(lastSequence.end, turn.length)) return undefined;

  const dictated = { digits: "", replacedDigits: "" };
  let previousEnd = 0;
  for (const { start, end, digits } of sequences) {
    if (turn.hasPhrase(CORRECTION_MARKERS, { start: previousEnd, end: start }))
      dictated.replacedDigits = dictated.digits;
    dictated.digits = isLinked(previousEnd, start) ? dictated.digits + digits : digits;
    previousEnd = end;
  }
  // Two codes in one turn are separate values.
  const lastValue = [...extractedValues.values()].find(({ spans }) =>
    spans.some(({ end }) => end === lastSequence.end),
  );
  return lastValue && extractedValues.size > 1 ? { ...dictated, digits: lastSequence.digits } : dictated;
}

/** Tests whether `digits` is a possible number, and whether it would be one with more digits. */
function assessPhoneLength(digits: string, region: string): Assessment {
  if (digits.length > MAX_PHONE_DIGIT_COUNT + 1) return OPEN_ENDED_VALUE;
  const parseWithPadding = (count: number): PhoneNumber | undefined => {
    const phone = parsePhone(digits + "5".repeat(count), region);
    // Many numbering plans include short service numbers, so a prefix of a regular number can also parse as possible.
    return phone && (phone.nationalNumber.length >= MIN_TYPICAL_NATIONAL_LENGTH || phone.isValid()) ? phone : undefined;
  };
  const phone = parseWithPadding(0);
  const longerPhone = parseWithPadding(1);
  if (!phone) {
    if (longerPhone) return createPartialValue(1);
    if (parseWithPadding(2)) return createPartialValue(2);
    // A long sequence has too many digits or an unknown prefix, so its length does not indicate completeness.
    const nationalLength = digits.length - (digits.startsWith("+") ? MAX_COUNTRY_CODE_LENGTH + 1 : 0);
    return nationalLength > MIN_TYPICAL_NATIONAL_LENGTH
      ? OPEN_ENDED_VALUE
      : createPartialValue(Number.POSITIVE_INFINITY);
  }
  if (!longerPhone || (phone.isValid() && !longerPhone.isValid())) return COMPLETE_VALUE;
  // Ten digits that start with 1 are either a mistaken number or the trunk prefix and nine digits.
  if (phone.countryCallingCode === "1") return EXTENSIBLE_VALUE;
  if (!phone.isValid() && longerPhone.isValid()) return createPartialValue(1);
  const missingCount = MIN_TYPICAL_NATIONAL_LENGTH - phone.nationalNumber.length;
  return missingCount > 0 ? createPartialValue(missingCount + 1) : OPEN_ENDED_VALUE;
}

function assessCodeLength(context: EndpointingContext, target: TargetSlot, digits: string): Assessment {
  const { locale } = context.parseContext;
  const [min, max] = [parseBound(target, "min", locale), parseBound(target, "max", locale)];
  const impliedLength = min !== undefined && min === max ? undefined : inferCodeLength(context, target);
  const maxLength = Number(max ?? impliedLength ?? Number.POSITIVE_INFINITY);
  const minLength = Number(min ?? Math.min(impliedLength ?? MIN_CODE_LENGTH, maxLength));
  if (digits.length < minLength) return createPartialValue(minLength - digits.length);
  return digits.length === maxLength || digits.length === impliedLength ? COMPLETE_VALUE : OPEN_ENDED_VALUE;
}

/** Infers the code length from the prompt ("your six-digit code"), the postcode format or the read-back value. */
function inferCodeLength(
  { prompt, parseContext }: EndpointingContext,
  { topic, description = "" }: TargetSlot,
): number | undefined {
  for (const source of [prompt, new TokenizedTurn(description, prompt.isEnglish)]) {
    const [statedLength, ...others] = source.scanTokens((index) => {
      const count = readSmallNumber(source, index);
      const isLength = count && (/^digits?$/.test(source.getWord(count.end)) || source.getWord(index - 1) === "last");
      return isLength ? count : undefined;
    });
    const isRange = statedLength && /^(?:to|or|least|most|and)$/.test(source.getWord(statedLength.start - 1));
    if (statedLength && others.length === 0 && !isRange) return statedLength.value;
  }
  if (topic.keywords.has("zip")) return getPostcodeFormat(parseContext.locale.region).digitCount;
  return typeof parseContext.previous === "string" ? parseContext.previous.length : undefined;
}
