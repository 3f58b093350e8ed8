import { parseEquation } from "../../../graph/equation/parse.ts";
import { mapStrings } from "../../../graph/json.ts";
import type { VoiceNode } from "../../document.ts";
import { TEMPLATE_FIELDS } from "../../validator/variable-usage.ts";
import type { UnresolvedEdge, WorkflowBuilder } from "../workflow-builder.ts";
import type { TemplateTranslator } from "./template-translator.ts";

const WORD = /"[^"]*"|'[^']*'|\b(?:and|or|not|in|contains|exists|true|false)\b|\b([A-Za-z_][\w.]*)/gi;

/** Translates every template, equation and variable name in `builder` to Callsheet syntax. */
export function translateTexts(builder: WorkflowBuilder, translator: TemplateTranslator): void {
  const { settings } = builder;
  for (const node of builder.nodes.values()) translateNode(node, translator);
  for (const edge of builder.edges) {
    if (edge.type === "equation") translateEquation(builder, edge, translator);
    if (edge.type === "prompt") edge.condition &&= translator.translateText(edge.condition, edge.from);
  }
  settings.globalPrompt &&= translator.translateText(settings.globalPrompt, undefined);
  settings.language &&= translator.translateText(settings.language, undefined);
  for (const tool of builder.tools) {
    const translateText = (text: string): string => translator.translateText(text, undefined, ["args", "secrets"]);
    if (tool.type === "http") tool.request = mapStrings(tool.request, translateText);
    if (tool.type === "mcp") Object.assign(tool, mapStrings({ url: tool.url, headers: tool.headers }, translateText));
    tool.map &&= renameKeys(tool.map, (name) => translator.resolveVariableName(name, undefined));
  }
}

function translateNode(node: VoiceNode, translator: TemplateTranslator): void {
  const renameVariable = (name: string): string => translator.resolveVariableName(name, node.id);
  for (const [field, value] of Object.entries(node)) {
    if (TEMPLATE_FIELDS.has(field) && typeof value === "string")
      Object.assign(node, { [field]: translator.translateText(value, node.id) });
  }
  if (node.global?.type === "prompt")
    node.global.condition &&= translator.translateText(node.global.condition, node.id);
  if (node.type !== "collector") node.extract &&= [...new Set(node.extract.map(renameVariable))];
  if (node.type === "conversation") node.require &&= node.require.map(renameVariable);
  if (node.type !== "request") return;
  node.request = mapStrings(node.request, (text) => translator.translateText(text, node.id, ["secrets"]));
  node.map &&= renameKeys(node.map, renameVariable);
}

function renameKeys(map: Record<string, string>, renameVariable: (name: string) => string): Record<string, string> {
  return Object.fromEntries(Object.entries(map).map(([name, path]) => [renameVariable(name), path]));
}

/** Translates an equation. One that does not parse becomes a prompt edge for the Director. */
function translateEquation(builder: WorkflowBuilder, edge: UnresolvedEdge, translator: TemplateTranslator): void {
  const condition = addVariableBraces(edge.condition ?? "")
    .replace(/"(?:\\.|[^"\\])*"|\{\{([^{}]*)\}\}/g, (match, name) => {
      // An invalid name yields empty braces, which fail to parse.
      return name === undefined ? match : `{{${translator.resolvePaths(name, edge.from).at(-1) ?? ""}}}`;
    })
    .replace(/\{\{now\.time\}\}(?= \S+ "[a-z]+day")/gi, "{{now.weekday}}")
    .replace(/(\{\{call\.channel\}\} \S+ )"(web|phone)_call"/g, '$1"$2"')
    .replace(
      /(\{\{now\.time\}\} \S+ )(\d+(?:\.\d+)?)/g,
      (_, start, hours) => `${start}"${formatFractionalHours(Number(hours))}"`,
    );
  try {
    parseEquation(condition);
    edge.condition = condition;
  } catch {
    edge.type = "prompt";
    builder.addWarning(
      edge.from,
      "changed",
      `The condition ${edge.condition} is not a valid equation, so it was imported as a prompt condition that a model evaluates.`,
    );
  }
}

/**
 * Adds braces to the names in `age > 18 and plan == "pro"`. Text with adjacent names is prose, and is returned
 * unchanged.
 */
function addVariableBraces(condition: string): string {
  if (condition.includes("{{")) return condition;
  const braced = condition.replace(WORD, (word, name) => (name ? `{{${name}}}` : word));
  return /\}\}\s*\{\{/.test(braced) ? condition : braced;
}

/** Formats a vendor's decimal `hours` as a time: 9.5 becomes 09:30. */
function formatFractionalHours(hours: number): string {
  const minutes = Math.round(hours * 60);
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");
}
