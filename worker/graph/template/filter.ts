import type { Json } from "../json.ts";
import type { Value } from "../value.ts";
import type { StepBudget } from "./budget.ts";

export interface Filter {
  /** Parameter names in positional order, used to resolve keyword arguments. */
  parameters?: string[];
  /** Returns the result for an unset input. If omitted, the result is undefined. */
  whenUnset?(args: Value[]): Value;
  /** The filter does not traverse its input, so it costs one step regardless of the input's size. */
  isInstant?: boolean;
  apply(value: Json, args: Value[], budget: StepBudget): Value;
}
