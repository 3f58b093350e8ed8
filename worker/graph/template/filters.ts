import type { Json } from "../json.ts";
import { SourceError } from "../source-error.ts";
import { isUnset, toNumber, toText, type Value } from "../value.ts";
import type { StepBudget } from "./budget.ts";
import type { Filter } from "./filter.ts";
import { getAttribute, LIST_FILTERS } from "./list-filters.ts";
import { getIterationItems, isTruthy, normalizeNumber } from "./operators.ts";
import { TEXT_FILTERS } from "./text-filters.ts";

function createNumberFilter(transform: (number: number, args: Value[]) => number, ...parameters: string[]): Filter {
  return {
    parameters,
    apply(value, args) {
      const number = toNumber(value);
      return number === undefined ? undefined : normalizeNumber(transform(number, args));
    },
  };
}

function createConversionFilter(convert: (number: number) => number): Filter {
  return {
    parameters: ["default"],
    whenUnset: ([fallback]) => fallback,
    apply(value, [fallback = 0]) {
      const number = typeof value === "boolean" ? Number(value) : toNumber(value);
      return number === undefined ? fallback : normalizeNumber(convert(number));
    },
  };
}

/**
 * Rounds `number` to `precision` decimal places, half away from zero (commercial rounding), unless `method` is "ceil"
 * or "floor".
 */
function roundNumber(number: number, [precision, method]: Value[]): number {
  const scale = 10 ** (toNumber(precision) ?? 0);
  const scaled = normalizeNumber(number * scale) ?? Number.NaN;
  if (method === "ceil" || method === "floor") return Math[method](scaled) / scale;
  return (Math.sign(scaled) * Math.round(Math.abs(scaled))) / scale;
}

function mapItems(value: Json, [name, first, second, attribute, fallback]: Value[], budget: StepBudget): Json[] {
  if (name === undefined)
    return getIterationItems(value).map((item) => getAttribute(item, attribute) ?? fallback ?? null);
  const filter = findFilter(toText(name));
  return getIterationItems(value).map((item) => applyFilter(filter, item, [first, second], budget) ?? null);
}

const FILTERS = new Map<string, Filter>(
  Object.entries({
    ...TEXT_FILTERS,
    ...LIST_FILTERS,
    default: {
      parameters: ["default_value", "boolean"],
      whenUnset: ([fallback = ""]) => fallback,
      isInstant: true,
      apply: (value, [fallback = "", ifFalsy]) => (isTruthy(ifFalsy) && !isTruthy(value) ? fallback : value),
    },
    safe: { isInstant: true, apply: (value) => value },
    abs: createNumberFilter(Math.abs),
    round: createNumberFilter(roundNumber, "precision", "method"),
    int: createConversionFilter(Math.trunc),
    float: createConversionFilter(Number),
    map: { parameters: ["filter", "first", "second", "attribute", "default"], apply: mapItems },
  } satisfies Record<string, Filter>),
);

const ALIASES = new Map(Object.entries({ d: "default", e: "escape", count: "length", strip: "trim" }));

export function findFilter(name: string): Filter {
  const filter = FILTERS.get(ALIASES.get(name) ?? name);
  if (!filter) throw new SourceError(`Unknown filter ${name.slice(0, 40)}`, 0);
  return filter;
}

export function applyFilter(filter: Filter, value: Value, args: Value[], budget: StepBudget): Value {
  if (isUnset(value)) return filter.whenUnset?.(args);
  if (filter.isInstant) return filter.apply(value, args, budget);
  for (const arg of args) budget.chargeForValue(arg);
  return budget.chargeForValue(filter.apply(budget.chargeForValue(value), args, budget));
}
