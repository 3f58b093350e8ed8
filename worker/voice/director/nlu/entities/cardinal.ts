import { enumerateWords } from "../lexicon.ts";
import type { TokenizedTurn } from "../tokenized-turn.ts";

/** A parsed number and the index after its last token. */
export interface ParsedNumber {
  value: number;
  end: number;
}

const SMALL_NUMBERS = new Map([
  ...enumerateWords(
    `zero/nought one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen`,
    0,
  ),
  ...enumerateWords("twenty thirty forty/fourty fifty sixty seventy eighty ninety", 20, 10),
]);
const ORDINALS = new Map([
  ...enumerateWords(
    `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth
    sixteenth seventeenth eighteenth nineteenth twentieth`,
    1,
  ),
  ["thirtieth", 30],
]);
const SCALES = new Map(Object.entries({ dozen: 12, thousand: 1e3, grand: 1e3, k: 1e3, million: 1e6, billion: 1e9 }));
const ENGLISH_NUMERAL = /^(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?$/;
/**
 * Matches a numeral in a non-English turn. Excludes a separator followed by three digits, because "1.500" may be 1500
 * or 1.5.
 */
const FOREIGN_NUMERAL = /^\d+(?:[.,]\d\d?)?$/;

export function isZeroWord(word: string): boolean {
  return word === "oh" || word === "o" || word === "zero" || word === "nought";
}

export function isNumberWord(word: string): boolean {
  return SMALL_NUMBERS.has(word) || /^\d/.test(word);
}

/** Parses 0 to 99, written as words or as one or two digits. */
export function readSmallNumber(turn: TokenizedTurn, index: number): ParsedNumber | undefined {
  const word = turn.getWord(index);
  if (/^\d\d?$/.test(word)) return { value: Number(word), end: index + 1 };
  const value = turn.isEnglish ? SMALL_NUMBERS.get(word) : undefined;
  if (value === undefined) return undefined;
  const ones = value >= 20 ? SMALL_NUMBERS.get(turn.getJoinedWord(index + 1)) : undefined;
  return ones && ones < 10 ? { value: value + ones, end: index + 2 } : { value, end: index + 1 };
}

/** Like `readSmallNumber`, but also accepts a leading zero: "oh five". */
export function readPaddedNumber(turn: TokenizedTurn, index: number): ParsedNumber | undefined {
  const ones =
    turn.isEnglish && isZeroWord(turn.getWord(index)) && turn.getJoinedWord(index + 1)
      ? readSmallNumber(turn, index + 1)
      : undefined;
  return ones && ones.value < 10 ? ones : readSmallNumber(turn, index);
}

export function readOrdinal(turn: TokenizedTurn, index: number): ParsedNumber | undefined {
  if (!turn.isEnglish) return undefined;
  const word = turn.getWord(index);
  const value = /^\d+[a-z]{2}$/.test(word) ? Number.parseInt(word, 10) : ORDINALS.get(word);
  if (value !== undefined) return { value, end: index + 1 };
  const tens = SMALL_NUMBERS.get(word) ?? 0;
  const ones = tens >= 20 ? ORDINALS.get(turn.getJoinedWord(index + 1)) : undefined;
  return ones && ones < 10 ? { value: tens + ones, end: index + 2 } : undefined;
}

/** Parses a year: "1984", "nineteen eighty four", "twenty oh five", "two thousand and four". */
export function readYear(turn: TokenizedTurn, index: number): ParsedNumber | undefined {
  const ones =
    turn.getWord(index) === "2000" && turn.getWord(index + 1) === "and" ? readSmallNumber(turn, index + 2) : undefined;
  if (ones) return { value: 2000 + ones.value, end: ones.end };
  const century = readSmallNumber(turn, index);
  const rest =
    century && (century.value === 19 || century.value === 20) ? readPaddedNumber(turn, century.end) : undefined;
  const isPair =
    century && rest && (rest.value >= 10 || rest.end - century.end === 2 || /^0/.test(turn.getWord(century.end)));
  const year = isPair ? { value: century.value * 100 + rest.value, end: rest.end } : readCardinal(turn, index);
  return year && Number.isInteger(year.value) && year.value >= 1900 && year.value <= 2100 ? year : undefined;
}

/** Parses an unsigned number: "1,420", "two point five million", "a hundred and six", "half a dozen". */
export function readCardinal(turn: TokenizedTurn, index: number): ParsedNumber | undefined {
  if (!turn.isEnglish) {
    const word = turn.getWord(index);
    return FOREIGN_NUMERAL.test(word) ? { value: Number(word.replace(",", ".")), end: index + 1 } : undefined;
  }
  let total: ParsedNumber | undefined;
  let lastScale = Number.POSITIVE_INFINITY;
  for (let group = readGroup(turn, index); group;) {
    const scale = SCALES.get(turn.getJoinedWord(group.end)) ?? 1;
    if (group.value * scale >= lastScale) break;
    total = { value: (total?.value ?? 0) + group.value * scale, end: group.end + (scale > 1 ? 1 : 0) };
    if (scale === 1) break;
    if (endsWithHalf(turn, total.end)) return { value: total.value + scale / 2, end: total.end + 3 };
    lastScale = scale;
    group = readGroup(turn, turn.skipWord(total.end, "and"));
  }
  // Round off floating-point error: 1.1 × 1000 is not exactly 1100.
  return (
    total && {
      value: Number.isInteger(total.value) ? total.value : Number(total.value.toPrecision(15)),
      end: total.end,
    }
  );
}

/** Parses the multiplier that may precede a scale word such as "thousand". */
function readGroup(turn: TokenizedTurn, index: number): ParsedNumber | undefined {
  let group = readLeadingNumber(turn, index);
  if (!group) return undefined;
  if (turn.getJoinedWord(group.end) === "hundred") {
    const next = turn.skipWord(group.end + 1, "and");
    const rest = turn.getJoinedWord(next) ? readSmallNumber(turn, next) : undefined;
    group = { value: group.value * 100 + (rest?.value ?? 0), end: rest?.end ?? group.end + 1 };
  }
  if (endsWithHalf(turn, group.end)) return { value: group.value + 0.5, end: group.end + 3 };
  return turn.getJoinedWord(group.end) === "point" ? readDecimals(turn, group) : group;
}

function readLeadingNumber(turn: TokenizedTurn, index: number): ParsedNumber | undefined {
  const word = turn.getWord(index);
  const isScale = (next: string): boolean => next === "hundred" || (SCALES.has(next) && next !== "k");
  if (ENGLISH_NUMERAL.test(word)) {
    const numeral =
      /(?:^|\s)\.$/.test(turn.getGap(index)) && (index === 0 || turn.getGap(index) !== ".") ? `.${word}` : word;
    return { value: Number(numeral.replaceAll(",", "")), end: index + 1 };
  }
  if (word === "a" && isScale(turn.getJoinedWord(index + 1))) return { value: 1, end: index + 1 };
  if (word === "half" && turn.getWord(index + 1) === "a" && isScale(turn.getWord(index + 2)))
    return { value: 0.5, end: index + 2 };
  if (word === "hundred") return { value: 1, end: index };
  if (word === "point" && turn.getWord(index - 1) !== "this" && readPaddedNumber(turn, index + 1))
    return { value: 0, end: index };
  return readSmallNumber(turn, index);
}

function endsWithHalf(turn: TokenizedTurn, index: number): boolean {
  return turn.getWord(index) === "and" && turn.getWord(index + 1) === "a" && turn.getWord(index + 2) === "half";
}

function readDecimals(turn: TokenizedTurn, whole: ParsedNumber): ParsedNumber {
  let decimals = "";
  let end = whole.end + 1;
  for (let word = turn.getJoinedWord(end); word !== ""; word = turn.getJoinedWord(end)) {
    const small = readSmallNumber(turn, end);
    if (/^\d+$/.test(word) || isZeroWord(word)) decimals += isZeroWord(word) ? "0" : word;
    else if (small) decimals += small.value;
    else break;
    end = small?.end ?? end + 1;
  }
  return decimals === "" ? whole : { value: Number(`${whole.value}.${decimals}`), end };
}
