/** Classifications of a transcript's completeness as an answer. */
export const COMPLETENESS_LEVELS = ["complete", "undetermined", "incomplete"] as const;

/** Identifiers of the rules that select a turn's endpointing delay, as stored in the call record. */
export const ENDPOINTING_REASONS = [
  "empty",
  "complete-value",
  "yes-no",
  "matched-example",
  "value-may-continue",
  "partial-value",
  "missing-variable",
  "correction-expected",
  "hesitation",
  "unfinished-phrase",
  "lead-in",
  "introduction",
  "hold-request",
  "no-value",
  "free-speech",
  "stt-confidence",
] as const;

export type Completeness = (typeof COMPLETENESS_LEVELS)[number];
export type EndpointingReason = (typeof ENDPOINTING_REASONS)[number];
