import { createPhraseSet, createWordSet } from "../lexicon.ts";
import type { ParseContext } from "../parse-context.ts";
import type { Mention } from "../resolve-mentions.ts";
import { asksForType } from "../slot-keywords.ts";
import type { Span, TokenizedTurn } from "../tokenized-turn.ts";
import { isCommonWord } from "../word-lists.ts";
import {
  findFinalPostcode,
  findStreetEnd,
  hasAmbiguousHouseNumber,
  isPlainLocality,
  skipFieldLabel,
} from "./address-fields.ts";
import { isNumberWord, readOrdinal } from "./cardinal.ts";
import { isInsideDigitSequence, readDigitSequence } from "./digit-sequence.ts";
import type { CodeSequence } from "./postcode.ts";
import { readMeasure } from "./quantity.ts";

export const DWELLINGS = createPhraseSet("flat, apartment, apt, unit, suite, po box, p o box");
const ABBREVIATIONS = createWordSet("st rd ave ln dr blvd ct pl hwy pkwy apt ste mt ft n s e w ne nw se sw p o");
const CONNECTIVES = createWordSet("in of the on upon a");

/**
 * Finds spans from a house number to the first common word after the street, skipping labels such as "the zip code is".
 * A value has low confidence unless it has a house number, a street, a locality and a final postcode.
 */
export function findAddresses({ turn, question, previous, locale }: ParseContext): Mention[] {
  if (!turn.isEnglish) return [];
  const isRequested = question.length === 0 || previous !== undefined || asksForType(question, "address");
  return turn.scanTokens((tokenIndex) => {
    if (isInsideDigitSequence(turn, tokenIndex)) return undefined;
    const dwellingLength = DWELLINGS(turn.words, tokenIndex);
    const number = readDigitSequence(turn, tokenIndex + dwellingLength, { acrossPauses: false });
    if (!number) {
      const street =
        isRequested && !isCommonWord(turn.getWord(tokenIndex)) ? findStreetEnd(turn, tokenIndex) : undefined;
      return street === undefined
        ? undefined
        : readAddress(turn, { start: tokenIndex, end: street }, false, locale.region);
    }
    const street = findStreetEnd(turn, number.end);
    const hasName = turn.getWord(number.end) !== "" && !isCommonWord(turn.getWord(number.end));
    const isLikely = hasName && (dwellingLength > 0 || (isRequested && !readMeasure(turn, number.end).unit));
    if (street === undefined && !isLikely) return undefined;
    return readAddress(turn, { start: tokenIndex, end: street ?? number.end }, street !== undefined, locale.region);
  });
}

/** Extends `head`, the first words of an address, over its remaining fields. */
function readAddress(turn: TokenizedTurn, head: Span, hasNumberAndStreet: boolean, region: string): Mention {
  const isAddressToken = (tokenIndex: number): boolean => {
    const word = turn.getWord(tokenIndex);
    const isStateCode = /^[A-Z]{2}$/.test(turn.tokens[tokenIndex]?.sourceText ?? "") && word !== "ok";
    const isZero =
      word === "oh" && (isNumberWord(turn.getWord(tokenIndex - 1)) || isNumberWord(turn.getWord(tokenIndex + 1)));
    return word !== "" && !turn.isClaimed(tokenIndex) && (!isCommonWord(word) || isStateCode || isZero);
  };
  let end = head.end;
  for (;;) {
    const next = skipFieldLabel(turn, end);
    if (next > end && !isAddressToken(next)) break;
    if (next === end && !isAddressToken(end) && !(CONNECTIVES.has(turn.getWord(end)) && isAddressToken(end + 1))) break;
    end = next + 1;
  }
  const postcode = findFinalPostcode(turn, { start: head.end, end }, region);
  const isCertain =
    hasNumberAndStreet &&
    postcode !== undefined &&
    isPlainLocality(turn, { start: head.end, end: postcode.start }) &&
    !hasAmbiguousHouseNumber(turn, head);
  const value = formatAddress(turn, head, end, postcode);
  return { start: head.start, end, value, isLabeled: hasNumberAndStreet, isLowConfidence: !isCertain };
}

/** Writes numbers as numerals ("221 Baker Street") and replaces each field label with a comma. */
function formatAddress(turn: TokenizedTurn, head: Span, end: number, postcode: CodeSequence | undefined): string {
  let text = "";
  for (let tokenIndex = head.start; tokenIndex < end;) {
    const labelEnd = tokenIndex < head.end ? tokenIndex : skipFieldLabel(turn, tokenIndex);
    if (tokenIndex > head.start) text += labelEnd > tokenIndex ? ", " : formatGap(turn, tokenIndex, head);
    tokenIndex = labelEnd;
    if (tokenIndex === postcode?.start) return text + formatPostcode(turn, postcode);
    const isSpoken = /^\D/.test(turn.getWord(tokenIndex)) && !readOrdinal(turn, tokenIndex);
    const sequence = isSpoken ? readDigitSequence(turn, tokenIndex, { acrossPauses: false }) : undefined;
    text += sequence?.digits ?? turn.getSourceText({ start: tokenIndex, end: tokenIndex + 1 });
    tokenIndex = sequence?.end ?? tokenIndex + 1;
  }
  return text;
}

/** Normalizes the punctuation that STT inserts at a pause. Preserves the period of an abbreviation. */
function formatGap(turn: TokenizedTurn, index: number, head: Span): string {
  const gap = turn.getGap(index);
  const previousWord = turn.getWord(index - 1);
  if (!turn.tokens[index]?.followsPause || (gap.startsWith(".") && ABBREVIATIONS.has(previousWord))) return gap;
  return index < head.end && !DWELLINGS(turn.words, head.start) ? " " : ", ";
}

function formatPostcode(turn: TokenizedTurn, postcode: CodeSequence): string {
  if (/^\d+$/.test(postcode.code)) return postcode.code.replace(/^(\d{5})(\d{4})$/, "$1-$2");
  const sourceText = turn.getSourceText(postcode);
  return /^[A-Z\d]+ ?[A-Z\d]+$/.test(sourceText) ? sourceText : postcode.code.toUpperCase().replace(/(?=.{3}$)/, " ");
}
