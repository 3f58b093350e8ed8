import { createPhraseSet, createWordSet } from "../lexicon.ts";
import type { Span, TokenizedTurn } from "../tokenized-turn.ts";
import { isCommonWord } from "../word-lists.ts";
import { isNumberWord, readOrdinal, readSmallNumber } from "./cardinal.ts";
import { readDigitSequence } from "./digit-sequence.ts";
import { readSpelling } from "./letters.ts";
import { type CodeSequence, findCodes, getPostcodeFormat } from "./postcode.ts";

const STREET_SUFFIXES =
  createWordSet(`street st road rd avenue ave lane ln drive dr boulevard blvd way court ct place pl terrace close
  crescent square highway hwy parkway pkwy circle trail row gardens grove mews loop plaza broadway`);
const MAX_STREET_WORDS = 4;
const FIELD_NAMES = createPhraseSet("city/town/state/county/province/zip/zipcode/postcode, zip/post/postal code");
const LOCATION_LINKS = createPhraseSet("thats/its in, that/it/which is in");
/** Address keywords whose following number is not a postcode. */
const NUMBERED_PARTS = createWordSet(
  "apartment apt unit suite flat floor room building box number # highway hwy route road",
);

/**
 * Returns the token index after the field label at `index` ("and the zip code is", "that's in"), or `index` if there is
 * no label.
 */
export function skipFieldLabel(turn: TokenizedTurn, index: number): number {
  const start = turn.skipWord(index, "and");
  const linkLength = LOCATION_LINKS(turn.words, start);
  if (linkLength > 0) return start + linkLength;
  const nameStart = turn.skipWord(start, "the", "my");
  const nameEnd = nameStart + FIELD_NAMES(turn.words, nameStart);
  if (nameEnd === nameStart) return index;
  // "City" and "State" are also parts of place names, so they need an article and a verb to be labels.
  if (/^(?:zip|post)/.test(turn.getWord(nameStart))) return turn.skipWord(nameEnd, "is");
  return turn.getWord(nameEnd) === "is" && (nameStart > start || !turn.getJoinedWord(start)) ? nameEnd + 1 : index;
}

/**
 * Returns the code sequences in `span`, excluding apartment, box and route numbers. A result may be an incomplete
 * postcode.
 */
export function findPostcodeCandidates(turn: TokenizedTurn, span: Span, region: string): CodeSequence[] {
  return findCodes(turn, span, getPostcodeFormat(region)).filter(({ start }) => {
    const label = turn.getWord(start - 1);
    return !NUMBERED_PARTS.has(label) || (label === "road" && !/^(?:county|state)$/.test(turn.getWord(start - 2)));
  });
}

/** Returns the postcode at the end of `span`, if the postcode is the last address field in `region`. */
export function findFinalPostcode(turn: TokenizedTurn, span: Span, region: string): CodeSequence | undefined {
  const { pattern, precedesCity } = getPostcodeFormat(region);
  const code = findPostcodeCandidates(turn, span, region).at(-1);
  return code?.end === span.end && !precedesCity && pattern.test(code.code) ? code : undefined;
}

/** Whether `locality`, the words between the street and the postcode, is a place name with no spelling or stray number. */
export function isPlainLocality(turn: TokenizedTurn, locality: Span): boolean {
  let hasPlaceName = false;
  let isUnitNumber = false;
  for (let index = locality.start; index < locality.end; index++) {
    const labelEnd = skipFieldLabel(turn, index);
    if (labelEnd >= locality.end) break;
    index = labelEnd;
    const word = turn.getWord(index);
    if (readSpelling(turn, index) || (isNumberWord(word) && !isUnitNumber)) return false;
    isUnitNumber = NUMBERED_PARTS.has(word) || isNumberWord(word);
    hasPlaceName ||= !isUnitNumber && word.length > 1;
  }
  return hasPlaceName;
}

/**
 * Whether the house number has more than one parse: "three twenty first street" is 320 First Street or 3 21st Street,
 * "3 40 Main Street" may be 340, and "for" in "for sixty Main Street" may be a mistranscribed "four".
 */
export function hasAmbiguousHouseNumber(turn: TokenizedTurn, { start, end }: Span): boolean {
  if (/^(?:for|to|too|won|ate)$/.test(turn.getWord(start - 1))) return true;
  for (let index = start; index < end; index++) {
    if (readOrdinal(turn, index)?.end === index + 2) return true;
    if (/^\d+$/.test(turn.getWord(index)) && readSmallNumber(turn, index + 1) && turn.getJoinedWord(index + 1))
      return true;
    if (readSmallNumber(turn, index) && /^\d+$/.test(turn.getJoinedWord(index + 1))) return true;
  }
  return false;
}

/** Returns the index after a street name such as "Elm Street" that starts at `tokenIndex`. */
export function findStreetEnd(turn: TokenizedTurn, tokenIndex: number): number | undefined {
  for (let next = tokenIndex; next <= tokenIndex + MAX_STREET_WORDS; next++) {
    const word = turn.getWord(next);
    if (STREET_SUFFIXES.has(word) && (next > tokenIndex || word === "broadway")) return next + 1;
    const isName =
      !isCommonWord(word) || readOrdinal(turn, next) || (turn.isCapitalized(next) && !/^i[a-z]{0,2}$/.test(word));
    if (word === "" || !isName || /^\d+$/.test(word)) break;
  }
  return undefined;
}

/** Returns the token indexes of each house number and its street. */
export function findStreetTokenIndexes(turn: TokenizedTurn): number[] {
  const streets = turn.scanTokens((tokenIndex) => {
    const number = readDigitSequence(turn, tokenIndex, { acrossPauses: false });
    return number && { end: findStreetEnd(turn, number.end) ?? number.end, numberEnd: number.end };
  });
  return streets
    .filter(({ end, numberEnd }) => end > numberEnd && !/^[ap]m?$/.test(turn.getWord(numberEnd)))
    .flatMap(({ start, end }) => Array.from({ length: end - start }, (_, index) => start + index));
}
