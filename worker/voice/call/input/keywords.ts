import type { DecisionRequest } from "../../director/types.ts";
import type { Flow } from "../../engine/flow.ts";
import { isSensitive } from "../../engine/sensitive-variables.ts";
import type { SpeechSettings } from "../../speech/settings.ts";

/** Returns STT hints for a whole call: `speech.keywords`, static options, and the keywords of globals. */
export function getCallKeywords(flow: Flow, { keywords = [] }: SpeechSettings): string[] {
  const options = [...flow.variables.values()].flatMap(({ name, options }) =>
    Array.isArray(options) && !isSensitive(flow, name) ? options.filter((option) => typeof option === "string") : [],
  );
  const triggers = flow.globals.flatMap(({ global }) => (global.type === "keywords" && global.keywords) || []);
  return selectKeywords([...keywords, ...options, ...triggers]);
}

/** Returns STT hints for one turn: the labels of the node's options, then `speech.keywords`. */
export function getTurnKeywords({ variables }: DecisionRequest, { keywords = [] }: SpeechSettings): string[] {
  const labels = variables.flatMap(({ options = [], sensitive }) =>
    sensitive ? [] : options.map(({ label }) => label),
  );
  return selectKeywords([...labels, ...keywords]);
}

/**
 * Deduplicates `terms` and drops those without three consecutive letters. Numbers, dates and times need no STT hint.
 */
function selectKeywords(terms: string[]): string[] {
  return [...new Set(terms.map((term) => term.trim()))].filter((term) => /\p{L}{3}/u.test(term));
}
