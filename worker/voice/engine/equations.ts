import { evaluateEquation } from "../../graph/equation/evaluate.ts";
import { getEquationPaths, parseEquation } from "../../graph/equation/parse.ts";
import type { JsonObject } from "../../graph/json.ts";
import { readPath } from "../../graph/path.ts";
import { isSameValue, isUnset } from "../../graph/value.ts";
import { convertValue } from "../values/convert.ts";
import { getLocale, getScope, getVariableType } from "./scope.ts";
import { redactSensitiveVariables } from "./sensitive-variables.ts";
import type { StepContext } from "./step-context.ts";

/** Builds the scope for the current node's edges. Variables that the node extracted on an earlier visit are null. */
export function buildEdgeScope(context: StepContext): JsonObject {
  const { staleVariables } = context.state.visit;
  if (staleVariables.length === 0) return getScope(context);
  return { ...getScope(context), ...Object.fromEntries(staleVariables.map((name) => [name, null])) };
}

export function isConditionTrue(context: StepContext, condition: string, scope: JsonObject): boolean {
  return evaluateEquation(parseEquation(condition), {
    scope,
    getType: (path) => getVariableType(context.flow, path),
    parseLiteral: (type, text) => convertValue({ name: "literal", type }, text, getLocale(context)),
    hasChanged: (path) => {
      const previousValue = readPath(context.state.previousValues, path);
      return !isUnset(previousValue) && !isSameValue(previousValue, readPath(scope, path));
    },
  });
}

/** Returns the operand values of `condition` by path, redacted for tracing. */
export function getOperandValues(context: StepContext, condition: string, scope: JsonObject): JsonObject {
  const paths = getEquationPaths(parseEquation(condition));
  return redactSensitiveVariables(
    context.flow,
    Object.fromEntries(paths.map((path) => [path, readPath(scope, path) ?? null])),
  );
}
