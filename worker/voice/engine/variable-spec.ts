import type { Json } from "../../graph/json.ts";
import { renderText, renderValue } from "../../graph/template/render.ts";
import { toText, type Value } from "../../graph/value.ts";
import type { VariableSpec } from "../director/types.ts";
import { convertValue } from "../values/convert.ts";
import type { Variable } from "../variable.ts";
import { getLocale, getScope, ignoreSourceError } from "./scope.ts";
import { isSensitive } from "./sensitive-variables.ts";
import type { StepContext } from "./step-context.ts";

/** Builds the extraction spec of `variable`, with its options evaluated in the current scope. */
export function buildVariableSpec(context: StepContext, variable: Variable): VariableSpec {
  const { name, type, description, min, max, options } = variable;
  return {
    name,
    type,
    ...(description && { description }),
    ...(min !== undefined && { min }),
    ...(max !== undefined && { max }),
    ...(isSensitive(context.flow, name) && { sensitive: true }),
    ...(options?.length && { options: ignoreSourceError(() => resolveOptions(context, variable)) ?? [] }),
  };
}

function resolveOptions(context: StepContext, variable: Variable): VariableSpec["options"] {
  const { options } = variable;
  const values = typeof options === "string" ? renderValue(options.trim(), getScope(context)) : options;
  return Array.isArray(values)
    ? values.map((value) => ({ label: renderOptionLabel(context, variable, value), value }))
    : [];
}

export function renderOptionLabel(context: StepContext, { label }: Variable, option: Json): string {
  return label ? renderText(label, { ...getScope(context), option }).trim() : toText(option);
}

/** Converts `raw` to the variable's type. Returns undefined if it is invalid or the variable is undeclared. */
export function coerceVariableValue(context: StepContext, name: string, raw: Value): Value {
  const variable = context.flow.variables.get(name);
  if (!variable || raw === undefined || raw === null) return undefined;
  return convertValue(buildVariableSpec(context, variable), raw, getLocale(context));
}
