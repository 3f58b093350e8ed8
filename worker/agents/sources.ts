import { collectTemplates, type ExpressionSource } from "../graph/checks/sources.ts";
import { getEquationPaths, parseEquation } from "../graph/equation/parse.ts";
import { getPathRoot } from "../graph/path.ts";
import { getTemplatePaths } from "../graph/template/parse.ts";
import type { AgentNode } from "./document.ts";

/** Returns the node's templates and equations, excluding `mappings`. */
export function getNodeSources(node: AgentNode): ExpressionSource[] {
  switch (node.type) {
    case "agent":
      return [
        ...collectTemplates("system", node.system),
        ...collectTemplates("message", node.message),
        ...collectTemplates("memory.id", node.memory?.id),
        ...collectTemplates("memory.messages", node.memory?.messages),
      ];
    case "tool":
      return collectTemplates("args", node.args);
    case "switch":
      return (node.cases ?? []).map(({ id, condition = "" }) => ({
        kind: "equation",
        field: `case ${id}`,
        text: condition,
      }));
    default:
      return [];
  }
}

/** Returns the scope names that a source references. Throws `SourceError` on a syntax error. */
export function getReferencedRootNames({ kind, text }: ExpressionSource): string[] {
  return (kind === "equation" ? getEquationPaths(parseEquation(text)) : getTemplatePaths(text)).map(getPathRoot);
}
