import { validateEdgeEndpoints, validateUniqueIds } from "../../graph/checks/structure.ts";
import { validateTool } from "../../graph/checks/tools.ts";
import type { Issue } from "../../graph/issue.ts";
import type { VoiceDocument } from "../document.ts";
import { describeNode } from "../engine/nodes/registry.ts";
import { RETURN } from "../return-target.ts";
import type { ProviderConfig } from "../speech/settings.ts";
import { buildDocumentIndex } from "./document-index.ts";
import { validateLanguage } from "./languages.ts";
import { validateModelRequirements } from "./models.ts";
import { validateNodes } from "./nodes.ts";
import { validateRoutes } from "./routes.ts";
import { validateSettings } from "./settings.ts";
import { validateVariables } from "./variables.ts";

interface ValidationOptions {
  /** If true, suppresses `needs-model` warnings. */
  hasModel?: boolean;
  /** The speech provider configuration, if known. */
  speech?: ProviderConfig;
}

/** Validates `document` and returns its issues, with errors sorted first. */
export function validateVoice(document: VoiceDocument, options: ValidationOptions = {}): Issue[] {
  const documentIndex = buildDocumentIndex(document);
  const issues = [
    ...validateUniqueIds(document),
    ...validateEdgeEndpoints(documentIndex.edges, documentIndex.nodes, RETURN),
    ...validateRoutes(documentIndex),
    ...validateNodes(documentIndex),
    ...validateDeclaredTools(document),
    ...validateVariables(documentIndex),
    ...validateSettings(document.settings),
    ...validateLanguage(document.settings?.language, options.speech),
    ...(options.hasModel ? [] : validateModelRequirements(documentIndex)),
  ];
  const { error = [], warning = [] } = Object.groupBy(issues, (issue) => issue.severity);
  return [...error, ...warning];
}

/** Validates the declared tools. Errors in an unused tool are downgraded to warnings. */
function validateDeclaredTools({ nodes, tools = [] }: VoiceDocument): Issue[] {
  const used = new Set(nodes.flatMap((node) => describeNode(node).tools ?? []));
  return tools.flatMap((tool) =>
    validateTool(tool).map((issue): Issue => (used.has(tool.name) ? issue : { ...issue, severity: "warning" })),
  );
}
