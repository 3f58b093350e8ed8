import type { DecisionRequest, Intent } from "../types.ts";
import { readYesNo } from "./entities/yes-no.ts";
import { createWordSet } from "./lexicon.ts";
import type { ParseContext } from "./parse-context.ts";
import { createPhraseLocator, followsNegator } from "./phrases.ts";
import type { Span } from "./tokenized-turn.ts";
import { tokenizeWords } from "./tokens.ts";
import { HEDGES } from "./word-lists.ts";

export interface IntentMatch {
  edge?: Intent;
  globals: Intent[];
  /** The token spans of the matched examples. */
  spans: Span[];
}

interface ExampleMatch extends Span {
  choice: Intent;
  characters: number;
}

/**
 * Words that do not end a negation scope ("I don't want to cancel"). Any other word ends it ("I can't find my
 * invoice").
 */
const NEGATION_TRANSPARENT_WORDS =
  createWordSet(`a an the my any to want wanna need like wish really about for with calling looking trying
  interested in going be is it think i have speak talk`);

/** Returns the prompt edge and the prompt globals that have an example in the turn. */
export function matchIntents(parseContext: ParseContext, { edges, globals }: DecisionRequest): IntentMatch {
  const matches = findMatches(parseContext, [...edges, ...globals]);
  const edgeSet = new Set(edges);
  const edge = matches.find(({ choice }) => edgeSet.has(choice))?.choice;
  const matched = new Set(matches.map(({ choice }) => choice));
  const spans = matches.filter(({ choice }) => choice === edge || !edgeSet.has(choice));
  const intentMatch = { edge, globals: globals.filter((global) => matched.has(global)), spans };
  return matches.length > 0 ? intentMatch : (matchYesNoEdge(parseContext, edges) ?? intentMatch);
}

/**
 * Returns example matches, longest first. Excludes a match inside a longer match or inside an idiom such as "no
 * problem".
 */
function findMatches(parseContext: ParseContext, intents: Intent[]): ExampleMatch[] {
  const { turn, idioms } = parseContext;
  const findSpans = createPhraseLocator(turn.tokens);
  const matches = intents
    .flatMap((choice) =>
      choice.examples.flatMap((example) =>
        findSpans(tokenizeWords(example)).map((span) => ({ ...span, choice, characters: example.length })),
      ),
    )
    .sort((left, right) => right.characters - left.characters);
  const maxMatchWidths = new Uint16Array(turn.length);
  const fixedExpressions = turn.isEnglish ? [...idioms, ...turn.findPhrases(HEDGES)] : [];
  const idiomEnds = new Set(idioms.map(({ end }) => end));
  for (const { start, end } of [...fixedExpressions, ...matches]) {
    for (let index = start; index < end; index++)
      maxMatchWidths[index] = Math.max(maxMatchWidths[index] ?? 0, end - start);
  }
  const isBareNo = ({ start, end }: Span): boolean =>
    turn.isEnglish && end === start + 1 && turn.getWord(start) === "no";
  const isNegativeAnswer = matches.some(isBareNo) && readYesNo(parseContext)?.value === false;
  return matches.filter(({ start, end }) => {
    // The "no" of "I have no time" is a determiner, not an answer.
    if (isBareNo({ start, end }) && start > 0 && !isNegativeAnswer) return false;
    const isInside = maxMatchWidths.subarray(start, end).every((width) => width > end - start);
    return !isInside && (idiomEnds.has(start) || !followsNegator(turn.tokens, start, NEGATION_TRANSPARENT_WORDS));
  });
}

/** Matches an edge with the example "yes" to synonyms such as "yeah" and "sure", and one with "no" to "nope". */
function matchYesNoEdge(parseContext: ParseContext, edges: Intent[]): IntentMatch | undefined {
  const findEdgeByExample = (word: string): Intent | undefined =>
    edges.find(({ examples }) => examples.some((example) => example.trim().toLowerCase() === word));
  const [yes, no] = [findEdgeByExample("yes"), findEdgeByExample("no")];
  const answer = yes || no ? readYesNo(parseContext) : undefined;
  const edge = answer?.value ? yes : no;
  return answer && edge && !answer.isLowConfidence ? { edge, globals: [], spans: answer.spans } : undefined;
}
