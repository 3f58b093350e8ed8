import { isJsonObject, type Json, type JsonObject } from "../json.ts";
import { isEmpty, isUnset, toText, type Value } from "../value.ts";
import { assertRenderedLength, StepBudget } from "./budget.ts";
import type { RenderContext } from "./expression.ts";
import { isPlainText, parseTemplate } from "./parse.ts";
import type { Output } from "./statement.ts";

/** Formats one `{{ output }}`. `isMissing` is true if `value`, or an operand concatenated into it, is empty. */
export type OutputFormatter = (value: Value, output: Output, isMissing: boolean) => string;

/**
 * Calls `format` for each `{{ output }}` that is set, with its `path` if it is a static path. A string result overrides
 * the default formatting.
 * Like every render function, throws a `SourceError` if the template is invalid or exceeds the step or size limit.
 */
export function renderText(
  source: string,
  scope: JsonObject,
  format?: (value: Json, path: string | undefined) => string | undefined,
): string {
  return renderWithFormatter(source, scope, (value, { path }) =>
    isUnset(value) ? "" : (format?.(value, path) ?? toText(value)),
  );
}

/**
 * Renders `source` with a custom output formatter. The results of `formatOutput` are concatenated verbatim and never
 * parsed as templates.
 */
export function renderWithFormatter(source: string, scope: JsonObject, formatOutput: OutputFormatter): string {
  if (isPlainText(source)) {
    assertRenderedLength(source.length);
    return source;
  }
  const context = createRenderContext(scope);
  let text = "";
  parseTemplate(source).execute(context, (chunk) => {
    text += typeof chunk === "string" ? chunk : formatOutput(...evaluateOutput(chunk, context));
    assertRenderedLength(text.length);
  });
  return text;
}

/**
 * Renders each string in `value`. A string that is a single `{{ expression }}` preserves the result's JSON type; an
 * undefined result is omitted from an object and becomes null in an array. Calls `inspect` for each output.
 */
export function renderValue(
  value: Json,
  scope: JsonObject,
  inspect?: (...output: Parameters<OutputFormatter>) => void,
): Value {
  if (Array.isArray(value)) return value.map((item) => renderValue(item, scope, inspect) ?? null);
  if (isJsonObject(value)) {
    const entries = Object.entries(value).map(([key, item]) => [key, renderValue(item, scope, inspect)]);
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
  }
  if (typeof value !== "string") return value;
  const singleOutput = isPlainText(value) ? undefined : parseTemplate(value).singleOutput;
  if (singleOutput) {
    const result = evaluateOutput(singleOutput, createRenderContext(scope));
    inspect?.(...result);
    return result[0];
  }
  return renderWithFormatter(value, scope, (...output) => {
    inspect?.(...output);
    return toText(output[0]);
  });
}

function createRenderContext(scope: JsonObject): RenderContext {
  return { scope, locals: new Map(), budget: new StepBudget(), hasEmptyOperand: false };
}

function evaluateOutput(output: Output, context: RenderContext): Parameters<OutputFormatter> {
  context.hasEmptyOperand = false;
  const value = output.evaluate(context);
  return [value, output, context.hasEmptyOperand || isEmpty(value)];
}
