import { createWordSet, toSingular } from "../../../director/nlu/lexicon.ts";
import { tokenizeWords } from "../../../director/nlu/tokens.ts";
import { isCommonWord, NO_WORDS, YES_WORDS } from "../../../director/nlu/word-lists.ts";
import { type Assessment, EXTENSIBLE_VALUE } from "./assessment.ts";
import type { EndpointingContext } from "./context.ts";

const DETERMINERS = createWordSet("my our the a an");

/** Detects a turn that ends in an option's label or an example that more words may extend. */
export function assessChoicePrefix(context: EndpointingContext): Assessment | undefined {
  const { turn, input, intentMatch, extractedValues, parseContext } = context;
  const lastWord = turn.getWord(turn.length - 1);
  if (YES_WORDS.has(lastWord) || NO_WORDS.has(lastWord)) return undefined;
  const optionValues = [...extractedValues].filter(([{ options }]) => options !== undefined);
  const spans = [...optionValues.flatMap(([, extractedValue]) => extractedValue.spans), ...intentMatch.spans];
  const match = spans.find(({ end }) => end === turn.length);

  const otherLabels = parseContext.targets.flatMap((target) =>
    (target.options ?? [])
      .filter(({ value }) => value !== extractedValues.get(target)?.value)
      .map(({ label }) => label),
  );
  const otherExamples = input.request.edges.flatMap((edge) => (edge === intentMatch.edge ? [] : edge.examples));
  const minPrefixLength = match ? match.end - match.start : 1;
  const isPrefix = (phrase: string): boolean => endsWithPrefix(turn.words, tokenizeWords(phrase), minPrefixLength);
  if ((match || !isCommonWord(lastWord)) && (otherLabels.some(isPrefix) || (match && otherExamples.some(isPrefix)))) {
    return EXTENSIBLE_VALUE;
  }
  // The parser accepts a label prefix, but the remaining words of the label may follow.
  const selectedLabels = optionValues.flatMap(([{ options = [] }, extractedValue]) =>
    options.filter(({ value }) => value === extractedValue.value).map(({ label }) => label),
  );
  if (selectedLabels.some((label) => endsWithPrefix(turn.words, tokenizeWords(label), 1))) {
    return { tier: "timeout", reason: "value-may-continue" };
  }
  // After a determiner, a one-word label may be an adjective or a subject: "my savings" before "account".
  const followsDeterminer = match?.start === turn.length - 1 && DETERMINERS.has(turn.getWord(match.start - 1));
  return followsDeterminer && turn.isEnglish ? { tier: "timeout", reason: "value-may-continue" } : undefined;
}

/** Whether `words` ends with a proper prefix of `phrase` of at least `minLength` words. */
function endsWithPrefix(words: string[], phrase: string[], minLength: number): boolean {
  for (let length = minLength; length < phrase.length && length <= words.length; length++) {
    if (words.slice(-length).every((word, index) => toSingular(word) === toSingular(phrase[index] ?? ""))) return true;
  }
  return false;
}
