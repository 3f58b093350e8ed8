import { isQuestion } from "../is-question.ts";
import { createPhraseSet, createWordSet, toSingular } from "../lexicon.ts";
import type { ParseContext } from "../parse-context.ts";
import { type ExtractedValue, isSelfCorrection } from "../resolve-mentions.ts";
import type { TokenizedTurn } from "../tokenized-turn.ts";
import { HEDGES, isCommonWord, NO_WORDS, STOP_WORDS, YES_WORDS } from "../word-lists.ts";
import { asksToConfirm, CLOSINGS, findClausePolarities, type PolarityMatch } from "./polarity.ts";

/** Acknowledgment words. They can start any sentence, so they are affirmative only if the turn has no other content. */
const ACKNOWLEDGMENTS = createWordSet("ok okay alright right please");
const CHANGE_REQUESTS = createPhraseSet(
  "actually, sorry, change, instead, rather, make it/that, should be, meant, switch",
);
const CLARIFICATION_WORDS = createPhraseSet(
  "what, repeat, again, hear, catch, understand, pardon, say, how, where, which, who, when",
);
const DESIRE_WORDS = createWordSet("want like need love prefer im am");

/** Extracts a boolean. An explicit yes or no takes precedence; otherwise all clause polarities must agree. */
export function readYesNo(parseContext: ParseContext): ExtractedValue | undefined {
  const { turn, question } = parseContext;
  if (!turn.isEnglish) return undefined;
  const explicitAnswers = applySelfCorrections(
    turn,
    turn.scanTokens((index) => readExplicitAnswer(parseContext, index)),
  );
  const [first] = explicitAnswers;
  const hedges = turn
    .findPhrases(HEDGES)
    .filter(({ end }) => first?.value === true || !/^(?:later|another|next)$/.test(turn.getWord(end)));
  if (hedges.some(({ start }) => !first || start <= first.end + 3)) return undefined;
  const polarities = findClausePolarities(parseContext);
  const answers = first ? explicitAnswers : polarities;
  const value = answers[0]?.value;
  if (value === undefined) return inferImplicitAnswer(parseContext);
  const isRetracted =
    value &&
    polarities.some(
      (match) => !match.value && match.start <= (first?.end ?? 0) + 1 && !turn.hasPhrase(CLOSINGS, match),
    );
  if (answers.some((match) => match.value !== value) || isRetracted) return undefined;
  if (!first && value && turn.words.some((word) => word === "but" || word === "however")) return undefined;
  // "No, that's fine" declines an offer, but may accept a read-back. "Do you mind?" inverts yes and no.
  const isPoliteRejection = !value && !asksToConfirm(parseContext);
  const spans = [...explicitAnswers, ...polarities.filter((match) => match.value === value || isPoliteRejection)];
  const isMixed = !isPoliteRejection && polarities.some((match) => match.value !== value);
  return { value, spans, isLowConfidence: isMixed || question.words.includes("mind") };
}

function readExplicitAnswer({ turn, negationScopes }: ParseContext, index: number): PolarityMatch | undefined {
  const word = turn.getWord(index);
  const span = { start: index, end: index + 1 };
  if (turn.length === 1 && (word === "y" || word === "n")) return { ...span, value: word === "y" };
  const isQuoted = turn.getWord(index - 1) === "say" && isQuestion(turn, { start: 0, end: turn.length });
  if (isQuoted || HEDGES(turn.words, index) > 0) return undefined;
  if (YES_WORDS.has(word)) {
    return negationScopes.isNegated(span) || (word === "ya" && index > 0) ? undefined : { ...span, value: true };
  }
  const next = turn.getJoinedWord(index + 1);
  const isDeterminer =
    word === "no" &&
    index > 0 &&
    next !== "" &&
    (!isCommonWord(next) || /^(?:more|other|need|change|question)$/.test(next));
  const isObject =
    /^(?:have|has|is|theres|with|got)$/.test(turn.getWord(index - 1)) &&
    turn.getJoinedWord(index) !== "" &&
    next !== "";
  return NO_WORDS.has(word) && !isDeterminer && !isObject ? { ...span, value: false } : undefined;
}

/** Applies self-corrections to `answers`: "yes, I mean no" and "yeah, no" both resolve to false. */
function applySelfCorrections(turn: TokenizedTurn, answers: PolarityMatch[]): PolarityMatch[] {
  const result: PolarityMatch[] = [];
  for (const answer of answers) {
    const last = result.at(-1);
    const isCorrected = last && isSelfCorrection(turn, { start: last.end, end: answer.start });
    const isSoftened = last?.end === answer.start && turn.getWord(last.start) === "yeah" && !answer.value;
    result.push(isCorrected || isSoftened ? { ...answer, start: result.pop()?.start ?? 0 } : answer);
  }
  return result;
}

/**
 * Infers an answer from a standalone "okay", a request that repeats the offer, or a change request in reply to a
 * confirmation.
 */
function inferImplicitAnswer(parseContext: ParseContext): ExtractedValue | undefined {
  const { turn, question, targets, previous } = parseContext;
  const turnSpan = { start: 0, end: turn.length };
  const isPolite = (word: string): boolean =>
    ACKNOWLEDGMENTS.has(word) || /^(?:then|thanks|thank|you|oh|well)$/.test(word);
  if (turn.words.some((word) => ACKNOWLEDGMENTS.has(word)) && turn.words.every(isPolite) && !turn.text.includes("?")) {
    return { value: true, spans: [turnSpan] };
  }
  const isConfirming = asksToConfirm(parseContext) || targets.some(({ name }) => /confirm/i.test(name));
  if (
    isConfirming &&
    previous === undefined &&
    turn.hasPhrase(CHANGE_REQUESTS) &&
    turn.length > 3 &&
    !turn.hasPhrase(CLARIFICATION_WORDS)
  ) {
    return { value: false, spans: [], isLowConfidence: true };
  }
  const questionWords = new Set(question.words.filter((word) => !isCommonWord(word)).map(toSingular));
  const isQuestionWord = (word: string): boolean => questionWords.has(toSingular(word));
  const isRequest =
    turn.words.some((word) => DESIRE_WORDS.has(word)) && turn.words.some(isQuestionWord) && !isQuestion(turn, turnSpan);
  const hasNoOtherContent = turn.words.every((word) => STOP_WORDS.has(word) || isQuestionWord(word));
  return isRequest && hasNoOtherContent && !isConfirming && !question.words.includes("or")
    ? { value: true, spans: [], isLowConfidence: true }
    : undefined;
}
