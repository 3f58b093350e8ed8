import type { Json, JsonObject } from "../../graph/json.ts";
import { readPath } from "../../graph/path.ts";
import { renderValue } from "../../graph/template/render.ts";
import { isEmpty, isSameValue, type Value } from "../../graph/value.ts";
import type { VoiceNode } from "../document.ts";
import { updateEquationGlobals } from "./globals.ts";
import { describeNode } from "./nodes/registry.ts";
import { getScope } from "./scope.ts";
import { redactSensitiveVariables } from "./sensitive-variables.ts";
import { getOwnProperty, type Visit } from "./state.ts";
import { emitNotice, emitTrace, type StepContext } from "./step-context.ts";
import { coerceVariableValue } from "./variable-spec.ts";

/** Sets a variable to an already converted value. `undefined` clears it. */
type VariableSetter = (name: string, value: Value) => void;

/** The only function that mutates variables. Each `setVariable` call is visible to templates rendered after it. */
function updateVariables(
  context: StepContext,
  nodeId: string,
  applyWrites: (setVariable: VariableSetter) => void,
): void {
  const { state } = context;
  const variables = { ...state.variables };
  const variableSources = { ...state.variableSources };
  const previousValues = { ...state.previousValues };
  const written = new Set<string>();
  const changes: JsonObject = {};
  const scope = { ...getScope(context) };
  context.scope = scope;
  try {
    applyWrites((name, value) => {
      const previousValue = getOwnProperty(variables, name);
      written.add(name);
      variableSources[name] = nodeId;
      if (isSameValue(previousValue, value)) return;
      if (previousValue !== undefined && !Object.hasOwn(previousValues, name)) previousValues[name] = previousValue;
      if (value === undefined) delete variables[name];
      else variables[name] = value;
      changes[name] = value ?? null;
      scope[name] = value ?? null;
    });
  } finally {
    // Discards the scope, so a template error leaves no partial writes.
    context.scope = undefined;
  }
  const clearStaleNames = (visit: Visit): Visit => ({
    ...visit,
    staleVariables: visit.staleVariables.filter((name) => !written.has(name)),
  });
  Object.assign(state, { variables, variableSources, previousValues, visit: clearStaleNames(state.visit) });
  if (state.returnPoint) state.returnPoint = { ...state.returnPoint, visit: clearStaleNames(state.returnPoint.visit) };
  if (Object.keys(changes).length === 0) return;
  emitTrace(context, { type: "variables", values: redactSensitiveVariables(context.flow, changes) });
  updateEquationGlobals(context);
}

/** Stores the extracted `values` for `names`. A missing or invalid value leaves the variable unchanged. */
export function storeExtractedValues(context: StepContext, names: string[], values: JsonObject): void {
  const extractedNames = names.filter((name) => Object.hasOwn(values, name));
  if (extractedNames.length === 0) return;
  updateVariables(context, context.state.node, (setVariable) => {
    for (const name of extractedNames) {
      const value = coerceVariableValue(context, name, values[name]);
      if (value !== undefined) setVariable(name, value);
    }
  });
}

/** Assigns the variables in order. An empty or invalid value clears the variable, since its previous value is stale. */
function assignVariables<Source>(
  context: StepContext,
  nodeId: string,
  entries: (readonly [name: string, source: Source])[],
  readValue: (source: Source) => Value,
): void {
  if (entries.length === 0) return;
  updateVariables(context, nodeId, (setVariable) => {
    for (const [name, source] of entries) {
      const variable = context.flow.variables.get(name);
      if (!variable) continue;
      const raw = readValue(source);
      const value = coerceVariableValue(context, name, raw);
      if (value === undefined && !isEmpty(raw)) {
        emitNotice(
          context,
          "invalid-value",
          `${name} was cleared: the value does not match its type (${variable.type}), options or bounds`,
        );
      }
      setVariable(name, value);
    }
  });
}

export function runAssignments(context: StepContext, node: VoiceNode): void {
  const entries = (describeNode(node).assignments ?? []).map(({ variable, value }) => [variable, value] as const);
  assignVariables(context, node.id, entries, (value) => renderValue(value, getScope(context)));
}

/**
 * Maps `response` to variables. An array or object mapped to a string variable is stored as JSON, for use in prompts.
 */
export function mapResponse(context: StepContext, nodeId: string, map: Record<string, string>, response: Json): void {
  const values = Object.entries(map).map(([name, path]) => {
    const value = readPath(response, path);
    const shouldSerialize =
      typeof value === "object" && !isEmpty(value) && context.flow.variables.get(name)?.type === "string";
    return [name, shouldSerialize ? JSON.stringify(value) : value] as const;
  });
  assignVariables(context, nodeId, values, (value) => value);
}
