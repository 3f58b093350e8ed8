import type { Json } from "../../../graph/json.ts";
import { isSameValue } from "../../../graph/value.ts";
import { readYesNo } from "./entities/yes-no.ts";
import { extractValues } from "./extract-values.ts";
import { createPhraseSet } from "./lexicon.ts";
import type { ParseContext } from "./parse-context.ts";
import type { ExtractedValue } from "./resolve-mentions.ts";
import { isFreeText } from "./slot-keywords.ts";
import type { Span } from "./tokenized-turn.ts";

export interface ReadBackAnswer {
  confirmed?: boolean;
  correction?: Json;
  /** The value that the turn repeats or corrects. */
  extractedValue?: ExtractedValue;
  spans: Span[];
  isLowConfidence: boolean;
}

const CORRECTION_PREFIXES = createPhraseSet("its, it is/was, i said/meant/mean, it should be, actually, sorry");
const CONTRAST_WORDS = createPhraseSet("but, except, although, apart from");

/** Parses the reply to a read-back. A different value is a rejection, even if the turn also contains "yes". */
export function parseReadBackAnswer(parseContext: ParseContext, hasModel: boolean): ReadBackAnswer {
  const { turn, targets, previous } = parseContext;
  const [target] = targets;
  const answer = readYesNo(parseContext);
  // Claim the confirmation's tokens, so that "Correct" is not extracted as a name.
  if (target?.type === "name") turn.claimSpans(answer?.spans ?? []);
  const canCorrectFreeText = target && isFreeText(target) && !hasModel && answer?.value === false;
  const extracted = canCorrectFreeText
    ? extractFreeTextCorrection(parseContext, answer)
    : target?.type === "boolean"
      ? undefined
      : target && extractValues(parseContext).get(target);
  const spans = [...(answer?.spans ?? []), ...(extracted?.spans ?? [])];
  const isLowConfidence = Boolean(answer?.isLowConfidence || extracted?.isLowConfidence);
  const isStrayWord = extracted?.isLowConfidence && target?.type === "name" && answer?.value !== false;
  if (extracted && !isStrayWord && !isSameValue(extracted.value, previous))
    return { confirmed: false, correction: extracted.value, extractedValue: extracted, spans, isLowConfidence };
  if (answer?.value === true && turn.hasPhrase(CONTRAST_WORDS)) return { spans: [], isLowConfidence: true };
  const isRepeated = extracted && !isStrayWord ? true : undefined;
  return {
    confirmed: answer ? answer.value === true : isRepeated,
    extractedValue: isRepeated && extracted,
    spans,
    isLowConfidence,
  };
}

/** Returns the text after a rejection such as "no, it's" as the corrected value. */
function extractFreeTextCorrection({ turn }: ParseContext, rejection: ExtractedValue): ExtractedValue | undefined {
  let start = Math.max(0, ...rejection.spans.map(({ end }) => end));
  while (CORRECTION_PREFIXES(turn.words, start) > 0) start += CORRECTION_PREFIXES(turn.words, start);
  const span = { start, end: turn.length };
  return start < turn.length && !/^thank/.test(turn.getWord(start))
    ? { value: turn.getSourceText(span), spans: [span] }
    : undefined;
}
