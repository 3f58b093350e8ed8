import type { Json } from "../../graph/json.ts";
import { toText } from "../../graph/value.ts";
import type { Locale } from "../director/types.ts";
import type { VariableType } from "../variable.ts";
import { isMonthFirst } from "./calendar.ts";
import { getDateFormatter } from "./clock.ts";
import { getLanguageCode, isEnglish } from "./language.ts";
import { parsePhone } from "./phone.ts";

const SYMBOL_NAMES = new Map(
  Object.entries({ "@": "at", ".": "dot", _: "underscore", "-": "dash", "+": "plus", "'": "apostrophe" }),
);

/** Returns the TTS text for a stored value. A value not in the format of `type` is returned as plain text. */
export function verbalizeValue(type: VariableType, value: Json, locale: Locale): string {
  const text = toText(value);
  switch (type) {
    case "date":
      return /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) ? verbalizeDate(text, locale) : text;
    case "time":
      return /^(?:[01]\d|2[0-3]):[0-5]\d$/.test(text) ? verbalizeTime(text, locale) : text;
    case "digits":
      return /^\d+$/.test(text) ? verbalizeDigits(text) : text;
    case "phone":
      return verbalizePhone(text, locale);
    case "email":
      return isEnglish(locale.language)
        ? text.replace(/[@._+-]/g, (character) => ` ${SYMBOL_NAMES.get(character)} `)
        : text;
    case "boolean":
      return typeof value === "boolean" && isEnglish(locale.language) ? (value ? "yes" : "no") : text;
    default:
      return text;
  }
}

/** Spells `value` for the read-back after a rejection. Other types fall back to `verbalizeValue`. */
export function spellValue(type: VariableType, value: Json, locale?: Locale): string {
  const text = toText(value);
  const symbols = isEnglish(locale?.language) ? SYMBOL_NAMES : undefined;
  const spellWord = (word: string): string =>
    [...word].map((character) => symbols?.get(character) ?? character.toUpperCase()).join(", ");
  switch (type) {
    case "string":
    case "name":
    case "address":
    case "email":
      return (text.match(/[^\s,]+/g) ?? []).map(spellWord).join(". ");
    case "phone":
      return spellWord((locale ? formatPhone(text, locale) : text).replace(/[^\d+]/g, ""));
    case "digits":
    case "integer":
      return [...text].join(", ");
    default:
      return locale ? verbalizeValue(type, value, locale) : text;
  }
}

/**
 * Returns the TTS text for `date`. Includes the weekday only for the current or a later year, since it is irrelevant
 * for a date of birth.
 */
function verbalizeDate(date: string, locale: Locale): string {
  const yearsAhead = Number(date.slice(0, 4)) - Number(locale.today.slice(0, 4));
  const format = getDateFormatter(getLanguageCode(locale.language) ?? "en", {
    timeZone: "UTC",
    weekday: yearsAhead >= 0 ? "long" : undefined,
    year: yearsAhead === 0 ? undefined : "numeric",
    month: "long",
    day: "numeric",
  });
  if (!isEnglish(locale.language)) return format.format(Date.parse(date));
  const parts = Object.fromEntries(format.formatToParts(Date.parse(date)).map(({ type, value }) => [type, value]));
  const day = formatOrdinal(Number(parts.day));
  const monthAndDay = isMonthFirst(locale.region) ? `${parts.month} ${day}` : `the ${day} of ${parts.month}`;
  return [parts.weekday, monthAndDay, parts.year].filter(Boolean).join(", ");
}

function formatOrdinal(day: number): string {
  return `${day}${(day < 11 || day > 13 ? ["th", "st", "nd", "rd"][day % 10] : undefined) ?? "th"}`;
}

function verbalizeTime(time: string, locale: Locale): string {
  if (!isEnglish(locale.language)) {
    const format = getDateFormatter(getLanguageCode(locale.language) ?? "en", { timeZone: "UTC", timeStyle: "short" });
    return format.format(Date.parse(`2000-01-01T${time}Z`));
  }
  if (time === "12:00") return "noon";
  if (time === "00:00") return "midnight";
  const hour = Number(time.slice(0, 2));
  return `${hour % 12 || 12}${time.endsWith(":00") ? "" : time.slice(2)} ${hour < 12 ? "AM" : "PM"}`;
}

/**
 * Returns the TTS text for `digits`. Spaces prevent TTS from reading them as a number ("twelve hundred"), and commas
 * add a pause between groups.
 */
function verbalizeDigits(digits: string): string {
  const groups = digits.length <= 5 ? [digits] : digits.match(digits.length % 4 === 0 ? /\d{4}/g : /\d{4}$|\d{1,3}/g);
  return (groups ?? []).map((group) => [...group].join(" ")).join(", ");
}

function verbalizePhone(number: string, locale: Locale): string {
  if (!/^\+?\d+$/.test(number)) return number;
  const formatted = formatPhone(number, locale);
  const plus = isEnglish(locale.language) ? "plus " : "+ ";
  return (formatted.startsWith("+") ? plus : "") + (formatted.match(/\d+/g) ?? []).map(verbalizeDigits).join(", ");
}

/** Uses the national format for a number in `region`, and the international format otherwise. */
function formatPhone(number: string, { region }: Locale): string {
  const phone = parsePhone(number, region);
  if (!phone) return number;
  const national = phone.formatNational();
  return parsePhone(national, region)?.number === phone.number ? national : phone.formatInternational();
}
