import { isQuestion } from "../is-question.ts";
import { createPhraseSet, createWordSet, toSingular } from "../lexicon.ts";
import type { ParseContext } from "../parse-context.ts";
import type { Span, TokenizedTurn } from "../tokenized-turn.ts";
import { NEGATORS, NO_WORDS, STOP_WORDS, YES_WORDS } from "../word-lists.ts";
import { isClosingStatement, OFFERS_MORE } from "./closing.ts";

export interface PolarityMatch extends Span {
  value: boolean;
}

const AGREEMENTS =
  createPhraseSet(`sure, correct, absolutely, definitely, certainly, exactly, indeed, true, precisely, totally,
  confirmed, i confirm, agreed, agree, accept, proceed, of course, by all means, go ahead, go for it, please do, do it,
  you bet, you got it, spot on, sure thing, why not, no problem/worries, not a problem, dont see why not, fine, good, great,
  perfect, excellent, wonderful, awesome, lovely, brilliant, fantastic, cool, works, that/itll/thatll work/do,
  will/would/should work/do, thats/is/its/youre/sounds/all right/ok/okay/alright, be ok/okay/alright, sounds like a plan,
  id/would love/like to/that, i/we do/am/have/did/would/will/can/are, it/that is/does/was, i think/believe/guess/suppose so,
  mhm/mhmm/mmhmm`);
const REJECTIONS = createPhraseSet(`wrong, incorrect, false, never, no way, ill pass, i decline/refuse/disagree, later,
  maybe/perhaps later, maybe/perhaps another/next time,
  another/other time, some other time`);
export const CLOSINGS =
  createPhraseSet(`thats all/it/everything, that is all/it/everything, thatll/will/would be all/it/everything,
  im/am/were good/fine/done/ok/okay, all set, nothing, nothing else/more`);
const NOT_CLOSINGS = createPhraseSet("good/fine/ok/okay with, all right/correct/good/fine");
/**
 * Words that form a rejection when combined with only a negator and stop words: "not right now", "that's not what I
 * said".
 */
const NEGATED_REJECTION_WORDS =
  createWordSet(`yet today moment time quite interested necessary what said meant asked afraid correct true
  seem sound look rather anymore longer name one absolutely definitely certainly course probably believe agree sorry`);
const CONFIRMATIONS = createPhraseSet("confirm, confirming, confirmed, correct, that/this right, got/get that");
const SHORT_ANSWERS = createPhraseSet("i/we/it/that do/does/did/am/is/are/was/have/would/will/can");

export function asksToConfirm({ question, previous }: ParseContext): boolean {
  return previous !== undefined || question.hasPhrase(CONFIRMATIONS);
}

/** Finds the clauses that express agreement or rejection without "yes" or "no". */
export function findClausePolarities(parseContext: ParseContext): PolarityMatch[] {
  const { turn, question, negationScopes } = parseContext;
  const questionWords = new Set(question.words.map(toSingular));
  const offersMore = question.hasPhrase(OFFERS_MORE);
  if (offersMore && isClosingStatement(turn)) return [{ start: 0, end: turn.length, value: false }];
  const isConfirming = asksToConfirm(parseContext);
  return negationScopes.clauses.flatMap((clause) => {
    if (isQuestion(turn, clause)) return [];
    const words = turn.words.slice(clause.start, clause.end);
    if (turn.hasPhrase(CLOSINGS, clause) && !turn.hasPhrase(NOT_CLOSINGS, clause)) {
      if (offersMore || turn.getWord(0) === "no") return [{ ...clause, value: false }];
      return isConfirming && words.includes("it") ? [{ ...clause, value: true }] : [];
    }
    const value = getClausePolarity(turn, clause, questionWords);
    return value === undefined ? [] : [{ ...clause, value }];
  });
}

/** Returns the polarity of a clause that contains only an agreement or a rejection, stop words and `questionWords`. */
function getClausePolarity(turn: TokenizedTurn, { start, end }: Span, questionWords: Set<string>): boolean | undefined {
  let hasAgreement = false;
  let hasRejection = false;
  let isNegated = false;
  let needsNegator = false;
  for (let index = start; index < end;) {
    const word = turn.getWord(index);
    const agreementLength = getAgreementLength(turn, index, end);
    const rejectionLength = REJECTIONS(turn.words, index);
    if (rejectionLength > 0) hasRejection = true;
    else if (agreementLength > 0) hasAgreement = true;
    else if (NEGATORS.has(word) && !turn.isClaimed(index)) isNegated = true;
    else if (NEGATED_REJECTION_WORDS.has(word) && !questionWords.has(word)) needsNegator = true;
    else if (
      !STOP_WORDS.has(word) &&
      !questionWords.has(toSingular(word)) &&
      !YES_WORDS.has(word) &&
      !NO_WORDS.has(word)
    )
      return undefined;
    index += rejectionLength || agreementLength || 1;
  }
  if (hasRejection) return isNegated ? undefined : false;
  if (isNegated) return /^(?:get|got)$/.test(turn.getWord(end - 2)) ? undefined : false;
  return hasAgreement && !needsNegator ? true : undefined;
}

function getAgreementLength(turn: TokenizedTurn, index: number, clauseEnd: number): number {
  const length = AGREEMENTS(turn.words, index);
  const word = turn.getWord(index);
  if (word === "good" && turn.isClaimed(index)) return 0;
  // "I do" is affirmative only without a continuation such as "I do have a question".
  const hasContinuation = index + 2 < clauseEnd && !/^(?:please|thanks|thank|indeed)$/.test(turn.getWord(index + 2));
  return length === 2 && SHORT_ANSWERS(turn.words, index) > 0 && hasContinuation ? 0 : length;
}
