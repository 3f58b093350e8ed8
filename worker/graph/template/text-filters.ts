import { isJsonObject, type Json } from "../json.ts";
import { toNumber, toText, type Value } from "../value.ts";
import { assertRenderedLength } from "./budget.ts";
import type { Filter } from "./filter.ts";
import { isTruthy } from "./operators.ts";

export function encodeForUrl(value: Value): string {
  return encodeURIComponent(toText(value).toWellFormed());
}

export function escapeMarkup(text: string): string {
  return text.replace(
    /[&<>"']/g,
    (character) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[character] ?? `&#${character.charCodeAt(0)};`,
  );
}

function createTextFilter(transform: (text: string, args: Value[]) => Value, ...parameters: string[]): Filter {
  return { parameters, apply: (value, args) => transform(toText(value), args) };
}

function capitalizeText(text: string): string {
  return text.toLowerCase().replace(/^./su, (letter) => letter.toUpperCase());
}

function replaceText(text: string, [old, replacement, count]: Value[]): string {
  const [searchText, replacementText] = [toText(old), toText(replacement)];
  const segments = text.split(searchText);
  const replacementCount = Math.min(segments.length - 1, toNumber(count) ?? Number.POSITIVE_INFINITY);
  assertRenderedLength(text.length + replacementCount * (replacementText.length - searchText.length));
  return [segments.slice(0, replacementCount + 1).join(replacementText), ...segments.slice(replacementCount + 1)].join(
    searchText,
  );
}

function truncateText(text: string, [length, killwords, end = "...", leeway]: Value[]): string {
  const characters = [...text];
  const limit = toNumber(length) ?? 255;
  if (characters.length <= limit + (toNumber(leeway) ?? 5)) return text;
  const prefix = characters.slice(0, Math.max(0, limit - toText(end).length)).join("");
  const lastSpace = prefix.lastIndexOf(" ");
  return (isTruthy(killwords) || lastSpace < 0 ? prefix : prefix.slice(0, lastSpace)) + toText(end);
}

function trimText(text: string, [characters]: Value[]): string {
  if (characters === undefined) return text.trim();
  const trimCharacters = new Set(toText(characters));
  const codePoints = [...text];
  const isRetained = (character: string): boolean => !trimCharacters.has(character);
  return codePoints.slice(codePoints.findIndex(isRetained), codePoints.findLastIndex(isRetained) + 1).join("");
}

function indentText(text: string, [width, first]: Value[]): string {
  const spaceCount = Math.max(0, toNumber(width) ?? 4);
  assertRenderedLength(text.length + spaceCount * text.split("\n").length);
  const indentation = " ".repeat(spaceCount);
  return (isTruthy(first) ? indentation : "") + text.replace(/\n(?=.)/g, `\n${indentation}`);
}

function encodeQueryValue(value: Json): string {
  if (!isJsonObject(value)) return encodeForUrl(value);
  return Object.entries(value)
    .map((entry) => entry.map(encodeForUrl).join("="))
    .join("&");
}

/** Implements the `format` filter: `%s`, `%d` and `%f` with width and precision, as in `"%.2f" | format(total)`. */
function formatText(text: string, args: Value[]): Value {
  let argumentIndex = 0;
  let length = text.length;
  return text.replace(/%%|%(0?)(\d{0,2})(?:\.(\d\d?))?([sdf])/g, (match, zero, width, precision, kind) => {
    if (match === "%%") return "%";
    const value = args[argumentIndex++];
    const number = toNumber(value);
    let formatted = toText(value);
    if (number !== undefined && kind === "d") formatted = String(Math.trunc(number));
    if (number !== undefined && kind === "f") formatted = number.toFixed(Number(precision ?? 6));
    formatted = formatted.padStart(Number(width), zero || " ");
    length += formatted.length;
    assertRenderedLength(length);
    return formatted;
  });
}

export const TEXT_FILTERS: Record<string, Filter> = {
  upper: createTextFilter((text) => text.toUpperCase()),
  lower: createTextFilter((text) => text.toLowerCase()),
  capitalize: createTextFilter(capitalizeText),
  title: createTextFilter((text) => text.replace(/[^\s([{<-]+/g, capitalizeText)),
  trim: createTextFilter(trimText, "chars"),
  replace: createTextFilter(replaceText, "old", "new", "count"),
  truncate: createTextFilter(truncateText, "length", "killwords", "end", "leeway"),
  indent: createTextFilter(indentText, "width", "first"),
  format: createTextFilter(formatText),
  wordcount: createTextFilter((text) => text.match(/\S+/g)?.length ?? 0),
  split: createTextFilter(
    (text, [separator]) => (separator === undefined ? (text.match(/\S+/g) ?? []) : text.split(toText(separator))),
    "sep",
  ),
  startswith: createTextFilter((text, [start]) => text.startsWith(toText(start)), "prefix"),
  endswith: createTextFilter((text, [end]) => text.endsWith(toText(end)), "suffix"),
  string: createTextFilter((text) => text),
  escape: createTextFilter(escapeMarkup),
  urlencode: { apply: encodeQueryValue },
  tojson: { parameters: ["indent"], apply: (value, [width]) => JSON.stringify(value, null, toNumber(width)) },
};
