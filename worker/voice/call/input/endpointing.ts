import type { Completeness, EndpointingReason } from "../../endpointing-reasons.ts";
import { assessTurn } from "./endpointing/assess-turn.ts";
import type { DelayTier } from "./endpointing/assessment.ts";
import { buildContext, type EndpointingInput } from "./endpointing/context.ts";

export type { EndpointingInput };

export interface EndpointingOptions {
  /** `speech.patienceMs`, if the workflow sets it. Lower bound of `delayMs`. */
  endOfTurnTimeoutMs?: number;
  /** `speech.maxEndpointingDelayMs`. `delayMs` exceeds it only to reach `endOfTurnTimeoutMs`. */
  maxDelayMs?: number;
}

export interface EndpointingDecision {
  completeness: Completeness;
  reason: EndpointingReason;
  /** Duration of silence after the last word that ends the turn, in ms. */
  delayMs: number;
}

export const DEFAULT_END_OF_TURN_TIMEOUT_MS = 500;
export const DEFAULT_MAX_ENDPOINTING_DELAY_MS = 3000;

const COMPLETE_DELAY_MS = 200;
const LIKELY_COMPLETE_DELAY_MS = 350;
/** Added to the end-of-turn timeout for the `sentence` delay tier. */
const SENTENCE_EXTENSION_MS = 100;
const CONTINUATION_EXTENSION_MS = 350;

const COMPLETENESS_BY_TIER: Record<DelayTier, Completeness> = {
  complete: "complete",
  "likely-complete": "complete",
  timeout: "undetermined",
  sentence: "undetermined",
  extended: "undetermined",
  "likely-incomplete": "incomplete",
  incomplete: "incomplete",
};

/** Computes the endpointing delay from the node's expected input and the current transcript. */
export function getEndpointingDelay(input: EndpointingInput, options: EndpointingOptions): EndpointingDecision {
  const { tier, reason } = assessTurn(buildContext(input));
  const { endOfTurnTimeoutMs, maxDelayMs = DEFAULT_MAX_ENDPOINTING_DELAY_MS } = options;
  const tierDelayMs = computeTierDelay(tier, endOfTurnTimeoutMs ?? DEFAULT_END_OF_TURN_TIMEOUT_MS, maxDelayMs);
  const delayMs = Math.max(endOfTurnTimeoutMs ?? 0, Math.min(tierDelayMs, maxDelayMs));
  return { completeness: COMPLETENESS_BY_TIER[tier], reason, delayMs };
}

/**
 * Whether `input.text` is a complete turn, or could be with one or two words still pending from the STT. A precondition
 * for preemptive generation, which is billed.
 */
export function mayBeComplete(input: EndpointingInput): boolean {
  return !assessTurn(buildContext(input)).needsManyWords;
}

function computeTierDelay(tier: DelayTier, timeoutMs: number, maxDelayMs: number): number {
  switch (tier) {
    case "complete":
      return Math.min(COMPLETE_DELAY_MS, timeoutMs);
    case "likely-complete":
      return Math.min(LIKELY_COMPLETE_DELAY_MS, timeoutMs);
    case "timeout":
      return timeoutMs;
    case "sentence":
      return timeoutMs + SENTENCE_EXTENSION_MS;
    case "extended":
      return timeoutMs + CONTINUATION_EXTENSION_MS;
    case "likely-incomplete":
      return Math.max(Math.round(maxDelayMs / 2), timeoutMs + CONTINUATION_EXTENSION_MS);
    case "incomplete":
      return maxDelayMs;
  }
}
