import { createWordSet } from "../lexicon.ts";
import type { Span, TokenizedTurn } from "../tokenized-turn.ts";
import { readDigitGroup } from "./digit-sequence.ts";

export interface PostcodeFormat {
  /** Matches a whole postcode in lower case, without separators. */
  pattern: RegExp;
  /** The length of an all-digit postcode. */
  digitCount?: number;
  minLength: number;
  /** True if the postcode precedes the city, and so is not the last address field. */
  precedesCity: boolean;
}

/** Adjacent digits and letters that may be a postcode. */
export interface CodeSequence extends Span {
  code: string;
}

const DIGIT_COUNTS: [count: number, regions: ReadonlySet<string>][] = [
  [4, createWordSet("AU NZ ZA AT BE CH DK NO HU PH LU AR")],
  [6, createWordSet("IN SG CN RU RO CO NG")],
  [7, createWordSet("JP PT IL CL")],
  [8, createWordSet("BR")],
];
const DEFAULT_DIGIT_COUNT = 5;
const ALPHANUMERIC_FORMATS = new Map<string, Pick<PostcodeFormat, "pattern" | "minLength">>([
  ["GB", { pattern: /^[a-z]{1,2}\d[a-z\d]?\d[a-z]{2}$/, minLength: 5 }],
  ["CA", { pattern: /^(?:[a-z]\d){3}$/, minLength: 6 }],
  ["IE", { pattern: /^[a-z]\d[\dw][a-z\d]{4}$/, minLength: 7 }],
  ["NL", { pattern: /^\d{4}[a-z]{2}$/, minLength: 6 }],
]);
const CITY_LAST_REGIONS = createWordSet("DE AT CH FR BE LU NL ES IT PT DK NO SE FI PL CZ MX AR");
const ZIP_PATTERN = /^\d{5}(?:\d{4})?$/;

export function getPostcodeFormat(region: string): PostcodeFormat {
  const country = region.toUpperCase();
  const precedesCity = CITY_LAST_REGIONS.has(country);
  const alphanumeric = ALPHANUMERIC_FORMATS.get(country);
  if (alphanumeric) return { ...alphanumeric, precedesCity };
  const digitCount = DIGIT_COUNTS.find(([, regions]) => regions.has(country))?.[0] ?? DEFAULT_DIGIT_COUNT;
  const pattern = country === "US" ? ZIP_PATTERN : new RegExp(`^\\d{${digitCount}}$`);
  return { pattern, digitCount, minLength: digitCount, precedesCity };
}

/**
 * Returns every digit sequence in `span`, including adjacent letters if `format` allows letters. Punctuation does not
 * end a sequence.
 */
export function findCodes(turn: TokenizedTurn, span: Span, format: PostcodeFormat): CodeSequence[] {
  const codes: CodeSequence[] = [];
  for (let index = span.start; index < span.end;) {
    const group = readDigitGroup(turn, index);
    const characters = group?.digits ?? (format.digitCount === undefined ? readCodeLetters(turn, index) : undefined);
    const end = group?.end ?? index + 1;
    const last = codes.at(-1);
    const isContinuation = last && turn.skipWord(last.end, "dash", "hyphen") === index;
    if (characters !== undefined && isContinuation) Object.assign(last, { code: last.code + characters, end });
    else if (characters !== undefined) codes.push({ code: characters, start: index, end });
    index = end;
  }
  return codes;
}

/** Parses a spelled letter, or letters that STT outputs adjacent to a digit, as in "SW1A 1AA" and "1012 AB". */
function readCodeLetters(turn: TokenizedTurn, index: number): string | undefined {
  const word = turn.getWord(index);
  if (!/^[a-z]{1,3}$/.test(word)) return undefined;
  const touchesDigit =
    (index > 0 && turn.getGap(index) === "") || (index + 1 < turn.length && turn.getGap(index + 1) === "");
  const followsNumeral = /^\d{4}$/.test(turn.getWord(index - 1)) && word.length === 2;
  return word.length === 1 || touchesDigit || followsNumeral ? word : undefined;
}
