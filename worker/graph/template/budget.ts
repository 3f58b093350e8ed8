import { LIMITS } from "../limits.ts";
import { SourceError } from "../source-error.ts";
import type { Value } from "../value.ts";

const MAX_STEPS = 1_000_000;
const CHARACTERS_PER_STEP = 16;

/** Limits the evaluation steps of one render, which also bounds the size of every intermediate value. */
export class StepBudget {
  #remainingSteps = MAX_STEPS;

  chargeSteps(stepCount: number): void {
    this.#remainingSteps -= stepCount;
    if (this.#remainingSteps < 0)
      throw new SourceError(
        `Template exceeded its evaluation limit (at most ${MAX_STEPS} steps). Reduce the loop iterations`,
        0,
      );
  }

  /** Charges for one traversal of `value`. An item that is referenced twice is charged twice. */
  chargeForValue<ChargedValue extends Value>(value: ChargedValue): ChargedValue {
    this.chargeSteps(typeof value === "string" ? 1 + value.length / CHARACTERS_PER_STEP : 1);
    if (typeof value === "object" && value !== null) for (const item of Object.values(value)) this.chargeForValue(item);
    return value;
  }
}

/** Throws if `characterCount` exceeds the limit. Call it before building a string, to avoid the allocation. */
export function assertRenderedLength(characterCount: number): void {
  const limit = LIMITS.renderedCharacters;
  if (characterCount > limit)
    throw new SourceError(
      `Rendered template has ${characterCount} characters; it must be at most ${limit / 1024} KB`,
      0,
    );
}
