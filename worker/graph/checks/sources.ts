import { getEquationPaths, parseEquation } from "../equation/parse.ts";
import type { Issue } from "../issue.ts";
import { splitPath } from "../path.ts";
import { SourceError } from "../source-error.ts";
import { getTemplatePaths } from "../template/parse.ts";
import type { Tool } from "../tool.ts";

/** The source text of a template or equation, and the `field` that contains it. */
export interface ExpressionSource {
  kind: "template" | "equation";
  field: string;
  text: string;
}

/** The document element that an issue refers to. `name` is its label in the issue's message. */
export interface IssueLocation extends Pick<Issue, "nodeId" | "edgeId"> {
  name: string;
}

export function createErrorIssue({ name: _, ...ids }: IssueLocation, code: string, message: string): Issue {
  return { code, severity: "error", message, ...ids };
}

export function createWarningIssue(location: IssueLocation, code: string, message: string): Issue {
  return { ...createErrorIssue(location, code, message), severity: "warning" };
}

/** Returns each string in `value`, recursively, as a template source. */
export function collectTemplates(field: string, value: unknown): ExpressionSource[] {
  if (typeof value === "string") return [{ kind: "template", field, text: value }];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => collectTemplates(`${field}.${key}`, item));
}

export function getToolSources(tool: Tool | undefined): ExpressionSource[] {
  if (tool?.type === "http") return collectTemplates("request", tool.request);
  return tool?.type === "mcp"
    ? [...collectTemplates("url", tool.url), ...collectTemplates("headers", tool.headers)]
    : [];
}

/** Returns the `paths` that the source references, or an `issue` if it fails to parse. */
export function parseSource(
  location: IssueLocation,
  { kind, field, text }: ExpressionSource,
): { paths: string[]; issue?: Issue } {
  try {
    return { paths: kind === "equation" ? getEquationPaths(parseEquation(text)) : getTemplatePaths(text) };
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    const message = `In the ${field} of ${location.name}, at position ${error.position}: ${error.message}.`;
    return { paths: [], issue: createErrorIssue(location, `bad-${kind}`, message) };
  }
}

export function getReferencedSecrets(tool: Tool): string[] {
  return getToolSources(tool)
    .flatMap(({ text }) => getTemplatePaths(text))
    .flatMap((path) => {
      const [root, name] = splitPath(path) ?? [];
      return root === "secrets" && name !== undefined ? [String(name)] : [];
    });
}
