import type { CallerInput, HistoryEntry } from "../../history.ts";
import type { Decision, DecisionRequest, RuleResult } from "../types.ts";
import { decideByConversation } from "./conversation.ts";
import { decideByDtmf } from "./dtmf.ts";
import { extractValues } from "./extract-values.ts";
import { type IntentMatch, matchIntents } from "./intent-matching.ts";
import { createParseContext, type ParseContext, type TargetSlot } from "./parse-context.ts";
import { parseReadBackAnswer } from "./read-back.ts";
import type { ExtractedValue } from "./resolve-mentions.ts";
import { isFreeText } from "./slot-keywords.ts";
import { coversAllTokens, mayFollowFromValue, mentionsVariable } from "./token-coverage.ts";
import type { Span } from "./tokenized-turn.ts";

/** The values that a turn provides for the node's variables. */
interface TurnExtraction extends Pick<Decision, "values" | "confirmed"> {
  answered: TargetSlot[];
  extractedValues: Map<TargetSlot, ExtractedValue>;
  spans: Span[];
  isLowConfidence: boolean;
}

/** A `RuleResult` with the intermediate results that produced it. */
export interface TurnAnalysis extends RuleResult {
  parseContext: ParseContext;
  intentMatch: IntentMatch;
  /** The extracted values, including one that is repeated or corrected after a read-back. */
  extractedValues: Map<TargetSlot, ExtractedValue>;
  /**
   * True if every token is covered. Unlike `complete`, it is also true for a low-confidence value or an undecided edge.
   */
  isFullyParsed: boolean;
}

/** Decides a turn without a model. The question is the last agent entry of `history`. */
export function decideByRules(
  request: DecisionRequest,
  input: CallerInput | undefined,
  history: HistoryEntry[],
  { hasModel }: { hasModel: boolean },
): RuleResult {
  if (request.scope === "conversation" || input === undefined) {
    return { decision: decideByConversation(request, history, hasModel), complete: false };
  }
  const line = history.findLast((entry) => entry.role === "agent");
  const question = line?.role === "agent" ? line.text : "";
  if ("digits" in input) return decideByDtmf(request, input.digits, question);
  const { decision, complete } = analyzeTurn(request, input.text, question, hasModel);
  return { decision, complete };
}

/** Parses `text`, the caller's spoken or typed reply to `question`. */
export function analyzeTurn(request: DecisionRequest, text: string, question: string, hasModel: boolean): TurnAnalysis {
  const parseContext = createParseContext(text, question, request);
  const intentMatch = matchIntents(parseContext, request);
  // Claim the intent's tokens, so that a word such as "refund" is not extracted as a name.
  if (request.variables.every(({ type }) => type === "name")) parseContext.turn.claimSpans(intentMatch.spans);
  const extraction =
    request.readBack === undefined
      ? extractVariables(parseContext, hasModel)
      : extractConfirmation(parseContext, hasModel);
  const decision: Decision = { values: extraction.values };
  if (extraction.confirmed !== undefined) decision.confirmed = extraction.confirmed;
  if (intentMatch.edge) decision.edgeId = intentMatch.edge.id;
  if (intentMatch.globals.length > 0) decision.globalIds = intentMatch.globals.map(({ id }) => id);
  const isFullyParsed = coversAllTokens(parseContext, request, [...extraction.spans, ...intentMatch.spans]);
  const complete =
    !extraction.isLowConfidence &&
    isFullyParsed &&
    !hasUndecidedIntent(parseContext, request, intentMatch, extraction.answered);
  return { decision, complete, parseContext, intentMatch, extractedValues: extraction.extractedValues, isFullyParsed };
}

function extractVariables(parseContext: ParseContext, hasModel: boolean): TurnExtraction {
  const { turn, targets } = parseContext;
  const extractedValues = extractValues(parseContext);
  const [soleTarget] = targets;
  if (soleTarget && targets.length === 1 && isFreeText(soleTarget) && !hasModel && turn.text.trim() !== "") {
    extractedValues.set(soleTarget, { value: turn.text.trim(), spans: [{ start: 0, end: turn.length }] });
  }
  return {
    values: Object.fromEntries([...extractedValues].map(([{ name }, { value }]) => [name, value])),
    answered: [...extractedValues.keys()],
    extractedValues,
    spans: [...extractedValues.values()].flatMap(({ spans }) => spans),
    // Only a model can determine whether some of the tokens are also the value of a free-text variable.
    isLowConfidence:
      [...extractedValues.values()].some(({ isLowConfidence }) => isLowConfidence) ||
      targets.some(
        (target) =>
          isFreeText(target) && !extractedValues.has(target) && (extractedValues.size === 0 || target.relevance > 0),
      ),
  };
}

function extractConfirmation(parseContext: ParseContext, hasModel: boolean): TurnExtraction {
  const { correction, extractedValue, ...answer } = parseReadBackAnswer(parseContext, hasModel);
  const [target] = parseContext.targets;
  const values = target && correction !== undefined ? { [target.name]: correction } : {};
  const extractedValues = new Map(target && extractedValue ? [[target, extractedValue]] : []);
  return { ...answer, values, extractedValues, answered: answer.confirmed ? parseContext.targets : [] };
}

/** Whether a classifier could select an unmatched edge or global from an extracted value. */
function hasUndecidedIntent(
  parseContext: ParseContext,
  request: DecisionRequest,
  intentMatch: IntentMatch,
  answeredTargets: TargetSlot[],
): boolean {
  const edges = intentMatch.edge ? [] : request.edges;
  // Globals were already evaluated for a read-back value on the turn that provided it.
  const globals =
    request.readBack === undefined ? request.globals.filter((global) => !intentMatch.globals.includes(global)) : [];
  return answeredTargets.some(
    (target) =>
      edges.some((edge) => mayFollowFromValue(edge, target, parseContext)) ||
      globals.some((global) => mentionsVariable(global, target)),
  );
}
