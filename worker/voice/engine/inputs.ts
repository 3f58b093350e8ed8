import type { Json, JsonObject } from "../../graph/json.ts";
import type { VoiceDocument } from "../document.ts";
import type { Variable } from "../variable.ts";
import { compileFlow, type Flow } from "./flow.ts";
import { getScope } from "./scope.ts";
import { createInitialState, getOwnProperty } from "./state.ts";
import { createStepContext, type StepContext } from "./step-context.ts";
import { coerceVariableValue } from "./variable-spec.ts";

const JSON_TYPES: Partial<Record<Variable["type"], string>> = {
  integer: "number",
  number: "number",
  boolean: "boolean",
  json: "object",
};

type InputValidationResult = { variables: JsonObject } | { error: string };

/** Validates and converts a call's input variables. Null and blank values are treated as omitted. */
export function validateInputs(
  document: VoiceDocument,
  inputs: JsonObject,
  now: number,
  { publicOnly }: { publicOnly: boolean },
): InputValidationResult {
  if (Object.keys(inputs).length === 0) return { variables: {} };
  return validateFlowInputs(compileFlow(document), inputs, now, [publicOnly ? "public" : "input"]);
}

/**
 * Validates input variables against `flow`. Each must have one of the `permissions` flags; the default accepts both
 * `input` and `public`.
 */
export function validateFlowInputs(
  flow: Flow,
  inputs: JsonObject,
  now: number,
  permissions: ("input" | "public")[] = ["input", "public"],
): InputValidationResult {
  const [permission] = permissions;
  const forbiddenName = Object.keys(inputs).find(
    (name) => !permissions.some((flag) => flow.variables.get(name)?.[flag]),
  );
  if (forbiddenName !== undefined) {
    return {
      error: `Variable "${forbiddenName}" cannot be set at call start because it is not marked ${permission}.`,
    };
  }
  const nonBlankInputs = Object.fromEntries(Object.entries(inputs).filter(([, value]) => !isBlank(value)));
  const context = createStepContext(flow, createInitialState("", nonBlankInputs), {
    now,
    call: { id: "", channel: "text" },
  });
  applyDefaults(context);
  const variables: JsonObject = {};
  for (const variable of flow.variables.values()) {
    const raw = getOwnProperty(nonBlankInputs, variable.name);
    if (raw === undefined) continue;
    // The widget passes values as HTML attributes, which are always strings.
    const hasExpectedType =
      permission === "public" || variable.options?.length || typeof raw === (JSON_TYPES[variable.type] ?? "string");
    const value = hasExpectedType ? coerceVariableValue(context, variable.name, raw) : undefined;
    if (value === undefined) return { error: `"${variable.name}" must be ${describeConstraints(variable)}.` };
    variables[variable.name] = value;
  }
  return { variables };
}

function isBlank(value: Json): boolean {
  return value === null || (typeof value === "string" && value.trim() === "");
}

function describeConstraints({ type, options, min, max }: Variable): string {
  if (options?.length) return "one of its options";
  const bounds = [min !== undefined && `, at least ${min}`, max !== undefined && `, at most ${max}`];
  return `of the type ${type}${bounds.filter(Boolean).join("")}`;
}

/** Drops undeclared variables from the state, and sets each unset variable to its default. */
export function applyDefaults(context: StepContext): void {
  const inputs = context.state.variables;
  const scope = getScope(context);
  const variables: JsonObject = {};
  for (const { name, default: fallback } of context.flow.variables.values()) {
    const value = getOwnProperty(inputs, name) ?? coerceVariableValue(context, name, fallback);
    if (value === undefined) continue;
    variables[name] = value;
    scope[name] = value;
  }
  context.state.variables = variables;
  context.scope = undefined;
}
