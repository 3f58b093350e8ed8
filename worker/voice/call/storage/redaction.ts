import { isJsonObject, type Json, type JsonObject } from "../../../graph/json.ts";
import { MASK } from "../../engine/trace.ts";
import type { CallEventData } from "../../record.ts";
import { DIGIT_NAMES } from "../../values/language.ts";

/** Minimum pattern length. Shorter values, such as one digit, cause false-positive redaction. */
const MIN_PATTERN_LENGTH = 3;
/**
 * Minimum pattern length for substring matching. A shorter value, such as a PIN, can coincidentally match part of a
 * phone number.
 */
const MIN_SUBSTRING_LENGTH = 6;
/** Captures the last 7 digits of a phone number, because callers omit the country code and often the area code. */
const LOCAL_NUMBER = /^\+\d+(\d{7})$/;
const SYMBOL_WORDS = /\b(?:at|dot|dash|hyphen|underscore|plus)\b/g;
const DIGIT_WORDS = new RegExp(`\\b(?:oh|${DIGIT_NAMES.join("|")})\\b`, "g");

function normalizeText(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Converts spoken forms to written ones: "double oh seven" is 007. */
function toWrittenForm(text: string): string {
  return text
    .toLowerCase()
    .replace(SYMBOL_WORDS, "")
    .replace(DIGIT_WORDS, (word) => String(word === "oh" ? 0 : DIGIT_NAMES.indexOf(word)))
    .replace(/\b(double|triple)\W+(\w)\b/g, (_, multiplier, character: string) =>
      character.repeat(multiplier === "double" ? 2 : 3),
    );
}

export function containsSensitiveValue(value: Json, patterns: string[]): boolean {
  const text = JSON.stringify(value);
  const forms = [normalizeText(text), normalizeText(toWrittenForm(text))];
  return patterns.some((pattern) => forms.some((form) => form.includes(pattern)));
}

/** Returns the normalized forms in which a sensitive value can appear. */
export function buildRedactionPatterns(value: Json | undefined): string[] {
  if (Array.isArray(value) || isJsonObject(value)) return Object.values(value).flatMap(buildRedactionPatterns);
  if (typeof value !== "string" && typeof value !== "number") return [];
  const text = String(value);
  const forms = [text, encodeURIComponent(text.toWellFormed()), text.replace(LOCAL_NUMBER, "$1")];
  return forms.map(normalizeText).filter((form) => form.length >= MIN_PATTERN_LENGTH);
}

/**
 * Redacts variables that contain a sensitive value but are not declared sensitive, such as a mapped server receipt.
 * External systems consume variables, so a short value matches only as a whole word.
 */
export function redactVariables(variables: JsonObject, patterns: string[]): JsonObject {
  if (!patterns.length) return variables;
  const isSensitive = (value: Json): boolean => {
    const text = JSON.stringify(value).toLowerCase();
    const [normalizedText, words] = [normalizeText(text), text.split(/[^\p{L}\p{N}]+/u)];
    return patterns.some((pattern) =>
      (pattern.length < MIN_SUBSTRING_LENGTH ? words : normalizedText).includes(pattern),
    );
  };
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, isSensitive(value) ? MASK : value]),
  );
}

/**
 * Redacts each field of an event that contains a sensitive value. The engine flags the turns that collect or read back
 * such a value. This handles all other occurrences, as when a tool echoes the value or the caller repeats it.
 */
export function redactEvent(event: CallEventData, patterns: string[]): CallEventData {
  if (!patterns.length) return event;
  const isSensitive = (value: Json): boolean => containsSensitiveValue(value, patterns);
  const redactValue = (value: Json): Json => (isSensitive(value) ? MASK : value);
  const redactValues = (values: Record<string, Json>): Record<string, Json> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, redactValue(value)]));
  switch (event.type) {
    case "agent":
    case "caller":
      return isSensitive(event.text) ? { ...event, text: MASK, masked: true } : event;
    case "tool":
      return { ...event, args: redactValues(event.args), result: redactValue(event.result) };
    case "decided":
      return { ...event, decision: { ...event.decision, values: redactValues(event.decision.values) } };
    case "started":
      return { ...event, inputs: event.inputs && redactVariables(event.inputs, patterns) };
    case "variables":
      return { ...event, values: redactVariables(event.values, patterns) };
    case "routed": {
      const checks = event.checks.map((check) => ({
        ...check,
        values: check.values && redactVariables(check.values, patterns),
      }));
      return { ...event, checks };
    }
    case "transfer":
      return isSensitive(event.to) ? { ...event, to: MASK } : event;
    case "notice":
      return isSensitive(event.message) ? { ...event, message: MASK } : event;
    default:
      return event;
  }
}
