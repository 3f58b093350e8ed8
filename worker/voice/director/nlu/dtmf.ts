import type { Json } from "../../../graph/json.ts";
import { convertValue } from "../../values/convert.ts";
import type { Decision, DecisionRequest, Intent, RuleResult } from "../types.ts";
import { buildDateSearchOptions, isBirthDate } from "./entities/date.ts";
import { parseDateDigits } from "./entities/numeric-date.ts";
import { resolveDate } from "./entities/resolve-date.ts";
import { getCandidateTimes, inferMeridiem } from "./entities/time.ts";
import { createParseContext, isDefaultSlot, type ParseContext, type TargetSlot } from "./parse-context.ts";
import { asksForType, isFreeText } from "./slot-keywords.ts";

const BOOLEAN_DIGITS = new Map(Object.entries({ 1: true, 2: false, 0: false }));

/** Decides from a complete DTMF entry, which may end in `#`. */
export function decideByDtmf(request: DecisionRequest, entry: string, question: string): RuleResult {
  const dtmfDigits = entry.length > 1 ? entry.replace(/#$/, "") : entry;
  const matchesDigits = ({ digits }: Intent): boolean => digits === dtmfDigits || digits === entry;
  const decision: Decision = { values: {} };
  const isConfirmation = request.readBack !== undefined && (dtmfDigits === "1" || dtmfDigits === "2");
  if (isConfirmation)
    return { decision: { ...decision, confirmed: dtmfDigits === "1" }, complete: request.edges.length === 0 };

  const edge = request.edges.find(matchesDigits);
  const globalIds = request.globals.filter(matchesDigits).map(({ id }) => id);
  if (edge) decision.edgeId = edge.id;
  if (globalIds.length > 0) return { decision: { ...decision, globalIds }, complete: true };

  const parseContext = createParseContext("", question, request);
  const candidates = parseContext.targets.flatMap((target) => {
    // A digit that selects an edge ("press 9 to skip") is stored only in an option or boolean variable.
    const value =
      edge && !target.options && target.type !== "boolean"
        ? undefined
        : parseDtmfEntry(parseContext, target, dtmfDigits);
    return value === undefined
      ? []
      : [
          {
            ...target,
            value,
            relevance: target.relevance * 2 + Number(asksForType(parseContext.question, target.type)),
          },
        ];
  });
  const selected = candidates.find((candidate) => isDefaultSlot(candidate, candidates));
  if (selected) decision.values = { [selected.name]: selected.value };
  if (selected && request.readBack !== undefined) decision.confirmed = false;
  const areEdgesDecided =
    edge !== undefined || request.edges.every(({ digits, examples }) => digits !== undefined || examples.length > 0);
  return { decision, complete: areEdgesDecided && (selected !== undefined || candidates.length === 0) };
}

function parseDtmfEntry(parseContext: ParseContext, target: TargetSlot, dtmfDigits: string): Json | undefined {
  const convertRawValue = (raw: Json | undefined): Json | undefined => convertValue(target, raw, parseContext.locale);
  const parsedValue = parseDtmfValue(parseContext, target, dtmfDigits);
  if (!target.options || target.type === "boolean") return convertRawValue(parsedValue);
  const hasNumericLabels = target.options.some(({ label }) => /^\d+$/.test(label));
  const optionValue =
    /^\d+$/.test(dtmfDigits) && !hasNumericLabels ? target.options[Number(dtmfDigits) - 1]?.value : undefined;
  return convertRawValue(optionValue) ?? convertRawValue(parsedValue ?? dtmfDigits);
}

function parseDtmfValue(parseContext: ParseContext, target: TargetSlot, dtmfDigits: string): Json | undefined {
  if (!/^\d+(?:\*\d+)?$/.test(dtmfDigits)) return undefined;
  switch (target.type) {
    case "integer":
    case "number":
      return dtmfDigits.replace("*", ".");
    case "digits":
    case "phone":
      return dtmfDigits;
    case "boolean":
      return BOOLEAN_DIGITS.get(dtmfDigits);
    case "date": {
      const parts = parseDateDigits(dtmfDigits, parseContext.locale);
      return parts && !(isBirthDate(target) && parts.year === undefined)
        ? resolveDate(parts, buildDateSearchOptions(parseContext, target))
        : undefined;
    }
    case "time":
      return parseDtmfTime(parseContext, target, dtmfDigits.replace("*", ""));
    default:
      return isFreeText(target) && parseContext.targets.length === 1 ? dtmfDigits : undefined;
  }
}

/** Parses H, HMM and HHMM: "3", "330" and "1530". */
function parseDtmfTime({ locale }: ParseContext, target: TargetSlot, dtmfDigits: string): string | undefined {
  const [hour, minute] =
    dtmfDigits.length <= 2 ? [Number(dtmfDigits), 0] : [Number(dtmfDigits.slice(0, -2)), Number(dtmfDigits.slice(-2))];
  if (dtmfDigits.length > 4 || minute > 59) return undefined;
  const candidateTimes = getCandidateTimes({ hour, minute, isExact: dtmfDigits.startsWith("0") });
  const validTimes = candidateTimes.filter((time) => convertValue(target, time, locale) !== undefined);
  return validTimes.length > 1 ? inferMeridiem({ hour, minute }, validTimes) : validTimes[0];
}
