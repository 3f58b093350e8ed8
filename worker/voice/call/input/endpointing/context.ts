import { analyzeTurn, type TurnAnalysis } from "../../../director/nlu/decide.ts";
import { createPhraseSet } from "../../../director/nlu/lexicon.ts";
import type { TargetSlot } from "../../../director/nlu/parse-context.ts";
import { asksForType, isFreeText } from "../../../director/nlu/slot-keywords.ts";
import { TokenizedTurn } from "../../../director/nlu/tokenized-turn.ts";
import { QUESTION_WORDS } from "../../../director/nlu/word-lists.ts";
import type { DecisionRequest } from "../../../director/types.ts";

export interface EndpointingInput {
  request: DecisionRequest;
  /** The agent's last line. */
  question: string;
  /** The transcript of the turn so far. */
  text: string;
  /** End-of-turn probability from the STT, from 0 to 1. Ignored in English. */
  endOfTurnConfidence?: number;
  /** The variables that the node requires and that have no value yet. Defaults to all of `request.variables`. */
  requiredVariables?: string[];
}

/** The parsed input that every endpointing rule reads. */
export interface EndpointingContext extends TurnAnalysis {
  input: EndpointingInput;
  turn: TokenizedTurn;
  /** A copy of `turn` in which only idioms are claimed, for scanning tokens that the parser has already used. */
  getUnclaimedTurn(): TokenizedTurn;
  /** The last question in the agent's line, or the whole line if it has none. */
  prompt: TokenizedTurn;
  /** The variables expected in this turn, excluding booleans and free-text strings. */
  expectedTargets: TargetSlot[];
  /** Whether `prompt` is an open-ended question, such as "How can I help?" */
  isOpenQuestion: boolean;
}

/** Maximum number of trailing characters parsed from a transcript or agent line. Bounds the parsing time. */
const MAX_PARSED_LENGTH = 400;
const INVITATIONS = createPhraseSet("tell me/us, describe, explain");

export function buildContext(input: EndpointingInput): EndpointingContext {
  const question = truncateStart(input.question);
  const analysis = analyzeTurn(input.request, truncateStart(input.text), question, true);
  const { turn, targets } = analysis.parseContext;
  const promptText = question.match(/[^.!?]+\?/g)?.at(-1) ?? question;
  const prompt =
    promptText === question ? analysis.parseContext.question : new TokenizedTurn(promptText, turn.isEnglish);
  const expectedTargets = selectExpectedTargets(input, targets, prompt);
  const isOpenQuestion =
    expectedTargets.length === 0 &&
    input.request.readBack === undefined &&
    (prompt.hasPhrase(INVITATIONS) ||
      (prompt.text.includes("?") && prompt.words.some((word) => QUESTION_WORDS.has(word))));
  const isFullyParsed = analysis.isFullyParsed && input.text.length <= MAX_PARSED_LENGTH;
  const getUnclaimedTurn = (): TokenizedTurn => {
    const copy = new TokenizedTurn(turn.text, turn.isEnglish);
    copy.claimSpans(analysis.parseContext.idioms);
    return copy;
  };
  return { ...analysis, isFullyParsed, input, turn, getUnclaimedTurn, prompt, expectedTargets, isOpenQuestion };
}

/**
 * Returns the required variables that `prompt` requests. If it requests none, returns all of them, unless one is free
 * text or a boolean.
 */
function selectExpectedTargets(
  { requiredVariables }: EndpointingInput,
  targets: TargetSlot[],
  prompt: TokenizedTurn,
): TargetSlot[] {
  const requiredTargets = targets.filter(({ name }) => requiredVariables?.includes(name) ?? true);
  const isTyped = (target: TargetSlot): boolean => target.type !== "boolean" && !isFreeText(target);
  const candidates = requiredTargets.length > 0 ? requiredTargets : targets;
  const requestedTargets = candidates.filter((target) => isTyped(target) && isRequestedBy(prompt, target));
  if (requestedTargets.length > 0) return requestedTargets;
  return requiredTargets.every(isTyped) ? requiredTargets : [];
}

function isRequestedBy(prompt: TokenizedTurn, { type, options, relevance }: TargetSlot): boolean {
  return relevance > 0 || (!options && asksForType(prompt, type));
}

function truncateStart(text: string): string {
  return text.length > MAX_PARSED_LENGTH ? text.slice(-MAX_PARSED_LENGTH).replace(/^\S*\s/, "") : text;
}
