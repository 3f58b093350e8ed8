import { Buffer } from "node:buffer";
import { foldText } from "../fold-text.ts";

const FACETS = ["workflowId", "version", "outcome", "channel"] as const;
const MIN_PREFIX_LENGTH = 3;
const MAX_TERM_LENGTH = 20;
/**
 * Maximum total length of a call's index terms. At three bytes per character, this is within D1's 2 MB parameter limit.
 */
const MAX_TOTAL_LENGTH = 600_000;
const UNSPACED_SCRIPTS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

export type Facets = Record<(typeof FACETS)[number], string>;

function tokenizeText(text: string): string[] {
  return (
    foldText(text)
      .replaceAll(UNSPACED_SCRIPTS, " $& ")
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}

/**
 * Builds the index term for a facet. The `§` prefix never occurs in a token, so transcript text cannot match a facet
 * filter.
 */
function buildFacetTerm(name: string, value: string): string {
  return `§${name}§${Buffer.from(value).toString("hex")}`;
}

/**
 * Returns the prefixes of `word` to index as terms. An FTS5 prefix query would read every matching row instead of
 * stopping after one page.
 */
function getPrefixes(word: string): string[] {
  const maxLength = Math.min(word.length, MAX_TERM_LENGTH);
  return Array.from({ length: Math.max(1, maxLength - MIN_PREFIX_LENGTH + 1) }, (_, trimmedCount) =>
    word.slice(0, maxLength - trimmedCount),
  );
}

/** Returns a term for each substring of three or more digits of a phone number. */
function getDigitSubstrings(number: string): string[] {
  const digits = number.replaceAll(/\D/g, "").slice(0, MAX_TERM_LENGTH);
  const suffixes = [...digits].map((_, start) => digits.slice(start)).slice(0, 1 - MIN_PREFIX_LENGTH);
  return suffixes.flatMap(getPrefixes).map((part) => `¤${part}`);
}

/** Returns the indexed terms of a call. Facets are terms too, so any filter combination is one FTS5 intersection. */
export function buildIndexTerms(facets: Facets, text: string, numbers: string[]): string {
  const filters = FACETS.map((name) => buildFacetTerm(name, facets[name]));
  const words = [...new Set(tokenizeText(text))].flatMap(getPrefixes);
  return [...new Set([...filters, ...numbers.flatMap(getDigitSubstrings), ...words])]
    .join(" ")
    .slice(0, MAX_TOTAL_LENGTH)
    .toWellFormed();
}

function buildSearchQuery(search: string): string {
  const words = tokenizeText(search).map((word) => word.slice(0, MAX_TERM_LENGTH).toWellFormed());
  const allWordsQuery = `"${words.join('" "')}"`;
  if (!/^[\d\s()+.-]+$/.test(search)) return allWordsQuery;
  // Strips the leading zeros of a national or international dialing prefix, which stored numbers do not have.
  return `(${allWordsQuery} OR "¤${search.replaceAll(/\D/g, "").replace(/^0+(?=\d{5})/, "")}")`;
}

/** A call search filter. `published` restricts another filter to calls that ran a published version. */
export type CallMatch = Partial<Facets> & { search?: string; published?: boolean };

/**
 * Returns an FTS5 query, or "" for no filter. Terms contain only letters and digits, so they cannot inject query
 * syntax.
 */
export function buildMatchQuery(filter: CallMatch): string {
  const filters = FACETS.flatMap((name) => (filter[name] ? `"${buildFacetTerm(name, filter[name])}"` : []));
  const search = filter.search?.trim();
  const included = [...filters, ...(search ? [buildSearchQuery(search)] : [])].join(" AND ");
  const excluded = filter.published
    ? ["draft", "behavior"].map((version) => `"${buildFacetTerm("version", version)}"`)
    : [];
  return [included, ...excluded].join(" NOT ");
}
