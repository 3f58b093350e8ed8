import type { JsonObject } from "../json.ts";
import { joinPath, type PathSegment, readSegment } from "../path.ts";
import { SourceError } from "../source-error.ts";
import { isEmpty, toNumber, toText, type Value } from "../value.ts";
import type { StepBudget } from "./budget.ts";
import { applyFilter, findFilter } from "./filters.ts";
import { isTruthy, OPERATORS, sliceValue, VALUE_TESTS } from "./operators.ts";
import type { Call, Expression, Member } from "./syntax.ts";

/** The state of one render. */
export interface RenderContext {
  scope: JsonObject;
  locals: Map<string, Value>;
  budget: StepBudget;
  /** True if an empty value was concatenated into a string, where it is no longer detectable. */
  hasEmptyOperand: boolean;
}

/** The state of one template compilation. */
export interface CompileContext {
  /** Names bound by `for` or `set`. They shadow variables in the scope. */
  localNames: Set<string>;
  /** Collects the paths that are read from the scope. */
  paths: string[];
  /** Collects the filters that are used. */
  filters: string[];
}

export type Evaluator = (context: RenderContext) => Value;

const CONSTANTS = new Map<string, Value>(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null, null: null }),
);

/**
 * Compiles an allowlist of node types. Evaluators operate only on JSON, so templates cannot access functions or
 * prototypes.
 */
export function compileExpression(node: Expression, compileContext: CompileContext): Evaluator {
  const evaluate = compileNode(node, compileContext);
  return (context) => {
    context.budget.chargeSteps(1);
    return evaluate(context);
  };
}

/** Returns the segments of a static path such as `slots[0].time`, or undefined for any other expression. */
export function getStaticPath(node: Expression): PathSegment[] | undefined {
  if (node.type === "Identifier") return CONSTANTS.has(node.value) ? undefined : [node.value];
  if (node.type !== "MemberExpression") return undefined;
  const step = getStaticSegment(node);
  const segments = step === undefined ? undefined : getStaticPath(node.object);
  return step === undefined || segments === undefined ? undefined : [...segments, step];
}

function getStaticSegment({ property, computed }: Member): PathSegment | undefined {
  if (property.type === "StringLiteral" || property.type === "IntegerLiteral") return property.value;
  return property.type === "Identifier" && !computed ? property.value : undefined;
}

function compileNode(node: Expression, compileContext: CompileContext): Evaluator {
  const segments = getStaticPath(node);
  if (segments) return compilePath(segments, compileContext);
  const compileChild = (child: Expression): Evaluator => compileExpression(child, compileContext);
  switch (node.type) {
    case "Identifier":
      return () => CONSTANTS.get(node.value);
    case "StringLiteral":
    case "IntegerLiteral":
    case "FloatLiteral":
      return () => node.value;
    case "ArrayLiteral":
    case "TupleLiteral": {
      const items = node.value.map(compileChild);
      return (context) => context.budget.chargeForValue(items.map((item) => item(context) ?? null));
    }
    case "ObjectLiteral": {
      const entries = [...node.value].map(([key, value]) => [compileChild(key), compileChild(value)] as const);
      return (context) =>
        context.budget.chargeForValue(
          Object.fromEntries(entries.map(([key, value]) => [toText(key(context)), value(context) ?? null])),
        );
    }
    case "MemberExpression":
      return compileMember(node, compileContext);
    case "UnaryExpression": {
      const argument = compileChild(node.argument);
      if (node.operator.value === "not") return (context) => !isTruthy(argument(context));
      return compileBinary(node.operator.value, () => 0, argument);
    }
    case "BinaryExpression":
      return compileBinary(node.operator.value, compileChild(node.left), compileChild(node.right));
    case "FilterExpression": {
      const { callee, args } = node.filter.type === "Identifier" ? { callee: node.filter, args: [] } : node.filter;
      if (callee.type !== "Identifier")
        throw new SourceError("Wrap the filter expression in parentheses to access a property of its result", 0);
      return compileFilter(callee.value, compileChild(node.operand), args, compileContext);
    }
    case "CallExpression":
      return compileCall(node, compileContext);
    case "TestExpression": {
      const test = VALUE_TESTS.get(node.test.value);
      if (!test) throw new SourceError(`Unknown test ${node.test.value}`, 0);
      const operand = compileChild(node.operand);
      return (context) => test(operand(context)) !== node.negate;
    }
    case "SelectExpression": {
      const [value, test] = [compileChild(node.lhs), compileChild(node.test)];
      return (context) => (isTruthy(test(context)) ? value(context) : undefined);
    }
    case "Ternary": {
      const [test, whenTrue, whenFalse] = [
        compileChild(node.condition),
        compileChild(node.trueExpr),
        compileChild(node.falseExpr),
      ];
      return (context) => (isTruthy(test(context)) ? whenTrue(context) : whenFalse(context));
    }
    default:
      throw new SourceError("A template may use only paths, filters, arithmetic, if, for and set", 0);
  }
}

function compilePath(segments: PathSegment[], compileContext: CompileContext): Evaluator {
  const [root, ...rest] = segments as [string, ...PathSegment[]];
  if (!compileContext.localNames.has(root)) compileContext.paths.push(joinPath(segments));
  return ({ locals, scope }) =>
    rest.reduce<Value>(readMember, locals.has(root) ? locals.get(root) : readSegment(scope, root));
}

function readMember(value: Value, step: PathSegment): Value {
  if (typeof value !== "string") return readSegment(value, step);
  if (typeof step === "number") return value.at(step);
  return step === "length" ? value.length : undefined;
}

function compileMember(node: Member, compileContext: CompileContext): Evaluator {
  const object = compileExpression(node.object, compileContext);
  const { property } = node;
  if (property.type === "SliceExpression") {
    const [start, stop, step] = [property.start, property.stop, property.step].map(
      (bound) => bound && compileExpression(bound, compileContext),
    );
    return (context) =>
      sliceValue(context.budget.chargeForValue(object(context)), start?.(context), stop?.(context), step?.(context));
  }
  const staticSegment = getStaticSegment(node);
  const key = staticSegment === undefined ? compileExpression(property, compileContext) : (): Value => staticSegment;
  return (context) => {
    const step = key(context);
    return typeof step === "string" || typeof step === "number" ? readMember(object(context), step) : undefined;
  };
}

function compileBinary(symbol: string, left: Evaluator, right: Evaluator): Evaluator {
  if (symbol === "and" || symbol === "or") {
    return (context) => {
      const value = left(context);
      return isTruthy(value) === (symbol === "or") ? value : right(context);
    };
  }
  const operator = OPERATORS.get(symbol);
  if (!operator) throw new SourceError(`Unsupported operator ${symbol}`, 0);
  const isConcatenation = symbol === "~" || symbol === "+";
  return (context) => {
    const [first, second] = [
      context.budget.chargeForValue(left(context)),
      context.budget.chargeForValue(right(context)),
    ];
    if (isConcatenation && (isEmpty(first) || isEmpty(second))) context.hasEmptyOperand = true;
    return context.budget.chargeForValue(operator(first, second));
  };
}

function compileFilter(
  name: string,
  operand: Evaluator,
  argumentNodes: Call["args"],
  compileContext: CompileContext,
): Evaluator {
  const filter = findFilter(name);
  compileContext.filters.push(name);
  const args: (Evaluator | undefined)[] = [];
  for (const [position, arg] of argumentNodes.entries()) {
    if (arg.type !== "KeywordArgumentExpression") {
      args[position] = compileExpression(arg, compileContext);
      continue;
    }
    const index = filter.parameters?.indexOf(arg.key.value) ?? -1;
    if (index < 0) throw new SourceError(`The filter ${name} has no argument named ${arg.key.value}`, 0);
    args[index] = compileExpression(arg.value, compileContext);
  }
  return (context) =>
    applyFilter(
      filter,
      operand(context),
      Array.from(args, (arg) => arg?.(context)),
      context.budget,
    );
}

/** Compiles a method call such as `name.upper()` as the filter `upper`. `range` is the only global function. */
function compileCall({ callee, args }: Call, compileContext: CompileContext): Evaluator {
  if (callee.type === "MemberExpression" && callee.property.type === "Identifier" && !callee.computed) {
    return compileFilter(callee.property.value, compileExpression(callee.object, compileContext), args, compileContext);
  }
  if (callee.type !== "Identifier" || callee.value !== "range") {
    throw new SourceError(
      "Unsupported function call: only range() is supported. Use a filter, such as {{ name | upper }}",
      0,
    );
  }
  const bounds = args.map((arg) => compileExpression(arg as Expression, compileContext));
  return (context) => {
    const numbers = bounds.map((bound) => toNumber(bound(context)) ?? 0);
    const [start = 0, stop = 0, step = 1] = numbers.length === 1 ? [0, ...numbers] : numbers;
    const length = step === 0 ? 0 : Math.max(0, Math.ceil((stop - start) / step) || 0);
    context.budget.chargeSteps(length);
    return Array.from({ length }, (_, index) => start + index * step);
  };
}
