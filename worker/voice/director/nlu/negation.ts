import { createPhraseSet, createWordSet } from "./lexicon.ts";
import type { Span, TokenizedTurn } from "./tokenized-turn.ts";
import { HEDGES, NEGATORS } from "./word-lists.ts";

/** The clauses of a turn, and which of its tokens are negated or hedged. */
export interface NegationScopes {
  clauses: Span[];
  isNegated(span: Span): boolean;
  isHedged(span: Span): boolean;
}

/** Phrases that start a clause. Required because STT output often has no punctuation. */
const CLAUSE_OPENERS = createPhraseSet(`but, so, because, if, although, however, lets, how/what about, make it/that,
  i, im, id, ill, we, its, thats`);
/** Words after which the negation scope continues: "I don't think I can", "I can't make it". */
const NEGATION_CONTINUERS = createWordSet("think believe suppose sure that to really anything day time");
const EXCLUSIONS = createPhraseSet(`except, without, neither, nor, besides, busy, unavailable, unable, away, instead of,
  rather/other than, apart from, anything/anytime/day/time but, no more/less/later/earlier/longer`);
const REJECTIONS = createPhraseSet(`is/does/will/would/are/was not, not good/possible/ok/okay/great/ideal, no good,
  is/are out/bad/wrong/impossible/difficult/busy/taken, is/are too`);
/** Clauses that negate the preceding clause: "Monday I can't". */
const TRAILING_REJECTIONS =
  createPhraseSet(`i/we cant/cannot/couldnt, im/were busy/away/unavailable/working, im not free/available,
  thats/its no good, thats/its not good/possible`);
const FOREIGN_NEGATORS = createWordSet("no non pas nicht kein keine nao niet geen nie inte ikke nunca jamais не");

/**
 * Computes the negation scopes of `turn`. Idioms must be claimed first, so that a "not" inside one is not treated as a
 * negator.
 */
export function findNegationScopes(turn: TokenizedTurn): NegationScopes {
  const clauses = splitTurn(
    turn,
    (tokenIndex) => turn.getJoinedWord(tokenIndex) === "" || opensClause(turn, tokenIndex),
  );
  const negated = new Uint8Array(turn.length);
  for (const [index, clause] of clauses.entries()) {
    markNegation(turn, clause, negated);
    const before = clauses[index - 1];
    const length = TRAILING_REJECTIONS(turn.words, clause.start);
    const rest = turn.words.slice(clause.start + length, clause.end).join(" ");
    if (before && length > 0 && /^(?:do|make it|then|sorry|)$/.test(rest)) negated.fill(1, before.start, before.end);
  }
  const hedged = new Uint8Array(turn.length);
  for (const sentence of splitTurn(
    turn,
    (tokenIndex) => /[.!?]\s/.test(turn.getGap(tokenIndex)) || turn.getWord(tokenIndex) === "but",
  )) {
    if (turn.isEnglish && turn.hasPhrase(HEDGES, sentence)) hedged.fill(1, sentence.start, sentence.end);
  }
  return { clauses, isNegated: ({ start }) => negated[start] === 1, isHedged: ({ start }) => hedged[start] === 1 };
}

function opensClause(turn: TokenizedTurn, tokenIndex: number): boolean {
  const before = turn.getWord(tokenIndex - 1);
  return (
    turn.isEnglish &&
    CLAUSE_OPENERS(turn.words, tokenIndex) > 0 &&
    !NEGATION_CONTINUERS.has(before) &&
    !NEGATORS.has(before)
  );
}

function splitTurn(turn: TokenizedTurn, isBoundary: (tokenIndex: number) => boolean): Span[] {
  const starts = [...turn.words.keys()].filter((tokenIndex) => tokenIndex === 0 || isBoundary(tokenIndex));
  return starts.map((start, index) => ({ start, end: starts[index + 1] ?? turn.length }));
}

/**
 * Flags in `negated` the tokens from a negator to the end of its clause. A negator attached to a verb ("Monday doesn't
 * work") also negates the preceding tokens of the clause.
 */
function markNegation(turn: TokenizedTurn, { start, end }: Span, negated: Uint8Array): void {
  let isNegating = false;
  let rejectionEnd = start;
  for (let tokenIndex = start; tokenIndex < end; tokenIndex++) {
    if (isNegating) negated[tokenIndex] = 1;
    const word = turn.getWord(tokenIndex);
    if (!turn.isEnglish) isNegating ||= FOREIGN_NEGATORS.has(word);
    if (!turn.isEnglish || turn.isClaimed(tokenIndex)) continue;
    isNegating ||= NEGATORS.has(word) || EXCLUSIONS(turn.words, tokenIndex) > 0;
    if ((NEGATORS.has(word) && word !== "not") || REJECTIONS(turn.words, tokenIndex) > 0) rejectionEnd = tokenIndex;
  }
  negated.fill(1, start, rejectionEnd);
}
