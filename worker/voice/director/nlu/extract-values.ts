import { convertValue } from "../../values/convert.ts";
import type { VariableType } from "../../variable.ts";
import { findAddresses } from "./entities/address.ts";
import { findDateValues } from "./entities/date.ts";
import { findDigits } from "./entities/digits.ts";
import { findNames } from "./entities/name.ts";
import { findNumbers } from "./entities/number.ts";
import { findOptions } from "./entities/option.ts";
import { findTimeValues } from "./entities/time.ts";
import { readYesNo } from "./entities/yes-no.ts";
import { isDefaultSlot, type ParseContext, type TargetSlot } from "./parse-context.ts";
import { type ExtractedValue, type Mention, resolveMentions } from "./resolve-mentions.ts";
import { asksForType } from "./slot-keywords.ts";

import type { Span } from "./tokenized-turn.ts";

type Finder = (parseContext: ParseContext, target: TargetSlot) => Mention[];

/** Extractors in the order in which they claim tokens, from the least to the most ambiguous type. */
const FINDERS: [VariableType[], Finder][] = [
  [
    ["email"],
    (parseContext, target) =>
      isDefaultSlot(target, filterTargetsByType(parseContext, "email")) ? parseContext.emails : [],
  ],
  [["date"], findDateValues],
  [
    ["phone"],
    (parseContext, target) =>
      isDefaultSlot(target, filterTargetsByType(parseContext, "phone")) ? findDigits(parseContext, target) : [],
  ],
  [
    ["address"],
    (parseContext, target) =>
      isDefaultSlot(target, filterTargetsByType(parseContext, "address")) ? findAddresses(parseContext) : [],
  ],
  [["time"], findTimeValues],
  [["digits"], findDigits],
  [["integer", "number"], findNumbers],
  [["name"], findNames],
];

/** Extracts a value for each target slot, except for free-text `string` variables. */
export function extractValues(parseContext: ParseContext): Map<TargetSlot, ExtractedValue> {
  const { turn, negationScopes, targets, locale } = parseContext;
  const extractedValues = new Map<TargetSlot, ExtractedValue>();
  const extractGroup = (
    group: TargetSlot[],
    extractValue: (target: TargetSlot) => ExtractedValue | undefined,
  ): void => {
    for (const target of group) {
      const extractedValue = extractValue(target);
      const value = convertValue(target, extractedValue?.value, locale);
      if (extractedValue && value !== undefined) extractedValues.set(target, { ...extractedValue, value });
    }
    turn.claimSpans(group.flatMap((target) => extractedValues.get(target)?.spans ?? []));
  };

  const isList = ({ options, type }: TargetSlot): boolean => options !== undefined && type !== "boolean";
  extractGroup(targets.filter(isList), (target) =>
    resolveMentions(turn, negationScopes, findOptions(parseContext, target)),
  );
  const remainingContext = excludeOptionPositions(parseContext, [...extractedValues.values()]);
  for (const [types, findMentions] of FINDERS) {
    const group = targets.filter((target) => types.includes(target.type) && !isList(target));
    extractGroup(group, (target) => resolveMentions(turn, negationScopes, findMentions(remainingContext, target)));
  }
  extractGroup(filterTargetsByType(parseContext, "boolean"), (target) =>
    acceptsYesNo(parseContext, target) ? readYesNo(parseContext) : undefined,
  );
  return extractedValues;
}

/** Removes dates and times whose tokens selected an option: "the second" is then not the 2nd of the month. */
function excludeOptionPositions(parseContext: ParseContext, selections: ExtractedValue[]): ParseContext {
  const selectedTokens = new Uint8Array(parseContext.turn.length);
  for (const { start, end } of selections.flatMap(({ isLabeled, spans }) => (isLabeled ? [] : spans)))
    selectedTokens.fill(1, start, end);
  const isUnselected = ({ end }: Span): boolean => selectedTokens[end - 1] === 0;
  return {
    ...parseContext,
    dates: parseContext.dates.filter(isUnselected),
    times: parseContext.times.filter(isUnselected),
  };
}

function filterTargetsByType({ targets }: ParseContext, type: VariableType): TargetSlot[] {
  return targets.filter((target) => target.type === type);
}

/** Whether a yes or no applies to `target`. False for "Yes, four people" if the question requested a count. */
function acceptsYesNo(parseContext: ParseContext, target: TargetSlot): boolean {
  const { targets, question } = parseContext;
  const isOpenQuestion = question.words.some((word) => /^(?:what|whats|when|how|which|who|where)$/.test(word));
  const asksForOther = isOpenQuestion && targets.some(({ type }) => asksForType(question, type));
  return isDefaultSlot(target, filterTargetsByType(parseContext, "boolean")) && (target.relevance > 0 || !asksForOther);
}
