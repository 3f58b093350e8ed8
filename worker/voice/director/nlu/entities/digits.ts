import { convertValue } from "../../../values/convert.ts";
import { toSingular } from "../lexicon.ts";
import { isDefaultSlot, type ParseContext, type TargetSlot } from "../parse-context.ts";
import { isSelfCorrection, type Mention } from "../resolve-mentions.ts";
import { asksForType, isNumeric } from "../slot-keywords.ts";
import type { Span, TokenizedTurn } from "../tokenized-turn.ts";
import { isNumberWord } from "./cardinal.ts";
import { type DigitSequence, readDigitSequence } from "./digit-sequence.ts";
import { isPronoun, readMeasure } from "./quantity.ts";

/** Minimum length of a likely code. A shorter sequence is more often a count, so it has a lower rank. */
const MIN_CODE_DIGITS = 3;
const MIN_PHONE_DIGITS = 7;
const MAX_LABEL_DISTANCE = 4;

/** Finds the mentions for a `digits` or `phone` variable. */
export function findDigits(parseContext: ParseContext, target: TargetSlot): Mention[] {
  const { turn, locale, previous } = parseContext;
  const sequences = findDigitSequences(turn);
  return sequences.flatMap((sequence, index): Mention[] => {
    const before = sequences[index - 1];
    const replacedDigits =
      before && isSelfCorrection(turn, { start: before.end, end: sequence.start }) ? before.digits : undefined;
    const isLabeled = hasSlotLabel(turn, sequence, target);
    const value = convertValue(
      target,
      target.type === "phone" ? sequence.digits : sequence.digits.replace("+", ""),
      locale,
    );
    if (target.type === "phone") {
      const isCandidate = replacedDigits !== undefined || sequence.digits.length >= MIN_PHONE_DIGITS;
      return isCandidate
        ? [{ ...sequence, value, isLabeled: isLabeled || !belongsToOtherSlot(parseContext, sequence, target) }]
        : [];
    }
    if (!isLabeled && belongsToOtherSlot(parseContext, sequence, target)) return [];
    // A much shorter correction replaces only part of the value, and only a model can determine which part.
    const isPartialCorrection = sequence.digits.length < String(replacedDigits ?? previous ?? "").length - 1;
    const rank = (sequence.digits.length < MIN_CODE_DIGITS ? 0 : 2) + Number(isLabeled);
    return [
      {
        ...sequence,
        value:
          isPartialCorrection || hasAdjacentLetters(turn, sequence) || endsInHomophone(turn, sequence)
            ? undefined
            : value,
        rank,
        isLabeled,
      },
    ];
  });
}

/** Returns the unclaimed digit sequences that may be a code or a phone number, including any leading `+`. */
export function findDigitSequences(turn: TokenizedTurn): (DigitSequence & Span)[] {
  return turn
    .scanTokens((tokenIndex) => readPrefixedSequence(turn, tokenIndex))
    .filter((sequence) => isCode(turn, sequence));
}

function readPrefixedSequence(turn: TokenizedTurn, tokenIndex: number): DigitSequence | undefined {
  const hasPlus = turn.getWord(tokenIndex) === "+" || (turn.isEnglish && turn.getWord(tokenIndex) === "plus");
  const sequence = readDigitSequence(turn, hasPlus ? tokenIndex + 1 : tokenIndex);
  return sequence && hasPlus ? { digits: `+${sequence.digits}`, end: sequence.end } : sequence;
}

function isCode(turn: TokenizedTurn, sequence: DigitSequence & Span): boolean {
  if (sequence.digits.length >= MIN_CODE_DIGITS || !turn.isEnglish) return true;
  return (
    !isPronoun(turn, sequence) &&
    readMeasure(turn, sequence.end).end === sequence.end &&
    turn.getWord(sequence.start - 1) !== "last"
  );
}

/** Whether letters are adjacent to the span, as in "AB123", where the digits are only part of the code. */
function hasAdjacentLetters(turn: TokenizedTurn, { start, end }: Span): boolean {
  const isLetter = (tokenIndex: number): boolean => /^[b-hj-z]$/.test(turn.getWord(tokenIndex)) && turn.isEnglish;
  const isAttached = (gapIndex: number, tokenIndex: number): boolean =>
    /^-?$/.test(turn.getGap(gapIndex)) && /^[a-z]/.test(turn.getWord(tokenIndex));
  return isLetter(start - 1) || isLetter(end) || isAttached(start, start - 1) || isAttached(end, end);
}

/** Whether a digit homophone follows the span: "for" in "one two three for" may be a mistranscribed "four". */
function endsInHomophone(turn: TokenizedTurn, { end }: Span): boolean {
  const isLast = turn.getWord(end + 1) === "" || isNumberWord(turn.getWord(end + 1));
  return isLast && /^(?:for|to|too|won|ate)$/.test(turn.getJoinedWord(end)) && /^\D/.test(turn.getWord(end - 1));
}

function hasSlotLabel(turn: TokenizedTurn, { start }: Span, { topic }: TargetSlot): boolean {
  for (
    let tokenIndex = start - 1;
    tokenIndex >= start - MAX_LABEL_DISTANCE && !/^\d/.test(turn.getWord(tokenIndex));
    tokenIndex--
  ) {
    if (topic.keywords.has(toSingular(turn.getWord(tokenIndex)))) return true;
  }
  return false;
}

function belongsToOtherSlot(
  { turn, question, targets, locale }: ParseContext,
  sequence: DigitSequence & Span,
  target: TargetSlot,
): boolean {
  const others = targets.filter((other) => other !== target);
  if (others.some((other) => hasSlotLabel(turn, sequence, other))) return true;
  if (target.type === "phone") return false;
  const isRequested = target.relevance > 0;
  const isPhone = others.some(
    (other) => other.type === "phone" && convertValue(other, sequence.digits, locale) !== undefined,
  );
  const isCount = others.some(
    (other) => isNumeric(other) && (other.relevance > 0 || asksForType(question, other.type)),
  );
  const digitTargets = targets.filter(({ type }) => type === "digits");
  return !isDefaultSlot(target, digitTargets) || (!isRequested && (isPhone || isCount));
}
