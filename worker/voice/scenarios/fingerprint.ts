import type { DecisionRequest } from "../director/types.ts";
import type { CallerInput, HistoryEntry } from "../history.ts";

/** Labels for the segments of a decision request hash, used in mismatch messages. */
const PART_LABELS = [
  "the caller's words",
  "the node's variables",
  "the node's edges",
  "the globals",
  "the tools' responses",
];

/** FNV-1a hash for change detection. Not cryptographic. */
export function computeFingerprint(value: unknown): string {
  const text = JSON.stringify(value);
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** Hashes a decision request and its input: the turn, or the whole history when `input` is undefined. */
export function hashDecisionRequest(
  { variables, readBack, locale, edges, globals }: DecisionRequest,
  input: CallerInput | undefined,
  history: HistoryEntry[],
): string {
  const today = variables.some(({ type }) => type === "date") && locale.today;
  const userInput = input ?? history.flatMap((entry) => (entry.role === "caller" ? entry.text : []));
  const responses = input ? [] : history.flatMap((entry) => (entry.role === "tool" ? entry.result : []));
  return [userInput, [variables, readBack, today], edges, globals, responses].map(computeFingerprint).join("-");
}

export function describeChangedParts(recorded: string, current: string): string {
  const [before, after] = [recorded.split("-"), current.split("-")];
  return PART_LABELS.filter((_, index) => before[index] !== after[index]).join(" and ");
}
