import {
  collectTemplates,
  type ExpressionSource,
  getToolSources,
  type IssueLocation,
} from "../../graph/checks/sources.ts";
import { getToolLocation } from "../../graph/checks/tools.ts";
import type { VoiceNode } from "../document.ts";
import { describeNode } from "../engine/nodes/registry.ts";
import { type DocumentIndex, getEdgeLocation, getNodeLocation } from "./document-index.ts";

/** `localNames` lists the names in scope in addition to the variables and built-ins. */
type ScopedSource = ExpressionSource & { localNames?: string[] };

/** The expressions that one document element evaluates, and the variables that it writes. */
export interface VariableUsage {
  subject: IssueLocation;
  sources: ScopedSource[];
  writes: string[];
}

export const TEMPLATE_FIELDS = new Set([
  "prompt",
  "firstMessage",
  "reprompt",
  "message",
  "briefing",
  "filler",
  "to",
  "args",
]);

export function collectVariableUsages(documentIndex: DocumentIndex): VariableUsage[] {
  const { settings = {}, variables = [], tools = [], nodes } = documentIndex.document;
  const { globalPrompt, language, errorMessage, silence } = settings;
  const templateSettings = Object.entries({ globalPrompt, language, errorMessage, silence });
  return [
    {
      subject: { name: "the settings" },
      sources: templateSettings.flatMap(([field, value]) => collectTemplates(field, value)),
      writes: [],
    },
    ...variables.map(({ name, options, label }) => ({
      subject: { name: `the variable "${name}"` },
      sources: [
        ...(typeof options === "string" ? collectTemplates("options", options) : []),
        ...addLocalNames(collectTemplates("label", label), "option"),
      ],
      writes: [],
    })),
    ...tools.map((tool) => ({
      subject: getToolLocation(tool),
      sources: addLocalNames(getToolSources(tool), "args", "secrets"),
      writes: Object.keys(tool.map ?? {}),
    })),
    ...nodes.map(getNodeUsage),
    ...documentIndex.edges
      .filter(({ type }) => type === "equation" || type === "prompt")
      .map((edge) => ({
        subject: getEdgeLocation(edge, documentIndex),
        sources: getConditionSources("condition", edge),
        writes: [],
      })),
  ];
}

function addLocalNames(sources: ExpressionSource[], ...localNames: string[]): ScopedSource[] {
  return sources.map((source) => ({ ...source, localNames }));
}

function getConditionSources(field: string, owner: { type: string; condition?: string }): ExpressionSource[] {
  return [{ kind: owner.type === "equation" ? "equation" : "template", field, text: owner.condition ?? "" }];
}

function getNodeUsage(node: VoiceNode): VariableUsage {
  const { extracted = [], required = [], assignments = [], mapped = [], request } = describeNode(node);
  return {
    subject: getNodeLocation(node),
    sources: [
      ...Object.entries(node)
        .filter(([field]) => TEMPLATE_FIELDS.has(field))
        .flatMap(([field, value]) => collectTemplates(field, value)),
      ...assignments.flatMap(({ variable, value }) => collectTemplates(`value for ${variable}`, value)),
      ...addLocalNames(collectTemplates("request", request), "secrets"),
      ...(node.global ? getConditionSources("global condition", node.global) : []),
    ],
    writes: [...extracted, ...required, ...assignments.map(({ variable }) => variable), ...mapped],
  };
}
