import { createPhraseSet, createWordSet, toSingular } from "../lexicon.ts";
import { isDefaultSlot, type ParseContext, type TargetSlot } from "../parse-context.ts";
import { createPhraseLocator, followsNegator } from "../phrases.ts";
import type { Mention } from "../resolve-mentions.ts";
import { isNumeric } from "../slot-keywords.ts";
import { type Span, TokenizedTurn } from "../tokenized-turn.ts";
import { tokenizeWords } from "../tokens.ts";
import { DOMAIN_STOP_WORDS, isCommonWord, STOP_WORDS } from "../word-lists.ts";
import { readCardinal, readOrdinal } from "./cardinal.ts";
import { findDateTimeConstraints } from "./datetime-constraints.ts";
import { findOptionIndexes, type OptionConstraint } from "./option-constraint.ts";
import { isPronoun, readMeasure } from "./quantity.ts";
import { readYesNo } from "./yes-no.ts";

const LAST = createPhraseSet("last/latter/final");
const POSITION_NOUNS = createWordSet("one option choice slot");
const MAX_CONSTRAINT_GAP = 3;

/** Matches options by label, by a distinctive label word, by the date, time or number in a label, or by position. */
export function findOptions(parseContext: ParseContext, target: TargetSlot): Mention[] {
  const { turn } = parseContext;
  const options = target.options ?? [];
  const labels = options.map(({ label }) => label);
  const isOnlyList = isDefaultSlot(
    target,
    parseContext.targets.filter((other) => other.options || isNumeric(other)),
  );
  const constraints = removeOverlaps(turn, [
    ...findLabelConstraints(parseContext, target),
    ...findDateTimeConstraints(parseContext, labels),
    ...(turn.isEnglish && isOnlyList
      ? findPositionConstraints(turn, labels.length).filter(createPositionPredicate(parseContext))
      : []),
    ...findNumberConstraints(turn, labels, isOnlyList),
    ...findWordConstraints(turn, labels),
  ]);
  return intersectConstraints(
    turn,
    constraints.length > 0 ? constraints : findYesNoConstraints(parseContext, labels),
  ).map(({ start, end, optionIndexes, isPosition }) => {
    const value = optionIndexes.length === 1 ? options[optionIndexes[0] ?? 0]?.value : undefined;
    return { start, end: turn.skipWord(end, "one"), value, isLabeled: !isPosition };
  });
}

function findLabelConstraints({ turn, previous }: ParseContext, { options = [] }: TargetSlot): OptionConstraint[] {
  const findSpans = createPhraseLocator(turn.words.map((word) => ({ word: toSingular(word) })));
  const constraints = new Map<string, OptionConstraint>();
  for (const [index, { label, value }] of options.entries()) {
    for (const name of new Set([label, typeof value === "string" ? value : label])) {
      for (const span of findSpans(tokenizeWords(name).map(toSingular))) {
        const key = `${span.start} ${span.end}`;
        constraints.set(key, {
          ...span,
          optionIndexes: [...new Set([...(constraints.get(key)?.optionIndexes ?? []), index])],
        });
      }
    }
  }
  const first = Math.min(...[...constraints.values()].map(({ start }) => start));
  const isNegated = ({ start }: Span): boolean =>
    start === first && previous === undefined && turn.getWord(start - 1) === "no" && followsNegator(turn.tokens, start);
  // Detects a match inside a longer expression, such as "3:00" in "3:00 pm" or "no" in "no idea".
  const isFragment = ({ start, end }: Span): boolean =>
    (turn.isClaimed(end - 1) && turn.isClaimed(end) && /^\d|^no$/.test(turn.getWord(start))) ||
    (turn.getWord(start) === "no" && /^(?:idea|clue)$/.test(turn.getWord(end)));
  const isArticle = ({ start, end }: Span): boolean =>
    end === start + 1 &&
    /^[ai]$/.test(turn.getWord(start)) &&
    turn.getJoinedWord(end) !== "" &&
    turn.getWord(end) !== "please";
  return [...constraints.values()]
    .filter((constraint) => !isFragment(constraint) && !isArticle(constraint))
    .map((constraint) => (isNegated(constraint) ? { ...constraint, optionIndexes: [] } : constraint))
    .sort((left, right) => right.end - right.start - (left.end - left.start));
}

function findPositionConstraints(turn: TokenizedTurn, optionCount: number): OptionConstraint[] {
  return [...turn.words.keys()].flatMap((start) => {
    const word = turn.getWord(start);
    const numericPosition = word === "number" || word === "option" ? readCardinal(turn, start + 1) : undefined;
    const namedPosition = LAST(turn.words, start)
      ? optionCount
      : word === "former"
        ? 1
        : word === "middle" && optionCount === 3
          ? 2
          : undefined;
    const position =
      numericPosition ??
      readOrdinal(turn, start) ??
      (namedPosition ? { value: namedPosition, end: start + 1 } : undefined);
    if (!position) return [];
    const next = turn.getJoinedWord(position.end);
    const isFromEnd = turn.getWord(turn.skipWord(position.end, "to", "from")) === "last";
    const end = isFromEnd ? turn.skipWord(position.end, "to", "from") + 1 : position.end;
    const isStandalone =
      isFromEnd ||
      next === "" ||
      POSITION_NOUNS.has(next) ||
      /^(?:please|is|sounds|works|would|thanks|then|no|or)$/.test(next);
    if (!isStandalone || /^(?:a|one|on|at)$/.test(turn.getWord(start - 1))) return [];
    const index = isFromEnd ? optionCount - position.value : position.value - 1;
    return [
      {
        start,
        end,
        optionIndexes: Number.isInteger(index) && index >= 0 && index < optionCount ? [index] : [],
        isPosition: true,
      },
    ];
  });
}

/**
 * Returns a predicate for list positions. It excludes ordinals that are dates: "May second", and the numeral "the 2nd"
 * if a date is also expected.
 */
function createPositionPredicate({ turn, dates, targets }: ParseContext): (constraint: OptionConstraint) => boolean {
  const expectsDate = targets.some(({ type, options }) => type === "date" && !options);
  const isDay = new Uint8Array(turn.length);
  for (const { start, end, parts } of dates) {
    if (Object.keys(parts).length > 1 || (expectsDate && /^\d/.test(turn.getWord(end - 1)))) isDay.fill(1, start, end);
  }
  return ({ start }) => isDay[start] === 0;
}

/**
 * Matches each number to the `labels` that contain it. If no label contains a number, a standalone number is a list
 * position.
 */
function findNumberConstraints(turn: TokenizedTurn, labels: string[], acceptsPosition: boolean): OptionConstraint[] {
  const turnNumbers = turn
    .scanTokens((tokenIndex) => readCardinal(turn, tokenIndex))
    .filter((number) => !isPronoun(turn, number));
  if (turnNumbers.length === 0) return [];
  const labelNumbers = labels.map((label) => {
    const labelTokens = new TokenizedTurn(label, turn.isEnglish);
    return labelTokens.scanTokens((tokenIndex) => readCardinal(labelTokens, tokenIndex)).map(({ value }) => value);
  });
  if (labels.some((label, index) => /\d/.test(label) || labelNumbers[index]?.length)) {
    return turnNumbers.map(({ start, end, value }) => ({
      start,
      end,
      optionIndexes: findOptionIndexes(labelNumbers, (numbers) => numbers.includes(value)),
    }));
  }
  const isAlone = ({ start, end }: Span): boolean =>
    readMeasure(turn, end).end === end &&
    turn.words.every(
      (word, tokenIndex) => (tokenIndex >= start && tokenIndex < end) || /^(?:please|thanks|ok|okay)$/.test(word),
    );
  return turnNumbers
    .filter((number) => acceptsPosition && isAlone(number))
    .map(({ start, end, value }) => ({
      start,
      end,
      optionIndexes: findOptionIndexes(labels, (_, index) => index === value - 1),
      isPosition: true,
    }));
}

/**
 * Matches distinctive label words, such as "Delta" for "Delta Airlines". Ignores a word inside another name, such as
 * "American" in "American Canyon".
 */
function findWordConstraints(turn: TokenizedTurn, labels: string[]): OptionConstraint[] {
  const indexesByWord = new Map<string, Set<number>>();
  for (const [index, label] of labels.entries()) {
    for (const word of tokenizeWords(label).filter(
      (labelWord) => /^\p{L}{2}/u.test(labelWord) && !isCommonWord(labelWord),
    )) {
      indexesByWord.set(toSingular(word), (indexesByWord.get(toSingular(word)) ?? new Set()).add(index));
    }
  }
  const isKnown = (word: string): boolean =>
    word === "" ||
    word === "one" ||
    isCommonWord(word) ||
    DOMAIN_STOP_WORDS.has(word) ||
    indexesByWord.has(toSingular(word));
  return turn.scanTokens((tokenIndex) => {
    const optionIndexes = indexesByWord.get(toSingular(turn.getWord(tokenIndex)));
    const isNegated = followsNegator(turn.tokens, tokenIndex) && tokenIndex === 1;
    return optionIndexes && !isNegated && isKnown(turn.getJoinedWord(tokenIndex + 1))
      ? { end: tokenIndex + 1, optionIndexes: [...optionIndexes] }
      : undefined;
  });
}

/** Matches synonyms such as "yeah" to the options "Yes" and "No". */
function findYesNoConstraints(parseContext: ParseContext, labels: string[]): OptionConstraint[] {
  const answer = labels.some((label) => /^(?:yes|no)$/i.test(label)) ? readYesNo(parseContext) : undefined;
  const optionIndexes = findOptionIndexes(labels, (label) => label.toLowerCase() === (answer?.value ? "yes" : "no"));
  return answer?.spans.slice(0, 1).map(({ start, end }) => ({ start, end, optionIndexes, isPosition: true })) ?? [];
}

/**
 * Removes overlapping constraints. Earlier ones take precedence, so the label "first class" is not parsed as a
 * position.
 */
function removeOverlaps(turn: TokenizedTurn, constraints: OptionConstraint[]): OptionConstraint[] {
  const covered = new Uint8Array(turn.length);
  const result: OptionConstraint[] = [];
  for (const constraint of constraints) {
    if (covered.subarray(constraint.start, constraint.end).includes(1)) continue;
    covered.fill(1, constraint.start, constraint.end);
    result.push(constraint);
  }
  return result.sort((left, right) => left.start - right.start);
}

/** Intersects the constraints of one phrase: "Tuesday at three". */
function intersectConstraints(turn: TokenizedTurn, constraints: OptionConstraint[]): OptionConstraint[] {
  const merged: OptionConstraint[] = [];
  for (const constraint of constraints) {
    const last = merged.at(-1);
    const isNear = last && constraint.start - last.end <= MAX_CONSTRAINT_GAP;
    const isOnePhrase =
      isNear &&
      turn.words
        .slice(last.end, constraint.start)
        .every((word) => word === "one" || (STOP_WORDS.has(word) && !/^(?:and|make)$/.test(word)));
    const optionIndexes =
      last && isOnePhrase ? last.optionIndexes.filter((index) => constraint.optionIndexes.includes(index)) : [];
    if (last && optionIndexes.length > 0) merged[merged.length - 1] = { ...last, end: constraint.end, optionIndexes };
    else merged.push(constraint);
  }
  return merged;
}
