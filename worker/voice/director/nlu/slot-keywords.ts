import { memoizeBounded } from "../../../graph/bounded-cache.ts";
import type { VariableType } from "../../variable.ts";
import type { VariableSpec } from "../types.ts";
import { createPhraseSet, createWordSet, toSingular } from "./lexicon.ts";
import type { TokenizedTurn } from "./tokenized-turn.ts";
import { tokenizeWords } from "./tokens.ts";
import { compareUnits, getUnit, type Unit } from "./units.ts";
import { isCommonWord } from "./word-lists.ts";

/** Keywords derived from a variable's name and description. */
export interface SlotKeywords {
  /** All words of the variable's name. */
  name: string[];
  /** The distinctive words, in singular form. */
  keywords: Set<string>;
  unit: Unit | undefined;
}

const GENERIC_WORDS = createWordSet(
  "number num count date day time type kind value caller customer many preferred wanted",
);
const SYNONYMS = [createWordSet("birth dob born birthday birthdate"), createWordSet("zip postcode postal zipcode")];

const HOW_MANY = createPhraseSet(
  "how many/much/old/long/big/large/far, number of, amount, age, size, scale, rate, rating",
);
const TYPE_QUESTIONS = {
  string: undefined,
  json: undefined,
  boolean: undefined,
  integer: HOW_MANY,
  number: HOW_MANY,
  name: createPhraseSet("name, surname, who, whos, whom"),
  address: createPhraseSet("address, where, street"),
  date: createPhraseSet("when, day, date, dates, born, birthday"),
  time: createPhraseSet("when, time, times, hour"),
  email: createPhraseSet("email, mail"),
  phone: createPhraseSet("phone, telephone, mobile, cell, callback, best/what/which/contact/your number"),
  digits: createPhraseSet("number, code, digits, digit, pin, reference, id"),
} satisfies Record<VariableType, unknown>;

/**
 * Memoizes keywords, because every turn at a node uses the same variables. The cache key is space-delimited, since a
 * variable name contains no space.
 */
const getCachedKeywords = memoizeBounded(256 * 1024, (key) => {
  const spaceIndex = key.indexOf(" ");
  return extractKeywords(key.slice(0, spaceIndex), key.slice(spaceIndex + 1));
});

export function getSlotKeywords({ name, description = "" }: VariableSpec): SlotKeywords {
  return getCachedKeywords(`${name} ${description}`);
}

function extractKeywords(name: string, description: string): SlotKeywords {
  const nameWords = tokenizeWords(name.replace(/([a-z])([A-Z])/g, "$1 $2"));
  const words = [...nameWords, ...tokenizeWords(description)];
  const keywords = new Set(words.filter((word) => !isCommonWord(word)).map(toSingular));
  for (const word of GENERIC_WORDS) keywords.delete(word);
  for (const group of SYNONYMS) {
    if (words.some((word) => group.has(word))) for (const word of group) keywords.add(word);
  }
  return { name: nameWords, keywords, unit: words.map(getUnit).find((unit) => unit !== undefined) };
}

export function asksForType(question: TokenizedTurn, type: VariableType): boolean {
  const phrases = TYPE_QUESTIONS[type];
  return phrases !== undefined && question.hasPhrase(phrases);
}

/** Scores how explicitly `question` refers to the variable. 0 means no reference. */
export function scoreRelevance(
  question: TokenizedTurn,
  spec: VariableSpec,
  { keywords, unit, name }: SlotKeywords,
): number {
  const keywordCount = new Set(question.words.map(toSingular).filter((word) => keywords.has(word))).size;
  const hasSameUnit = isNumeric(spec) && question.words.some((word) => compareUnits(unit, getUnit(word)) === "same");
  const hasWholeName = name.length > 1 && ` ${question.words.join(" ")} `.includes(` ${name.join(" ")} `);
  return keywordCount + Number(hasSameUnit) + Number(hasWholeName);
}

export function isNumeric({ type }: VariableSpec): boolean {
  return type === "integer" || type === "number";
}

export function isFreeText({ type, options }: VariableSpec): boolean {
  return type === "string" && options === undefined;
}
