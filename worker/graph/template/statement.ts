import { joinPath, readSegment } from "../path.ts";
import { SourceError } from "../source-error.ts";
import type { Value } from "../value.ts";
import {
  type CompileContext,
  compileExpression,
  type Evaluator,
  getStaticPath,
  type RenderContext,
} from "./expression.ts";
import { getIterationItems, isTruthy } from "./operators.ts";
import type { Expression, For, Statement } from "./syntax.ts";

/** One `{{ expression }}` of a template. */
export interface Output {
  evaluate: Evaluator;
  /** The scope path, if the expression is only a static path. */
  path: string | undefined;
  /** All scope paths that the expression references. */
  paths: string[];
  hasDefault: boolean;
  /** Whether the last filter is `urlencode`. */
  isUrlEncoded: boolean;
}

/** Receives literal text and outputs in source order. */
type Emit = (chunk: string | Output) => void;

export type Executor = (context: RenderContext, emit: Emit) => void;

export function compileBlock(nodes: Statement[], compileContext: CompileContext): Executor {
  const statements = nodes.map((node) => compileStatement(node, compileContext));
  return (context, emit) => {
    context.budget.chargeSteps(1 + statements.length);
    for (const statement of statements) statement(context, emit);
  };
}

export function compileOutput(node: Expression, compileContext: CompileContext): Output {
  const outputContext: CompileContext = { localNames: compileContext.localNames, paths: [], filters: [] };
  const evaluate = compileExpression(node, outputContext);
  for (const path of outputContext.paths) compileContext.paths.push(path);
  const segments = getStaticPath(node);
  return {
    evaluate,
    path: segments && outputContext.paths.length > 0 ? joinPath(segments) : undefined,
    paths: outputContext.paths,
    hasDefault: outputContext.filters.includes("default") || outputContext.filters.includes("d"),
    isUrlEncoded:
      node.type === "FilterExpression" &&
      outputContext.filters.at(-1) === "urlencode" &&
      node.filter.type === "Identifier",
  };
}

function compileStatement(node: Statement, compileContext: CompileContext): Executor {
  switch (node.type) {
    case "Comment":
      return () => {};
    case "StringLiteral":
      return (_, emit) => emit(node.value);
    case "If": {
      const test = compileExpression(node.test, compileContext);
      const [body, alternate] = [compileBlock(node.body, compileContext), compileBlock(node.alternate, compileContext)];
      return (context, emit) => (isTruthy(test(context)) ? body : alternate)(context, emit);
    }
    case "For":
      return compileLoop(node, compileContext);
    case "Set": {
      if (!node.value) throw new SourceError("Invalid set statement: expected {% set name = value %}", 0);
      const value = compileExpression(node.value, compileContext);
      const assign = compileTarget(node.assignee, compileContext);
      return (context) => assign(context, value(context));
    }
    default: {
      const output = compileOutput(node, compileContext);
      return (_, emit) => emit(output);
    }
  }
}

function compileTarget(
  target: Expression,
  compileContext: CompileContext,
): (context: RenderContext, value: Value) => void {
  if (target.type === "Identifier") {
    compileContext.localNames.add(target.value);
    return (context, value) => context.locals.set(target.value, value);
  }
  if (target.type !== "TupleLiteral")
    throw new SourceError("An assignment target must be an identifier or a tuple of identifiers", 0);
  const assigners = target.value.map((element) => compileTarget(element, compileContext));
  return (context, value) => {
    context.budget.chargeSteps(assigners.length);
    for (const [index, assign] of assigners.entries()) assign(context, readSegment(value, index));
  };
}

function compileLoop(node: For, compileContext: CompileContext): Executor {
  const { iterable } = node;
  const source = compileExpression(iterable.type === "SelectExpression" ? iterable.lhs : iterable, compileContext);
  const loopContext: CompileContext = { ...compileContext, localNames: new Set(compileContext.localNames).add("loop") };
  const assign = compileTarget(node.loopvar, loopContext);
  const test = iterable.type === "SelectExpression" ? compileExpression(iterable.test, loopContext) : undefined;
  const body = compileBlock(node.body, loopContext);
  const elseBlock = compileBlock(node.defaultBlock, compileContext);
  return (context, emit) => {
    const outerLocals = context.locals;
    const enterIteration = (item: Value): RenderContext => {
      context.budget.chargeSteps(1 + outerLocals.size);
      context.locals = new Map(outerLocals);
      assign(context, item);
      return context;
    };
    const allItems = getIterationItems(source(context));
    const items = test ? allItems.filter((item) => isTruthy(test(enterIteration(item)))) : allItems;
    const { length } = items;
    for (const [index0, item] of items.entries()) {
      const position = { index: index0 + 1, index0, revindex: length - index0, revindex0: length - index0 - 1 };
      enterIteration(item).locals.set("loop", {
        ...position,
        first: index0 === 0,
        last: index0 === length - 1,
        length,
      });
      body(context, emit);
    }
    context.locals = outerLocals;
    if (length === 0) elseBlock(context, emit);
  };
}
