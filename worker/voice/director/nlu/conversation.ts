import type { Json } from "../../../graph/json.ts";
import type { HistoryEntry } from "../../history.ts";
import type { Decision, DecisionRequest } from "../types.ts";
import { asksAboutPast, isBirthDate } from "./entities/date.ts";
import { readYesNo } from "./entities/yes-no.ts";
import { extractValues } from "./extract-values.ts";
import { matchIntents } from "./intent-matching.ts";
import { createPhraseSet } from "./lexicon.ts";
import { createParseContext, type ParseContext, type TargetSlot } from "./parse-context.ts";
import type { ExtractedValue } from "./resolve-mentions.ts";
import { asksForType, isFreeText, isNumeric } from "./slot-keywords.ts";

import { QUESTION_WORDS } from "./word-lists.ts";

interface Exchange {
  question: string;
  answer: string;
}

const OPEN_QUESTIONS = createPhraseSet(
  "how can/may i/we help, what can i/we do/help, calling about, what brings, tell me",
);

/** Parses each caller turn in the context of the preceding agent question. The latest valid value takes precedence. */
export function decideByConversation(request: DecisionRequest, history: HistoryEntry[], hasModel: boolean): Decision {
  const values = new Map<string, Json>();
  const answeredNames = new Set<string>();
  const decision: Decision = { values: {} };
  const exchanges = toExchanges(history);
  for (const [index, { question, answer }] of exchanges.entries()) {
    const isLast = index === exchanges.length - 1;
    const parseContext = createParseContext(answer, question, request);
    // A yes or no applies only to the preceding question, so only the last turn's can select an edge.
    const isStale = !isLast && request.edges.length > 0 && readYesNo(parseContext) !== undefined;
    const edge = isStale ? undefined : matchIntents(parseContext, request).edge;
    if (edge) decision.edgeId = edge.id;

    for (const [target, extractedValue] of extractValues(parseContext)) {
      if (
        !isValueForTarget(parseContext, target, extractedValue, { wasAnswered: answeredNames.has(target.name), isLast })
      )
        continue;
      values.set(target.name, extractedValue.value);
      if (target.relevance > 0) answeredNames.add(target.name);
    }
    const [soleTarget] = parseContext.targets;
    if (hasModel || !soleTarget || parseContext.targets.length > 1 || !isFreeText(soleTarget) || answer.trim() === "")
      continue;
    const isOpening =
      exchanges.length === 1 || (!values.has(soleTarget.name) && parseContext.question.hasPhrase(OPEN_QUESTIONS));
    if (soleTarget.relevance > 0 || isOpening) values.set(soleTarget.name, answer.trim());
  }
  return { ...decision, values: Object.fromEntries(values) };
}

function toExchanges(history: HistoryEntry[]): Exchange[] {
  const exchanges: Exchange[] = [];
  let question = "";
  for (const entry of history) {
    if (entry.role === "agent") question = entry.text;
    if (entry.role === "caller") exchanges.push({ question, answer: entry.text });
  }
  return exchanges;
}

/**
 * Whether the extracted value applies to `target`. An earlier question may have requested a variable of another node.
 */
function isValueForTarget(
  { question }: ParseContext,
  target: TargetSlot,
  extractedValue: ExtractedValue,
  { wasAnswered, isLast }: { wasAnswered: boolean; isLast: boolean },
): boolean {
  if (target.type === "date" && isBirthDate(target)) return target.relevance > 0;
  const isRequested = asksForType(question, target.type);
  if (target.type === "date" || target.type === "time") {
    const isOtherTense = asksAboutPast(question) && target.max === undefined;
    return target.relevance > 0 || !(isOtherTense || (wasAnswered && isRequested && !extractedValue.isLabeled));
  }
  if (target.type === "phone") return isRequested || target.relevance > 0 || !asksForType(question, "digits");
  if (extractedValue.isLabeled) return true;
  if (target.type === "boolean" || target.options) return target.relevance > 0;
  if (target.relevance > 0) return isRequested || isNumeric(target) || target.type === "digits";
  const isUnprompted = !question.words.some((word) => QUESTION_WORDS.has(word) || word === "your");
  if (isUnprompted && !isRequested && isLast && isNumeric(target)) return true;
  const isUnspecific = target.topic.keywords.size === 0 || target.type === "name" || target.type === "address";
  return isRequested && isUnspecific && !wasAnswered;
}
