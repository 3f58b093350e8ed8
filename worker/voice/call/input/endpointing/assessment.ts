import type { EndpointingReason } from "../../../endpointing-reasons.ts";

/** Endpointing delay tiers, in order of increasing delay. */
const DELAY_TIERS = [
  "complete",
  "likely-complete",
  "timeout",
  "sentence",
  "extended",
  "likely-incomplete",
  "incomplete",
] as const;

export type DelayTier = (typeof DELAY_TIERS)[number];

/** The result of one endpointing rule, independent of the workflow's timeouts. */
export interface Assessment {
  tier: DelayTier;
  reason: EndpointingReason;
  /** Whether completing the turn requires more than `MAX_PENDING_WORD_COUNT` additional words. */
  needsManyWords?: boolean;
}

/** The maximum number of spoken words that a streaming STT may not have transcribed yet when a pause starts. */
const MAX_PENDING_WORD_COUNT = 2;

export const COMPLETE_VALUE: Assessment = { tier: "complete", reason: "complete-value" };
export const LIKELY_COMPLETE_VALUE: Assessment = { tier: "likely-complete", reason: "complete-value" };
/** Assessment for a valid value that may be the prefix of a longer one, such as "forty" in "forty two". */
export const EXTENSIBLE_VALUE: Assessment = { tier: "extended", reason: "value-may-continue" };
/** Assessment for a valid value that is dictated in groups and has no known length. */
export const OPEN_ENDED_VALUE: Assessment = { tier: "likely-incomplete", reason: "value-may-continue" };

/** Assessment for a partial value that may be intended as a complete answer, such as "next week" for a date. */
export const LIKELY_PARTIAL_VALUE: Assessment = { tier: "likely-incomplete", reason: "partial-value" };

export function createPartialValue(missingWordCount: number): Assessment {
  return { tier: "incomplete", reason: "partial-value", needsManyWords: missingWordCount > MAX_PENDING_WORD_COUNT };
}

/** Returns the assessment with the longest delay. Ties resolve to the first argument. */
export function selectLongest(first: Assessment, ...others: (Assessment | undefined)[]): Assessment {
  return others.reduce<Assessment>(
    (longest, other) =>
      other && DELAY_TIERS.indexOf(other.tier) > DELAY_TIERS.indexOf(longest.tier) ? other : longest,
    first,
  );
}
