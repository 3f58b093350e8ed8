import { asNonBlankString, asNumber, asObject, asObjects } from "../../../../graph/coerce.ts";
import type { JsonObject } from "../../../../graph/json.ts";
import type { Global } from "../../../document.ts";
import { RETURN } from "../../../return-target.ts";
import { buildComparison } from "../../node-builders.ts";
import type { UnresolvedEdge } from "../../workflow-builder.ts";
import { type GraphContext, resolveTargetId } from "./context.ts";

/**
 * Edge types that Retell exports as prompt edges with fixed text, such as "Else". If a node has two else edges, the
 * first is retained.
 */
const SPECIAL_EDGE_TYPES = {
  skip_response_edge: "else",
  always_edge: "else",
  success_edge: "else",
  else_edge: "else",
  failed_edge: "error",
  edge: "error",
} as const;

export function readOutgoingEdges(graph: GraphContext, from: string, node: JsonObject): void {
  const { builder } = graph;
  const examples = Map.groupBy(asObjects(node.finetune_transition_examples), (example) => example.destination_node_id);
  for (const edge of asObjects(node.edges)) {
    const addedEdge = addConditionalEdge(graph, from, resolveDestination(graph, edge), edge);
    if (addedEdge.type === "prompt")
      addedEdge.examples = getLastUserMessages(examples.get(edge.destination_node_id) ?? []);
  }
  for (const [field, type] of Object.entries(SPECIAL_EDGE_TYPES)) {
    if (node[field]) builder.addEdge(from, resolveDestination(graph, asObject(node[field])), type);
  }
}

export function readGlobal(graph: GraphContext, nodeId: string, setting: JsonObject): Global | undefined {
  if (Object.keys(setting).length === 0) return undefined;
  const { condition, cool_down: cooldown, go_back_conditions: returns, positive_finetune_examples: examples } = setting;
  for (const edge of asObjects(returns)) addConditionalEdge(graph, nodeId, RETURN, edge);
  graph.builder.warnUnsupportedFields(
    nodeId,
    setting,
    "condition cool_down go_back_conditions positive_finetune_examples",
  );
  return {
    type: "prompt",
    condition: asNonBlankString(condition, asObject(condition).prompt),
    examples: getLastUserMessages(asObjects(examples)),
    cooldown: Math.min(Math.ceil(asNumber(cooldown, 0) ?? 0), Number.MAX_SAFE_INTEGER) || undefined,
  };
}

function resolveDestination(graph: GraphContext, edge: JsonObject): string | undefined {
  return resolveTargetId(graph, asNonBlankString(edge.destination_node_id, edge.destination, edge.target_node_id));
}

function addConditionalEdge(
  { builder }: GraphContext,
  from: string,
  to: string | undefined,
  edge: JsonObject,
): UnresolvedEdge {
  const { type, prompt, equation, value, equations, operator } = asObject(edge.transition_condition);
  const rows = asObjects(equations).map((row) => buildComparison(row.left, row.operator, row.right));
  const equationText = asNonBlankString(rows.join(operator === "||" ? " or " : " and "), equation, value);
  if (type === "equation" && equationText) return builder.addEdge(from, to, "equation", equationText);
  return builder.addEdge(from, to, "prompt", asNonBlankString(prompt, edge.transition_condition, edge.condition));
}

function getLastUserMessages(examples: JsonObject[]): string[] {
  return examples.flatMap(
    ({ transcript }) => asNonBlankString(asObjects(transcript).findLast(({ role }) => role === "user")?.content) ?? [],
  );
}
