import type { Json } from "../../../graph/json.ts";
import { isEnglish } from "../../values/language.ts";
import type { Locale, VariableSpec } from "../types.ts";
import { findStreetTokenIndexes } from "./entities/address-fields.ts";
import { findDates } from "./entities/date-expression.ts";
import type { DateExpression } from "./entities/date-parts.ts";
import { findEmails } from "./entities/email.ts";
import { findTimes, type TimeExpression } from "./entities/time-expression.ts";
import { findNegationScopes, type NegationScopes } from "./negation.ts";
import type { Mention } from "./resolve-mentions.ts";
import { getSlotKeywords, type SlotKeywords, scoreRelevance } from "./slot-keywords.ts";
import { type Span, TokenizedTurn } from "./tokenized-turn.ts";
import { IDIOMS } from "./word-lists.ts";

/** A variable to extract, with its keywords and its relevance to the question. */
export interface TargetSlot extends VariableSpec {
  topic: SlotKeywords;
  /** The score from `scoreRelevance`. 0 if the question does not mention the variable. */
  relevance: number;
}

/** A tokenized turn, its question and the entities that several extractors share. */
export interface ParseContext {
  turn: TokenizedTurn;
  question: TokenizedTurn;
  locale: Locale;
  targets: TargetSlot[];
  negationScopes: NegationScopes;
  idioms: Span[];
  emails: Mention[];
  dates: DateExpression[];
  times: TimeExpression[];
  /** The value that was read back, which a correction may change in part. */
  previous: Json | undefined;
}

export interface ParseOptions {
  locale: Locale;
  variables: VariableSpec[];
  readBack?: Json;
}

export function createParseContext(
  text: string,
  questionText: string,
  { locale, variables, readBack }: ParseOptions,
): ParseContext {
  const turn = new TokenizedTurn(text, isEnglish(locale.language));
  const question = new TokenizedTurn(questionText, turn.isEnglish);
  const targets = variables.map((spec) => {
    const topic = getSlotKeywords(spec);
    return { ...spec, topic, relevance: scoreRelevance(question, spec, topic) };
  });
  const hasVariableType = (type: VariableSpec["type"]): boolean => variables.some((spec) => spec.type === type);

  const idioms = turn.isEnglish ? turn.findPhrases(IDIOMS).filter((span) => isIdiom(turn, span)) : [];
  turn.claimSpans(idioms);
  const negationScopes = findNegationScopes(turn);
  const emails = findEmails(turn);
  turn.claimSpans(emails);
  // Exclude street tokens: "9 May Lane" is not a date and "at 12 Elm Street" is not a time.
  const streetIndexes = new Set(hasVariableType("address") ? findStreetTokenIndexes(turn) : []);
  const isOutsideStreet = ({ end }: Span): boolean => !streetIndexes.has(end - 1);
  const dateOptions = {
    expectsDate: hasVariableType("date"),
    expectsDigits: hasVariableType("digits") || hasVariableType("phone"),
  };
  const dates = findDates(turn, locale, dateOptions).filter(isOutsideStreet);
  // A standalone month remains unclaimed, because it may be a name ("April Jones").
  turn.claimSpans(dates.filter(({ start, end, parts }) => end > start + 1 || parts.month === undefined || parts.day));
  const times = findTimes(turn).filter(isOutsideStreet);
  turn.claimSpans(times.filter(({ isBare }) => !isBare));
  return { turn, question, locale, targets, negationScopes, idioms, emails, dates, times, previous: readBack };
}

/**
 * Whether the span is a valid idiom match, which requires that it contain no pause. False for "No, problem is the
 * bill".
 */
function isIdiom(turn: TokenizedTurn, { start, end }: Span): boolean {
  return turn.tokens.slice(start + 1, end).every(({ followsPause }) => !followsPause);
}

/** Whether an unlabeled value is assigned to `target`: its relevance must exceed that of all other `candidates`. */
export function isDefaultSlot(target: TargetSlot, candidates: TargetSlot[]): boolean {
  return candidates.every((candidate) => candidate === target || candidate.relevance < target.relevance);
}
