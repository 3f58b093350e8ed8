import { asNonBlankString, asNonBlankStrings, asObject } from "../../../graph/coerce.ts";
import type { WorkflowBuilder } from "../workflow-builder.ts";
import type { TemplateTranslator } from "./template-translator.ts";

/** Converts each model-supplied function parameter to a variable that is extracted immediately before the request. */
export function extractArguments(builder: WorkflowBuilder, translator: TemplateTranslator): void {
  const schemas = new Map(
    builder.tools.map((tool) => [tool.name, tool.type === "http" ? asObject(tool.parameters) : {}]),
  );
  const parameterUsages = [...builder.nodes.values()].flatMap((node) => {
    if (node.type !== "request") return [];
    const { properties, required } = schemas.get(node.tool ?? "") ?? {};
    return Object.entries(asObject(properties)).map(([name, property]) => ({
      node,
      name,
      // A parameter named `call_id` must not shadow the built-in that the rest of the flow reads.
      key: translator.isBuiltIn(name) ? `${name}_argument` : name,
      isKnown: builder.variables.get(name) !== undefined,
      property: asObject(property),
      isRequired: asNonBlankStrings(required).includes(name),
    }));
  });
  // Declare all parameters first, because a description may reference another parameter.
  for (const { key, property } of parameterUsages) builder.variables.declare(key, property);
  for (const { node, name, key, isKnown, property, isRequired } of parameterUsages) {
    const description = asNonBlankString(property.description) ?? "";
    const variable = translator.resolveVariableName(key, node.id);
    // A description such as "The number from {{user_number}}" references a variable that is unavailable to the
    // Director, whose only input is the conversation.
    const placeholderMatch = /\{\{([^{}]+)\}\}/.exec(description);
    const sourceName = placeholderMatch?.[1] ?? (key === name ? undefined : name);
    const paths = sourceName ? translator.resolvePaths(sourceName, node.id) : [];
    const source = paths.length > 0 ? paths.join(' ~ " " ~ ') : undefined;
    // If nothing else in the flow sets the variable, the vendor's model extracted it from the conversation.
    const isCopy =
      source !== undefined && placeholderMatch?.[0] === description.trim() && (source !== variable || isKnown);
    const fallbacks = !isCopy && source && source !== variable && paths.length === 1 ? [source] : [];
    if (!isRequired) fallbacks.push("none");
    else if (property.type === "string" && /\b(empty|blank)\b/i.test(description)) fallbacks.push('""');
    const value = [isCopy ? source : variable, ...fallbacks.map((fallback) => `default(${fallback})`)].join(" | ");
    node.args = { ...node.args, [name]: `{{ ${value} }}` };
    if (!isCopy) node.extract = [...(node.extract ?? []), key];
  }
}
