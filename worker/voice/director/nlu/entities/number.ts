import { createPhraseSet, createWordSet, toSingular } from "../lexicon.ts";
import { isDefaultSlot, type ParseContext, type TargetSlot } from "../parse-context.ts";
import type { Mention } from "../resolve-mentions.ts";
import { asksForType, isNumeric } from "../slot-keywords.ts";
import type { Span, TokenizedTurn } from "../tokenized-turn.ts";
import { compareUnits, getUnit, type Unit } from "../units.ts";
import { findStreetEnd } from "./address-fields.ts";
import { isNumberWord, type ParsedNumber, readCardinal, readOrdinal, readSmallNumber, readYear } from "./cardinal.ts";
import { isInsideDigitSequence, readDigitSequence } from "./digit-sequence.ts";
import { isPartOfName, isPronoun, type Measure, readMeasure } from "./quantity.ts";

interface Quantity extends Span, Measure {
  value: number | undefined;
  /** A preceding word that may identify the variable, such as "budget" in "budget is 500". */
  label?: string;
}

const ALONE = createPhraseSet(
  "just/only me/myself, me/myself only/alone, by myself, on my own, a single person, single person",
);
const WITH_SPEAKER = createPhraseSet("me/myself and/plus, and/plus me/myself, plus");
const RANGE_WORDS = createWordSet("or to and through");
const RANK = { bare: 1, near: 2, same: 3, named: 4 };

export function findNumbers(parseContext: ParseContext, target: TargetSlot): Mention[] {
  const { turn } = parseContext;
  const unit = target.topic.unit ?? getRequestedUnit(parseContext, target);
  const isParty = unit === "people" || unit === "adults";
  if (isParty && turn.isEnglish && turn.hasPhrase(WITH_SPEAKER)) return [];
  const expectsYear = target.topic.name.includes("year");
  const quantities = turn.scanTokens(
    (tokenIndex) => readQuantity(turn, tokenIndex, expectsYear) ?? readImplicitCount(turn, tokenIndex, isParty),
  );
  const acceptsBare = acceptsBareNumber(parseContext, target);
  const mentions = quantities.map((quantity, index): Mention | undefined => {
    const rank = rankQuantity(quantity, target, unit, parseContext);
    const isInRange = isRange(turn, quantities[index - 1], quantity) || isRange(turn, quantity, quantities[index + 1]);
    const isForParty = isParty && turn.getWord(quantity.start - 1) === "for";
    if (rank === undefined || (rank === RANK.bare && !acceptsBare && !isForParty)) return undefined;
    const isPart = compareUnits(unit, quantity.unit) === "part";
    const value = isInRange || isPart ? undefined : convertToUnit(quantity, unit);
    return { start: quantity.start, end: quantity.end, value, rank, isLabeled: rank > RANK.bare };
  });
  return mentions.filter((mention) => mention !== undefined);
}

function readQuantity(
  turn: TokenizedTurn,
  tokenIndex: number,
  expectsYear: boolean,
): Omit<Quantity, "start"> | undefined {
  const hasCurrency = /^[$£€]$/.test(turn.getWord(tokenIndex));
  const hasSign = turn.isEnglish && (turn.getWord(tokenIndex) === "minus" || turn.getWord(tokenIndex) === "negative");
  const first = hasCurrency || hasSign ? tokenIndex + 1 : tokenIndex;
  if (readOrdinal(turn, first)) return undefined;
  const number =
    (expectsYear ? readYear(turn, first) : undefined) ?? readDigitByDigit(turn, first) ?? readCardinal(turn, first);
  if (!number || turn.isClaimed(number.end - 1)) return undefined;
  const street = findStreetEnd(turn, number.end);
  const measure = turn.isEnglish ? readMeasure(turn, skipScale(turn, number.end)) : { end: number.end };
  const span = { start: first, end: number.end };
  const isYear =
    !expectsYear &&
    /^(?:in|since)$/.test(turn.getWord(tokenIndex - 1)) &&
    readYear(turn, tokenIndex)?.end === number.end;
  if (!measure.unit && !hasCurrency && (street || isYear || isPronoun(turn, span) || isPartOfName(turn, span))) {
    return { value: undefined, noun: "", end: number.end };
  }
  const isNegative =
    hasSign || /(?:^|\s)[-−]$/.test(tokenIndex === 0 ? turn.getGap(tokenIndex) : `x${turn.getGap(tokenIndex)}`);
  const unit = hasCurrency ? "money" : measure.unit;
  const cents = unit === "money" ? readCents(turn, measure.end) : undefined;
  const whole = measure.noun === "cent" || measure.noun === "pence" ? number.value / 100 : number.value;
  const value = cents ? Number((whole + cents.value / 100).toFixed(2)) : whole;
  return {
    ...measure,
    unit,
    value: isNegative ? -value : value,
    end: cents?.end ?? measure.end,
    label: getPrecedingLabel(turn, tokenIndex),
  };
}

/** Parses "one two five" as 125. Requires three digits, since two are more often a range or a self-correction. */
function readDigitByDigit(turn: TokenizedTurn, tokenIndex: number): ParsedNumber | undefined {
  const sequence =
    isInsideDigitSequence(turn, tokenIndex) || /^\d\d/.test(turn.getWord(tokenIndex))
      ? undefined
      : readDigitSequence(turn, tokenIndex, { acrossPauses: false });
  const isDigitByDigit =
    sequence && sequence.digits.length >= 3 && sequence.digits.length === sequence.end - tokenIndex;
  return isDigitByDigit &&
    !turn.words.slice(tokenIndex, sequence.end).includes("hundred") &&
    new Set(sequence.digits).size > 1
    ? { value: Number(sequence.digits), end: sequence.end }
    : undefined;
}

/** Returns the token index after a rating scale such as "out of ten". */
function skipScale(turn: TokenizedTurn, tokenIndex: number): number {
  return (
    (turn.getWord(tokenIndex) === "out" && turn.getWord(tokenIndex + 1) === "of"
      ? readCardinal(turn, tokenIndex + 2)?.end
      : undefined) ?? tokenIndex
  );
}

function readCents(turn: TokenizedTurn, tokenIndex: number): ParsedNumber | undefined {
  const cents = turn.getJoinedWord(tokenIndex) ? readSmallNumber(turn, turn.skipWord(tokenIndex, "and")) : undefined;
  if (!cents) return undefined;
  const end = turn.skipWord(cents.end, "cents", "cent", "pence", "p");
  return end > cents.end || (turn.getWord(tokenIndex) !== "and" && !turn.getJoinedWord(end))
    ? { value: cents.value, end }
    : undefined;
}

/** Parses a count without a numeral: "just me", "none", "no children". */
function readImplicitCount(
  turn: TokenizedTurn,
  tokenIndex: number,
  isParty: boolean,
): Omit<Quantity, "start"> | undefined {
  if (!turn.isEnglish) return undefined;
  const aloneLength = isParty ? ALONE(turn.words, tokenIndex) : 0;
  if (aloneLength > 0) return { value: 1, unit: "people", end: tokenIndex + aloneLength };
  if (turn.getWord(tokenIndex) === "none" && turn.getWord(tokenIndex + 1) !== "of")
    return { value: 0, end: tokenIndex + 1 };
  const measure =
    turn.getWord(tokenIndex) === "no" && getUnit(turn.getJoinedWord(tokenIndex + 1))
      ? readMeasure(turn, tokenIndex + 1)
      : undefined;
  return measure?.unit && measure.unit !== "money" ? { ...measure, value: 0 } : undefined;
}

function getPrecedingLabel(turn: TokenizedTurn, tokenIndex: number): string {
  const before = turn.getWord(tokenIndex - 1);
  if (before === "im" || (before === "am" && turn.getWord(tokenIndex - 2) === "i") || before === "aged") return "age";
  if (["is", "of", "are"].includes(before)) return toSingular(turn.getWord(tokenIndex - 2));
  return isNumberWord(turn.getWord(tokenIndex - 2)) || !turn.getJoinedWord(tokenIndex) ? "" : toSingular(before);
}

/** Returns the `RANK` of `quantity` for the slot, or undefined if its noun or unit does not match the slot. */
function rankQuantity(
  quantity: Quantity,
  { topic }: TargetSlot,
  unit: Unit | undefined,
  parseContext: ParseContext,
): number | undefined {
  const { noun, label = "" } = quantity;
  if (noun === "") return undefined;
  if (topic.keywords.has(noun ?? label)) return RANK.named;
  const belongsToOtherSlot = parseContext.targets.some(
    (other) => other.topic !== topic && other.topic.keywords.has(noun ?? label),
  );
  if (belongsToOtherSlot) return undefined;
  if (unit === "days" && quantity.unit === "weeks") return RANK.near;
  const unitMatch = compareUnits(unit, quantity.unit ?? (noun ? undefined : getUnit(label)));
  if (unitMatch !== "none") return unitMatch === "same" ? RANK.same : RANK.near;
  if (noun === undefined && quantity.unit === undefined) return RANK.bare;
  const isQuestionNoun = parseContext.question.words.some((word) => toSingular(word) === noun);
  return unit === undefined || (isQuestionNoun && quantity.unit === undefined) ? RANK.bare : undefined;
}

function convertToUnit({ value, unit }: Quantity, expectedUnit: Unit | undefined): number | undefined {
  return value !== undefined && unit === "weeks" && expectedUnit === "days" ? value * 7 : value;
}

/** Whether two quantities form a range or an ambiguous pair: "three or four people", "3-4", "twelve fifty". */
function isRange(turn: TokenizedTurn, first: Quantity | undefined, second: Quantity | undefined): boolean {
  if (!first || !second || first.value === second.value) return false;
  const between = second.start - first.end;
  if (between === 0) return first.noun === undefined && turn.getJoinedWord(second.start) !== "";
  return between === 1 && first.noun === undefined && RANGE_WORDS.has(turn.getWord(first.end));
}

/** Returns the unit in a question such as "How many seats?", for a variable whose name has none. */
function getRequestedUnit({ question, targets }: ParseContext, target: TargetSlot): Unit | undefined {
  return isDefaultSlot(target, targets.filter(isNumeric)) ? findQuestionUnits(question)[0] : undefined;
}

function findQuestionUnits(question: TokenizedTurn): Unit[] {
  return question.words.flatMap((word, tokenIndex) => {
    if (question.getWord(tokenIndex - 1) !== "how") return [];
    return (word === "many" ? readMeasure(question, tokenIndex + 1).unit : word === "old" ? "years" : undefined) ?? [];
  });
}

/**
 * Whether a number without a noun is assigned to `target`. It answers the question, which may request another variable.
 */
function acceptsBareNumber({ question, targets }: ParseContext, target: TargetSlot): boolean {
  if (!isDefaultSlot(target, targets.filter(isNumeric))) return false;
  const isCode = (other: TargetSlot): boolean => other.type === "digits" || other.type === "phone";
  const isRequested = target.relevance > 0 || asksForType(question, target.type);
  if (!isRequested && targets.some((other) => isCode(other) && asksForType(question, other.type))) return false;
  const { unit } = target.topic;
  const questionUnits = findQuestionUnits(question);
  return (
    !unit ||
    questionUnits.length === 0 ||
    target.relevance > 0 ||
    questionUnits.some((questionUnit) => compareUnits(unit, questionUnit) !== "none")
  );
}
