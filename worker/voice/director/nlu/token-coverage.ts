import type { DecisionRequest, Intent } from "../types.ts";
import { isNumberWord } from "./entities/cardinal.ts";
import { findDates } from "./entities/date-expression.ts";
import { isQuestion } from "./is-question.ts";
import { createPhraseSet, createWordSet, stemWord, toSingular } from "./lexicon.ts";
import type { ParseContext, TargetSlot } from "./parse-context.ts";
import { isNumeric } from "./slot-keywords.ts";
import { type Span, TokenizedTurn } from "./tokenized-turn.ts";
import { tokenizeWords } from "./tokens.ts";
import { getUnit } from "./units.ts";
import { DOMAIN_STOP_WORDS, isCommonWord, NO_WORDS, STOP_WORDS, YES_WORDS } from "./word-lists.ts";

/** Interrogative phrases that propose a value, and so count as answers. */
const PROPOSALS = createPhraseSet("how/what about, can/could/may i/we, can/could you make/book/do/put/set");
const PARTICLES = createWordSet("out off back until till");
const DOMAIN_STOP_STEMS = new Set([...DOMAIN_STOP_WORDS].map(stemWord));
const CALLER_NOUNS = createWordSet("caller customer user");
const REJECT_ALL_WORDS = createWordSet("none neither");
const DISCOURSE_MARKERS = createWordSet("actually sorry sure");
/** Words that describe the purpose of a payment. */
const PAYMENT_WORDS =
  createWordSet(`bill invoice payment pay transfer transaction purchase charge deposit withdrawal refund
  balance fee tip rent loan budget afford spend income salary price cost`);
const NEUTRAL_PAYMENT_WORDS = createWordSet("bill invoice payment pay transfer transaction purchase charge");
const VALUE_REFERENCES =
  createPhraseSet(`gives/gave/given/provides/provided/states/stated/answers/answered/picks/picked/chooses/chose,
  weekend, weekday, morning, afternoon, evening, under, over, than`);

/** Whether every token is inside `matchedSpans` or is a stop word. */
export function coversAllTokens(parseContext: ParseContext, request: DecisionRequest, matchedSpans: Span[]): boolean {
  const { turn, question, targets, idioms, negationScopes } = parseContext;
  if (matchedSpans.length === 0) return false;
  const covered = new Uint8Array(turn.length);
  for (const { start, end } of [...matchedSpans, ...idioms]) covered.fill(1, start, end);
  if (!covered.includes(0)) return true;
  if (!turn.isEnglish) return false;

  const proposals = turn.findPhrases(PROPOSALS);
  for (const { start, end } of proposals) covered.fill(1, start, end);
  const isUncoveredQuestion = (clause: Span): boolean =>
    covered.subarray(clause.start, clause.end).includes(0) && isQuestion(turn, clause);
  if (proposals.length === 0 && negationScopes.clauses.some(isUncoveredQuestion)) return false;

  const questionWords = question.words.filter((word) => !isCommonWord(word) || PARTICLES.has(word));
  const questionStems = new Set([...questionWords, ...targets.flatMap(({ topic }) => topic.name)].map(stemWord));
  let routingStems: Set<string> | undefined;
  const firstMatchIndex = Math.min(...matchedSpans.map(({ start }) => start));
  return turn.words.every((word, index) => {
    if (covered[index]) return true;
    if (turn.isClaimed(index) || isNumberWord(word)) return false;
    if (STOP_WORDS.has(word) || DISCOURSE_MARKERS.has(word)) return true;
    if (YES_WORDS.has(word) || NO_WORDS.has(word))
      return request.edges.length === 0 && (index < firstMatchIndex || YES_WORDS.has(word));
    routingStems ??= collectRoutingStems(request, question);
    const isNeutral =
      DOMAIN_STOP_STEMS.has(stemWord(word)) ||
      questionStems.has(stemWord(word)) ||
      (index < firstMatchIndex && describesAmount(parseContext, word));
    return isNeutral && !routingStems.has(stemWord(word)) && !routingStems.has(word);
  });
}

/**
 * Whether `word` only describes the purpose of the requested amount, like "bill" in "the amount of the bill is $90".
 * False if the question or the variable specifies another purpose, since the caller may then refer to a different
 * amount.
 */
function describesAmount({ question, targets }: ParseContext, word: string): boolean {
  const [target, ...others] = targets.filter(isNumeric);
  if (!target || others.length > 0 || (word !== "amount" && !NEUTRAL_PAYMENT_WORDS.has(word))) return false;
  const isMoney =
    target.topic.unit === "money" || question.words.some((questionWord) => getUnit(questionWord) === "money");
  const purposes = [...question.words, ...target.topic.keywords].filter((questionWord) =>
    PAYMENT_WORDS.has(questionWord),
  );
  return isMoney && (word === "amount" || purposes.length === 0 || purposes.includes(word));
}

/** Returns the stems used by edges, globals and options. These are never treated as stop words. */
function collectRoutingStems({ edges, globals, variables }: DecisionRequest, question: TokenizedTurn): Set<string> {
  const texts = [...edges, ...globals].flatMap(({ condition, examples }) => [condition, ...examples]);
  const labels = variables.flatMap(({ options = [] }) => options.map(({ label }) => label));
  // The "check" of "Which account would you like to check?" is not the label "checking", though their stems are equal.
  const labelWords = tokenizeWords(labels.join(" "));
  const isVerbOfQuestion = (word: string): boolean =>
    question.words.some((questionWord, index) => question.getWord(index - 1) === "to" && word === `${questionWord}ing`);
  const labelKeys = labelWords.map((word) => (isVerbOfQuestion(word) ? word : stemWord(word)));
  return new Set([...tokenizeWords(texts.join(" ")).map(stemWord), ...labelKeys]);
}

/**
 * Whether a classifier might select `edge` from the value of `target` alone. True if the edge has no examples, the
 * value is a boolean or an option, or the edge's text refers to such values.
 */
export function mayFollowFromValue(edge: Intent, target: TargetSlot, parseContext: ParseContext): boolean {
  if (edge.examples.length === 0 || target.type === "boolean") return true;
  // A caller who provides a value cannot match a "none of these" edge.
  if (tokenizeWords(edge.condition).some((word) => REJECT_ALL_WORDS.has(word))) return false;
  if (target.options) return true;
  const edgeText = new TokenizedTurn([edge.condition, ...edge.examples].join(". "), parseContext.turn.isEnglish);
  if (edgeText.hasPhrase(VALUE_REFERENCES) || mentionsVariable(edge, target)) return true;
  if (target.type === "date")
    return findDates(edgeText, parseContext.locale, { expectsDate: true, expectsDigits: false }).length > 0;
  return (isNumeric(target) || target.type === "time") && edgeText.words.some(isNumberWord);
}

/** Whether a condition names the variable, as "the caller's age is under 18" does. */
export function mentionsVariable({ condition }: Intent, { topic }: TargetSlot): boolean {
  const name = topic.name.filter((word) => !STOP_WORDS.has(word) && !CALLER_NOUNS.has(word)).map(toSingular);
  const words = new Set(tokenizeWords(condition).map(toSingular));
  return name.length > 0 && name.every((word) => words.has(word));
}
