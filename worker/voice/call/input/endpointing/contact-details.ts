import { DWELLINGS } from "../../../director/nlu/entities/address.ts";
import { findPostcodeCandidates, findStreetEnd } from "../../../director/nlu/entities/address-fields.ts";
import { isNumberWord } from "../../../director/nlu/entities/cardinal.ts";
import { readSpelling } from "../../../director/nlu/entities/letters.ts";
import { TITLES } from "../../../director/nlu/entities/name.ts";
import { PARTICLES } from "../../../director/nlu/entities/name-tokens.ts";
import { getPostcodeFormat } from "../../../director/nlu/entities/postcode.ts";
import { readMeasure } from "../../../director/nlu/entities/quantity.ts";
import { createPhraseSet, createWordSet } from "../../../director/nlu/lexicon.ts";
import type { TargetSlot } from "../../../director/nlu/parse-context.ts";
import { isCommonWord } from "../../../director/nlu/word-lists.ts";
import {
  type Assessment,
  COMPLETE_VALUE,
  createPartialValue,
  EXTENSIBLE_VALUE,
  LIKELY_COMPLETE_VALUE,
  LIKELY_PARTIAL_VALUE,
  OPEN_ENDED_VALUE,
} from "./assessment.ts";
import type { EndpointingContext } from "./context.ts";
import { endsWithRoundNumberWord } from "./quantities.ts";
import { endsWithPhrase } from "./syntax.ts";

const STREET_ONLY_PROMPTS = createPhraseSet(
  "street address/name, what/which street, first line, house number, cross street",
);
const FULL_ADDRESS_PROMPTS = createPhraseSet("full/complete/whole, zip/zipcode/postcode/postal");
const ADDRESS_LEAD_INS = createPhraseSet("i/we live, address is");
const END_MARKERS = createPhraseSet("thats it/all, that is it/all, thanks, thank you");
const FINAL_DOMAINS = createWordSet("com org net edu gov");
/** Regions where "com" and "org" are commonly followed by a country code. */
const SECOND_LEVEL_DOMAIN_REGIONS = createWordSet("AU NZ GB BR MX AR SG MY HK TR ZA NG PH PK CO");
const EMAIL_SYMBOLS = createWordSet("@ at dot underscore dash hyphen period");
const NAME_PARTS = createWordSet("first given forename firstname last family surname lastname");
const NAME_LABELS = createPhraseSet("first/last/middle/family name, surname");
const SPELLING_PROMPTS = createPhraseSet("spell/spelling/spelled/spelt");

/**
 * Assesses an address, which is incomplete without a postcode. Returns undefined if the turn contains no address
 * component.
 */
export function assessAddress(context: EndpointingContext, target: TargetSlot): Assessment | undefined {
  const { prompt, parseContext, extractedValues } = context;
  const turn = context.getUnclaimedTurn();
  const format = getPostcodeFormat(parseContext.locale.region);
  const street = turn.scanTokens((index) => {
    const end = findStreetEnd(turn, index);
    return end === undefined ? undefined : { end };
  })[0];
  const codes = findPostcodeCandidates(turn, { start: 0, end: turn.length }, parseContext.locale.region);
  const hasNumber = turn.words.some((word, index) => isNumberWord(word) && !readMeasure(turn, index + 1).unit);
  if (!street && !hasNumber && !extractedValues.has(target)) {
    return turn.hasPhrase(ADDRESS_LEAD_INS) ? { ...LIKELY_PARTIAL_VALUE, needsManyWords: true } : undefined;
  }
  if (endsWithPhrase(turn, END_MARKERS)) return { tier: "timeout", reason: "free-speech" };

  // A number before the street name is the house number, regardless of its length.
  const isCorrection = parseContext.previous !== undefined;
  const firstNameIndex = turn.words.findIndex(
    (word) => !isCommonWord(word) && !isNumberWord(word) && word !== "address",
  );
  const candidates = codes.filter(
    ({ start }) => firstNameIndex >= 0 && start > firstNameIndex && start >= (street?.end ?? 0),
  );
  const postcode = candidates.findLast(({ code }) => format.pattern.test(code));
  const lastCode = candidates.at(-1);
  if (postcode) {
    if (endsWithPhrase(turn, DWELLINGS)) return createPartialValue(1);
    if (postcode.end < turn.length) return { tier: "timeout", reason: "value-may-continue" };
    if (format.precedesCity) return OPEN_ENDED_VALUE;
    return endsWithRoundNumberWord(turn) ? EXTENSIBLE_VALUE : COMPLETE_VALUE;
  }
  const trailingLength = lastCode?.end === turn.length ? lastCode.code.length : 0;
  if (trailingLength > format.minLength + 1) return OPEN_ENDED_VALUE;
  const description = `${target.topic.name.join(" ")} ${target.description ?? ""}`;
  const expectsStreetOnly =
    (prompt.hasPhrase(STREET_ONLY_PROMPTS) || /\bstreet\b/i.test(description)) &&
    !prompt.hasPhrase(FULL_ADDRESS_PROMPTS);
  if (expectsStreetOnly && street?.end === turn.length) return OPEN_ENDED_VALUE;
  if (isCorrection && !street) return OPEN_ENDED_VALUE;
  return createPartialValue(expectsStreetOnly && !street ? 1 : format.minLength - trailingLength);
}

/** Assesses an email address, which is incomplete without a top-level domain. */
export function assessEmail({ turn, parseContext }: EndpointingContext): Assessment | undefined {
  const email = parseContext.emails.at(-1);
  const lastWord = turn.getWord(turn.length - 1);
  if (email && email.end < turn.length) return lastWord === "dot" ? createPartialValue(1) : undefined;
  if (email) {
    if (lastWord.length === 1 && !/\.(?:com|org|net|edu|gov)$/.test(String(email.value))) return OPEN_ENDED_VALUE;
    const domain = String(email.value).split(".").at(-1) ?? "";
    const isFinal = FINAL_DOMAINS.has(domain)
      ? !SECOND_LEVEL_DOMAIN_REGIONS.has(parseContext.locale.region.toUpperCase())
      : domain !== "co" && domain !== "ac" && /@.+\..+\./.test(String(email.value));
    return isFinal ? COMPLETE_VALUE : EXTENSIBLE_VALUE;
  }
  const isDictating = turn.words.some((word) => EMAIL_SYMBOLS.has(word)) || lastWord.length === 1;
  if (!EMAIL_SYMBOLS.has(lastWord) && lastWord.length > 1 && isCommonWord(lastWord)) return undefined;
  // Without a symbol or a spelled letter, the words may be a local part ("dana") or something else ("skip").
  if (!isDictating)
    return /^(?:i|id|we)$/.test(turn.getWord(0)) ? undefined : { ...LIKELY_PARTIAL_VALUE, needsManyWords: true };
  const separatorIndex = turn.words.findLastIndex((word) => word === "at" || word === "@");
  return createPartialValue(separatorIndex >= 0 && separatorIndex < turn.length - 1 ? 2 : 3);
}

/** Assesses a name. Two words are likely complete, unless the caller is spelling it. */
export function assessName(context: EndpointingContext, target: TargetSlot): Assessment | undefined {
  const { prompt, extractedValues } = context;
  const turn = context.getUnclaimedTurn();
  if (endsWithPhrase(turn, NAME_LABELS) || TITLES.has(turn.getWord(turn.length - 1))) return LIKELY_PARTIAL_VALUE;
  const spelling = turn.scanTokens((index) => readSpelling(turn, index)).at(-1);
  if (spelling?.end === turn.length) {
    const spokenWords = turn.words.slice(0, spelling.start).filter((word) => word.length > 1 && !isCommonWord(word));
    const lastSpokenWord = spokenWords.at(-1);
    if (lastSpokenWord && spelling.letters.endsWith(lastSpokenWord))
      return { tier: "timeout", reason: "complete-value" };
    const isPrefix = spokenWords.some((word) => word !== spelling.letters && word.startsWith(spelling.letters));
    return isPrefix ? createPartialValue(1) : OPEN_ENDED_VALUE;
  }
  const extractedValue = extractedValues.get(target);
  if (!extractedValue?.spans.some(({ end }) => end === turn.length)) return undefined;
  const lastWord = turn.getWord(turn.length - 1);
  if (lastWord.length === 1 || PARTICLES.has(lastWord) || prompt.hasPhrase(SPELLING_PROMPTS)) return OPEN_ENDED_VALUE;
  const names = [...extractedValues].filter(([{ type }]) => type === "name").map(([, { value }]) => String(value));
  if (names.join(" ").includes(" ")) return LIKELY_COMPLETE_VALUE;
  const requestedParts = new Set([...target.topic.name, ...prompt.words].filter((word) => NAME_PARTS.has(word)));
  return requestedParts.size === 1 ? { tier: "timeout", reason: "value-may-continue" } : EXTENSIBLE_VALUE;
}
