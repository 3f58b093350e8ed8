import { isNumberWord } from "../../../director/nlu/entities/cardinal.ts";
import { OFFERS_MORE } from "../../../director/nlu/entities/closing.ts";
import { createPhraseSet, toSingular } from "../../../director/nlu/lexicon.ts";
import type { TargetSlot } from "../../../director/nlu/parse-context.ts";
import { asksForType } from "../../../director/nlu/slot-keywords.ts";
import type { TokenizedTurn } from "../../../director/nlu/tokenized-turn.ts";
import { HEDGES, NEGATORS, NO_WORDS, QUESTION_WORDS } from "../../../director/nlu/word-lists.ts";
import type { VariableType } from "../../../variable.ts";
import { classifyUtterance, expectsYesOrNo } from "../../turn/backchannel.ts";
import { type Assessment, COMPLETE_VALUE, selectLongest } from "./assessment.ts";
import { assessChoicePrefix } from "./choices.ts";
import { assessAddress, assessEmail, assessName } from "./contact-details.ts";
import type { EndpointingContext } from "./context.ts";
import { assessDigitSequence } from "./digit-sequences.ts";
import { assessOpening, isAwaitingRequest, isValueLeadIn } from "./openings.ts";
import { assessDate, assessNumber, assessTime } from "./quantities.ts";
import { assessHoldRequest, assessUnfinishedPhrase, endsWithHesitation } from "./syntax.ts";

type ValueRule = (context: EndpointingContext, target: TargetSlot) => Assessment | undefined;

const VALUE_RULES: Partial<Record<VariableType, ValueRule>> = {
  phone: assessDigitSequence,
  digits: assessDigitSequence,
  address: assessAddress,
  email: assessEmail,
  name: assessName,
  integer: assessNumber,
  number: assessNumber,
  date: assessDate,
  time: assessTime,
};
/** Types whose values take several words and are dictated with pauses. */
const DICTATED_TYPES = new Set<VariableType>(["phone", "digits", "address", "email"]);
const HANDOFF_REQUESTS = createPhraseSet(
  "operator/agent/representative/human/person/manager/supervisor, customer service",
);
const QUESTION_OPENERS =
  createPhraseSet(`whats/why/pardon, what/when/where/who/how is/are/was/do/does/did/can/will/else,
  how much/many/long, is/are/do/does/did/can/could/would/should i/we/you/there/that`);
const HIGH_CONFIDENCE = 0.8;
const LOW_CONFIDENCE = 0.3;
const FREE_SPEECH: Assessment = { tier: "timeout", reason: "free-speech" };

/** Applies the endpointing rules in order of precedence. */
export function assessTurn(context: EndpointingContext): Assessment {
  const { turn, input, parseContext } = context;
  const needsManyWords = expectsDictation(context);
  const utteranceClass = classifyUtterance(turn.text, parseContext.locale.language);
  if (utteranceClass === "empty") return { tier: "likely-incomplete", reason: "empty", needsManyWords };
  if (utteranceClass === "hesitation") return { tier: "incomplete", reason: "hesitation", needsManyWords };
  const isBareYesOrNo = utteranceClass === "yes-no" && expectsYesOrNo(input.request);
  if (!turn.isEnglish) return isBareYesOrNo ? { tier: "likely-complete", reason: "yes-no" } : assessNonEnglish(context);

  const opening = assessOpening(context) ?? assessHoldRequest(context);
  if (opening) return { ...opening, needsManyWords: opening.needsManyWords || needsManyWords };
  const value = assessValues(context);
  if (value?.tier === "incomplete") return value;
  const hasValue = value !== undefined || context.extractedValues.size > 0;
  const unfinished: Assessment | undefined = endsWithHesitation(turn)
    ? { tier: context.isFullyParsed ? "likely-incomplete" : "incomplete", reason: "hesitation" }
    : assessUnfinishedPhrase(context);
  if (unfinished && unfinished.tier !== "sentence") {
    const isBeforeDictation = needsManyWords && !hasValue && !isDigression(context);
    return { ...unfinished, needsManyWords: value?.needsManyWords ?? isBeforeDictation };
  }
  const answer = assessAnswer(context, value) ?? (isBareYesOrNo ? { tier: "timeout", reason: "yes-no" } : undefined);
  if (!answer) return selectLongest(value ?? assessUnanswered(context), assessChoicePrefix(context));
  // A trailing comma or ellipsis is weak evidence that the STT considers the sentence incomplete.
  const punctuation = /(?:,|\.\.\.|…|[-–—])\s*$/.test(turn.text) ? FREE_SPEECH : undefined;
  return selectLongest(answer, value, assessChoicePrefix(context), assessMissingVariables(context), punctuation);
}

/**
 * Assesses a non-English turn. Only numerals, labels and examples are parsed; otherwise `endOfTurnConfidence` is used.
 */
function assessNonEnglish(context: EndpointingContext): Assessment {
  const value = assessValues(context);
  const answer = assessAnswer(context, value);
  if (value?.tier === "complete") return selectLongest(value, assessMissingVariables(context));
  if (value && /[\d@]/.test(context.turn.text)) return value;
  if (answer && context.isFullyParsed) return selectLongest(answer, assessChoicePrefix(context));
  const confidence = context.input.endOfTurnConfidence;
  if (confidence !== undefined && confidence >= HIGH_CONFIDENCE)
    return { tier: "likely-complete", reason: "stt-confidence" };
  if (confidence !== undefined && confidence < LOW_CONFIDENCE)
    return { tier: "likely-incomplete", reason: "stt-confidence" };
  return expectsDictation(context) ? { tier: "likely-incomplete", reason: "no-value" } : FREE_SPEECH;
}

/** Assesses the value at the end of the turn, for the variables that are expected or already extracted. */
function assessValues(context: EndpointingContext): Assessment | undefined {
  const { turn, parseContext, extractedValues, expectedTargets } = context;
  // "Correct" after a read-back is not the start of an email address.
  const isPlainReply = context.isFullyParsed || (context.decision.confirmed === true && !endsWithDigits(turn));
  if (parseContext.previous !== undefined && extractedValues.size === 0 && isPlainReply) return undefined;
  const isAtTurnEnd = (target: TargetSlot): boolean =>
    extractedValues.get(target)?.spans.some(({ end }) => end === turn.length) ?? false;
  const finalTargets = parseContext.targets.filter(isAtTurnEnd);
  const pendingTargets = (parseContext.previous === undefined ? expectedTargets : parseContext.targets).filter(
    (target) => !extractedValues.has(target),
  );
  const candidates =
    finalTargets.length > 0
      ? finalTargets
      : isDigression(context)
        ? []
        : [...pendingTargets, ...extractedValues.keys()];
  const [first, ...others] = candidates.flatMap((target) =>
    target.options ? [] : (VALUE_RULES[target.type]?.(context, target) ?? []),
  );
  return first && selectLongest(first, ...others);
}

/** Assesses a turn in which the parser found a value, a yes or no, or an example. */
function assessAnswer(context: EndpointingContext, value: Assessment | undefined): Assessment | undefined {
  const { turn, prompt, decision, extractedValues, intentMatch, isFullyParsed, isOpenQuestion } = context;
  const hasValue = [...extractedValues.keys()].some(({ type }) => type !== "boolean");
  const yesOrNo = decision.confirmed ?? [...extractedValues].find(([{ type }]) => type === "boolean")?.[1].value;
  if (!hasValue && yesOrNo === undefined && intentMatch.spans.length === 0) return undefined;
  if (decision.confirmed === false && !hasValue && !value && isFullyParsed) {
    return { tier: "extended", reason: "correction-expected" };
  }
  if (!isFullyParsed) return value?.tier === "complete" && expectsDictation(context) ? value : FREE_SPEECH;
  if (hasValue) return COMPLETE_VALUE;
  if (intentMatch.globals.length > 0 || (isOpenQuestion && yesOrNo === undefined)) {
    return { tier: "sentence", reason: "matched-example" };
  }
  const isNegative = yesOrNo === false || turn.words.some((word) => NO_WORDS.has(word));
  const isAffirmative =
    yesOrNo === true || classifyUtterance(turn.text, context.parseContext.locale.language) === "yes-no";
  if (!isNegative && isAffirmative && prompt.hasPhrase(OFFERS_MORE))
    return { tier: "likely-incomplete", reason: "lead-in" };
  if (isNegative && turn.length > 1) return { tier: "complete", reason: "yes-no" };
  // A one-word rejection is often followed by a reason, or by "thanks" when it declines an offer.
  if (isNegative) return { tier: prompt.hasPhrase(OFFERS_MORE) ? "sentence" : "likely-complete", reason: "yes-no" };
  return { tier: "complete", reason: isAffirmative ? "yes-no" : "matched-example" };
}

/** Extends the delay if the prompt requests two values ("What day and time?") and the turn contains only one. */
function assessMissingVariables({
  prompt,
  extractedValues,
  expectedTargets,
}: EndpointingContext): Assessment | undefined {
  const filledTargets = [...extractedValues.keys()];
  if (filledTargets.length === 0 || filledTargets.some(({ type }) => type === "boolean")) return undefined;
  const promptWords = prompt.words.map(toSingular);
  const isMissing = (target: TargetSlot): boolean => {
    const isOwnKeyword = (word: string): boolean =>
      target.topic.keywords.has(word) && !filledTargets.some(({ topic }) => topic.keywords.has(word));
    const isOtherType = asksForType(prompt, target.type) && !filledTargets.some(({ type }) => type === target.type);
    return !extractedValues.has(target) && (isOtherType || promptWords.some(isOwnKeyword));
  };
  return expectedTargets.some(isMissing) ? { tier: "likely-incomplete", reason: "missing-variable" } : undefined;
}

/** Assesses a turn in which the parser found nothing. */
function assessUnanswered(context: EndpointingContext): Assessment {
  const { expectedTargets, isOpenQuestion, parseContext } = context;
  if (isAwaitingRequest(context)) return { tier: "extended", reason: "free-speech" };
  if (isDigression(context) || expectedTargets.length === 0) {
    return isOpenQuestion && parseContext.targets.length === 0
      ? { tier: "sentence", reason: "free-speech" }
      : FREE_SPEECH;
  }
  if (isValueLeadIn(context))
    return { tier: "incomplete", reason: "lead-in", needsManyWords: expectsDictation(context) };
  // A day in reply to "What time?", or the reverse, usually precedes the requested value.
  const isDateOrTime = ({ type }: TargetSlot): boolean => type === "date" || type === "time";
  if (expectedTargets.some(isDateOrTime) && parseContext.dates.length + parseContext.times.length > 0) {
    return { tier: "likely-incomplete", reason: "missing-variable" };
  }
  return { tier: "extended", reason: "no-value" };
}

/** Whether the last clause is a question, a hedge, a refusal or a request for something other than the answer. */
function isDigression({ turn, parseContext, intentMatch }: EndpointingContext): boolean {
  const clause = parseContext.negationScopes.clauses.at(-1);
  if (!clause || !turn.isEnglish) return intentMatch.spans.length > 0;
  // "Can you call me on 415 555" is a dictation in the form of a question.
  if (endsWithDigits(turn)) return false;
  const words = turn.words.slice(clause.start, clause.end);
  return (
    // An STT may write a question mark for the rising pitch of a digit group, so only a worded question counts.
    (clause.start === 0 && QUESTION_WORDS.has(turn.getWord(0))) ||
    turn.hasPhrase(QUESTION_OPENERS, { start: Math.max(0, clause.start - 1), end: clause.end }) ||
    intentMatch.spans.some(({ end }) => end > clause.start) ||
    turn.hasPhrase(HEDGES, clause) ||
    turn.hasPhrase(HANDOFF_REQUESTS, clause) ||
    words.some((word) => NEGATORS.has(word))
  );
}

function endsWithDigits(turn: TokenizedTurn): boolean {
  const lastWord = turn.getWord(turn.length - 1);
  return /^\d{3}/.test(lastWord) || (isNumberWord(lastWord) && isNumberWord(turn.getWord(turn.length - 2)));
}

function expectsDictation({ expectedTargets, parseContext }: EndpointingContext): boolean {
  return (
    parseContext.previous === undefined &&
    expectedTargets.length > 0 &&
    expectedTargets.every(({ type, options }) => DICTATED_TYPES.has(type) && !options)
  );
}
