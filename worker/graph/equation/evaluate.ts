import type { Json, JsonObject } from "../json.ts";
import { readPath } from "../path.ts";
import { isEmpty, isUnset, type Value } from "../value.ts";
import { areEqual, compareOperands, foldCase } from "./compare.ts";
import type { Comparison, Equation, Operand, Test } from "./syntax.ts";

export interface EquationContext {
  scope: JsonObject;
  /** Returns the declared type of `path`, such as `time`. */
  getType?(path: string): string | undefined;
  /** Whether the current turn replaced the value at `path`. */
  hasChanged?(path: string): boolean;
  /** Parses a string literal as `type` in the workflow's locale, such as "9 March 2027" as a date. */
  parseLiteral?(type: "date" | "time" | "phone", text: string): Value;
}

export function evaluateEquation(equation: Equation, context: EquationContext): boolean {
  switch (equation.type) {
    case "and":
      return equation.terms.every((term) => evaluateEquation(term, context));
    case "or":
      return equation.terms.some((term) => evaluateEquation(term, context));
    case "not":
      return !evaluateEquation(equation.term, context);
    case "test":
      return evaluateTest(equation.operand, equation.operator, context);
    case "compare": {
      const type = getDeclaredType(equation.left, context) ?? getDeclaredType(equation.right, context);
      // Substring operators match a literal verbatim, so only the other operators parse it as `type`.
      const literalType = /contains|_with/.test(equation.operator) ? undefined : type;
      const left = resolveOperand(equation.left, context, literalType);
      const right = resolveOperand(equation.right, context, literalType);
      return !isUnset(left) && !isUnset(right) && evaluateComparison(left, equation.operator, right, type);
    }
  }
}

function getDeclaredType(operand: Operand, context: EquationContext): string | undefined {
  const type = operand.type === "path" ? context.getType?.(operand.path) : undefined;
  return type === "json" ? undefined : type;
}

function resolveOperand(operand: Operand, context: EquationContext, type?: string): Value {
  if (operand.type === "path") return readPath(context.scope, operand.path);
  if (operand.type === "list") return operand.items.map((item) => resolveOperand(item, context, type) ?? null);
  const { value } = operand;
  if (typeof value !== "string" || (type !== "date" && type !== "time" && type !== "phone")) return value;
  const isCanonical = type !== "phone" && compareOperands(value, value, type) === 0;
  return isCanonical ? value : (context.parseLiteral?.(type, value) ?? value);
}

function evaluateTest(operand: Operand, test: Test, context: EquationContext): boolean {
  const value = resolveOperand(operand, context);
  switch (test) {
    case "exists":
    case "is_not_empty":
      return !isEmpty(value);
    case "not_exists":
    case "is_empty":
      return isEmpty(value);
    case "is_true":
      return !isUnset(value) && foldCase(value) === "true";
    case "is_false":
      return !isUnset(value) && foldCase(value) === "false";
    case "changed":
      return !isUnset(value) && operand.type === "path" && context.hasChanged?.(operand.path) === true;
  }
}

function evaluateComparison(left: Json, comparison: Comparison, right: Json, type: string | undefined): boolean {
  switch (comparison) {
    case "==":
      return areEqual(left, right, type);
    case "!=":
      return !areEqual(left, right, type);
    case ">":
      return compareOperands(left, right, type) > 0;
    case ">=":
      return compareOperands(left, right, type) >= 0;
    case "<":
      return compareOperands(left, right, type) < 0;
    case "<=":
      return compareOperands(left, right, type) <= 0;
    case "contains":
      return containsValue(left, right, type);
    case "not_contains":
      return !containsValue(left, right, type);
    case "in":
      return containsValue(right, left, type);
    case "not_in":
      return !containsValue(right, left, type);
    case "starts_with":
      return foldCase(left).startsWith(foldCase(right));
    case "ends_with":
      return foldCase(left).endsWith(foldCase(right));
  }
}

function containsValue(container: Json, member: Json, type: string | undefined): boolean {
  return Array.isArray(container)
    ? container.some((item) => areEqual(item, member, type))
    : foldCase(container).includes(foldCase(member));
}
