import { asArray, asNonBlankString, asNonBlankStrings, asObject } from "../../graph/coerce.ts";
import { printOperand } from "../../graph/equation/print.ts";
import { isTest, OPERATORS_BY_ALIAS } from "../../graph/equation/syntax.ts";
import type { Json, JsonObject } from "../../graph/json.ts";
import { joinPath } from "../../graph/path.ts";
import type { RequestTemplate } from "../../graph/tool.ts";
import { toText, type Value } from "../../graph/value.ts";
import type { NodeOf, VoiceNode } from "../document.ts";
import type { WorkflowBuilder } from "./workflow-builder.ts";

/** Builders shared by the importers. */

export type NodeBase = Pick<VoiceNode, "id" | "label" | "position" | "global">;

/**
 * The placeholder for a missing origin. `.invalid` never resolves and the URL guard rejects it, so a request fails
 * before it is sent.
 */
export const UNSET_ORIGIN = "https://replace-me.invalid";

const OPERATOR_ALIASES = new Map(Object.entries({ is: "==", is_not: "!=", not_exist: "not_exists", not: "!=" }));

export function createPlaceholderNode(builder: WorkflowBuilder, base: NodeBase, feature: string): NodeOf<"request"> {
  builder.addWarning(
    base.id,
    "placeholder",
    `Unsupported feature (${feature}). The node is a placeholder that takes its error edge until you replace it.`,
  );
  return { ...base, type: "request", placeholder: feature };
}

/** Declares a tool that always fails, so a model that calls it never sees a false success. */
export function addPlaceholderTool(
  builder: WorkflowBuilder,
  nodeId: string,
  name: string,
  feature: string,
  description?: string,
): string {
  builder.addWarning(
    nodeId,
    "placeholder",
    `Tool "${name}" is unsupported (${feature}). It fails until you configure its request.`,
  );
  return builder.addTool({ type: "http", name, description, request: { method: "POST", url: `${UNSET_ORIGIN}/` } });
}

/** Adds a node that speaks `text` and transitions to `next` without waiting. Returns its id. */
export function addMessageNode(
  builder: WorkflowBuilder,
  anchor: NodeBase,
  text: string,
  next: string | undefined,
): string {
  const { id } = builder.addNode({
    ...builder.createAdjacentNodeBase(anchor, "Say"),
    type: "conversation",
    firstMessage: text,
    wait: false,
  });
  builder.addEdge(id, next, "else");
  return id;
}

/** Builds a comparison expression from a vendor's `left`, `operator` and `right` fields. */
export function buildComparison(left: Value, operator: Value, right: Value): string {
  const subject = toText(left).trim();
  const operatorName = toText(operator).trim().toLowerCase().replace(/\s+/g, "_");
  const canonicalOperator = OPERATORS_BY_ALIAS.get(OPERATOR_ALIASES.get(operatorName) ?? operatorName);
  const text = toText(right).trim();
  const variable = subject.includes("{{") ? subject : `{{${subject}}}`;
  if (canonicalOperator && isTest(canonicalOperator)) return `${variable} ${canonicalOperator}`;
  // An identifier as the left operand is a variable name. In `18 < {{age}}`, the left operand is a literal.
  const isValue = text.includes("{{") && !/\{\{|^[A-Za-z_][\w.]*$/.test(subject);
  return `${isValue ? formatOperand(subject) : variable} ${canonicalOperator ?? operatorName} ${formatOperand(text)}`;
}

function formatOperand(text: string): string {
  if (/^(\{\{[^{}]+\}\}|true|false|-?(0|[1-9]\d{0,14})(\.\d+)?|\[.*\])$/.test(text)) return text;
  return printOperand({ type: "literal", value: text.replace(/^(["'])(.*)\1$/s, "$2") });
}

/** Declares a variable for each JSON Schema property, and returns the names. */
export function declareProperties(builder: WorkflowBuilder, properties: Value): string[] {
  return Object.entries(asObject(properties)).map(([name, schema]) =>
    builder.variables.declare(name, asObject(schema)),
  );
}

/** Builds a response map from `pairs` of variable name and JSON path, and declares each variable. */
export function buildResponseMap(builder: WorkflowBuilder, pairs: [Value, Value][]): Record<string, string> {
  const namedPairs = pairs.flatMap(([name, path]) =>
    asNonBlankString(name) ? [[toText(name), toText(path)] as const] : [],
  );
  return Object.fromEntries(
    namedPairs.map(([name, path]) => [builder.variables.declare(name), path.replace(/^\$\./, "")]),
  );
}

/** Parses headers or query parameters from an object, an array of pairs, or `{key, value}` rows. */
export function readEntries(value: Value): Record<string, string> {
  const rows = asArray(value).map((row) =>
    Array.isArray(row) ? row : [asObject(row).key ?? asObject(row).name, asObject(row).value],
  );
  const pairs = [...rows, ...Object.entries(asObject(value))];
  return Object.fromEntries(
    pairs.filter(([name]) => asNonBlankString(name)).map(([name, item]) => [toText(name).trim(), toText(item)]),
  );
}

/** Parses a body exported as a string. Quotes any unquoted placeholder first, to make it valid JSON. */
export function readBody(value: Value): Json | undefined {
  if (typeof value !== "string") return value ?? undefined;
  try {
    return JSON.parse(
      value.replace(/"(?:\\.|[^"\\])*"|(\{\{[^{}"]*\}\})/g, (match, unquoted) => (unquoted ? `"${unquoted}"` : match)),
    );
  } catch {
    return asNonBlankString(value);
  }
}

/** Builds a request from unvalidated fields. The URL is normalized later, by `repairRequests`. */
export function readRequest(url: Value, method: Value, headers: Value, timeoutMs: Value): RequestTemplate {
  const timeout = Math.min(Math.round(Number(timeoutMs)), 900_000);
  return {
    method: /^(GET|HEAD|PUT|PATCH|DELETE)$/.exec(toText(method).trim().toUpperCase())?.[0] ?? "POST",
    url: toText(url).trim(),
    headers: readEntries(headers),
    timeoutMs: timeout > 0 ? timeout : undefined,
  };
}

/**
 * Splits a function's JSON Schema into the model-supplied parameters and the value of each request field. A field with
 * a `const` or `value` is constant, and is excluded from the parameters.
 */
export function readParameters(schema: Value): {
  parameters: JsonObject;
  fields: Record<string, string | number | boolean>;
} {
  const modelParameters: [string, Json][] = [];
  const fields = Object.entries(asObject(asObject(schema).properties)).map(([name, property]) => {
    const { const: constant, value, enum: options, ...rest } = asObject(property);
    const fixedValue = constant ?? value;
    if (
      typeof fixedValue === "number" ||
      typeof fixedValue === "boolean" ||
      (typeof fixedValue === "string" && fixedValue)
    )
      return [name, fixedValue];
    modelParameters.push([name, asArray(options).length > 0 ? { ...rest, enum: asArray(options) } : rest]);
    return [name, `{{ ${joinPath(["args", name])} }}`];
  });
  const properties = Object.fromEntries(modelParameters);
  const required = asNonBlankStrings(asObject(schema).required).filter((name) => Object.hasOwn(properties, name));
  return { parameters: { type: "object", properties, required }, fields: Object.fromEntries(fields) };
}
