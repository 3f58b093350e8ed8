import { collectTemplates, type ExpressionSource, getToolSources, parseSource } from "../../graph/checks/sources.ts";
import type { Issue } from "../../graph/issue.ts";
import { getPathRoot } from "../../graph/path.ts";
import { type GraphIndex, getNodeTool, type IndexedNode } from "../graph-index.ts";
import { getNodeSources } from "../sources.ts";
import { createNodeError, formatNodeName } from "./nodes.ts";
import { createVisibilityCheck } from "./visibility.ts";

/** Checks that every template and equation parses and references only names in its node's scope. */
export function validateReferences(graphIndex: GraphIndex): Issue[] {
  const canReference = createVisibilityCheck(graphIndex);
  return [...graphIndex.indexedNodes.values()].flatMap((indexedNode) => {
    const { node } = indexedNode;
    if (node.type === "note") return [];
    const builtInNames = ["input", ...(indexedNode.usedBy.length > 0 ? ["args"] : [])];
    const localNames = [...builtInNames, ...Object.keys(node.mappings ?? {})];
    const validateAllSources = (sources: ExpressionSource[], names: string[]): Issue[] =>
      sources.flatMap((source) =>
        validateSourceReferences(
          graphIndex,
          indexedNode,
          source,
          (name) => names.includes(name) || canReference(indexedNode, name),
        ),
      );
    return [
      ...validateAllSources(collectTemplates("mappings", node.mappings), builtInNames),
      ...validateAllSources(getNodeSources(node), localNames),
      ...validateAllSources(getToolSources(getNodeTool(graphIndex, node)), [...localNames, "args", "secrets"]),
    ];
  });
}

function validateSourceReferences(
  graphIndex: GraphIndex,
  { node }: IndexedNode,
  source: ExpressionSource,
  isVisible: (name: string) => boolean,
): Issue[] {
  const { paths, issue } = parseSource({ name: formatNodeName(node), nodeId: node.id }, source);
  if (issue) return [issue];
  return [...new Set(paths.map(getPathRoot))]
    .filter((name) => !isVisible(name))
    .map((name) =>
      createNodeError(
        node,
        "unknown-reference",
        `In the ${source.field} of ${formatNodeName(node)}: ${describeUnresolvedName(graphIndex, name)}`,
      ),
    );
}

function describeUnresolvedName(graphIndex: GraphIndex, name: string): string {
  if (graphIndex.indexedNodes.has(name))
    return `"${name}" is not upstream, so it has no output yet. Connect it before this node.`;
  if (name === "secrets") return "secrets can be used only inside a tool's request.";
  return `there is no node or mapping "${name}". For a field of the input, write {{ input.${name} }}.`;
}
