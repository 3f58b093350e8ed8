import type { VoiceNode } from "../../document.ts";
import { RETURN } from "../../return-target.ts";
import type { UnresolvedEdge, WorkflowBuilder } from "../workflow-builder.ts";

/** Condition texts that mean "unconditional". They must not be sent to the Director. */
const UNCONDITIONAL_PATTERN =
  /^\s*(else|always( take this route)?|otherwise|default|skip response|sent successfully)[\s.]*$/i;
const FAILURE_PATTERN = /^\s*(transfer failed|failed to send)[\s.]*$/i;
/** The default texts that vendor editors use for an unset condition. */
const UNSET_CONDITION_PATTERN = /^\s*(describe the (transition )?condition.*|new edge\s*)?$/i;

/** Drops dangling edges, supplies missing conditions, and retains at most one else edge and one error edge per node. */
export function repairEdges(builder: WorkflowBuilder): void {
  const connectedEdges = builder.edges.filter((edge) => checkEdgeEndpoints(builder, edge));
  builder.edges = [...Map.groupBy(connectedEdges, ({ from }) => from).values()].flatMap((outgoingEdges) => {
    for (const edge of outgoingEdges)
      if (edge.type === "prompt") normalizeEdgeType(builder, edge, outgoingEdges.length === 1);
    const usedTypes = new Set<string>();
    return outgoingEdges.filter(({ from, to, type }) => {
      if (type === "prompt" || type === "equation" || !usedTypes.has(type)) return usedTypes.add(type);
      builder.addWarning(
        from,
        "dropped-edge",
        `Dropped the duplicate ${type} edge to ${formatNodeLabel(builder, to)}: the maximum is one per node.`,
      );
      return false;
    });
  });
  for (const node of builder.nodes.values()) repairGlobal(builder, node);
}

function formatNodeLabel(builder: WorkflowBuilder, id: string | undefined): string {
  return `"${builder.nodes.get(id ?? "")?.label ?? id}"`;
}

function checkEdgeEndpoints(builder: WorkflowBuilder, { from, to, type, condition }: UnresolvedEdge): boolean {
  const source = builder.nodes.get(from);
  const hasTarget = to === RETURN || builder.nodes.has(to ?? "");
  if (source && source.type !== "end" && hasTarget) return true;
  const edge = condition ? `The edge "${condition.slice(0, 120)}"` : `The ${type} edge`;
  const reason = !source ? "had no source node" : hasTarget ? "had an End node as its source" : "had no destination";
  builder.addWarning(source?.id ?? (hasTarget ? to : undefined), "dropped-edge", `${edge} ${reason}, and was dropped.`);
  return false;
}

function normalizeEdgeType(builder: WorkflowBuilder, edge: UnresolvedEdge, isOnlyEdge: boolean): void {
  const { from, to, condition = "" } = edge;
  const isConditionUnset = UNSET_CONDITION_PATTERN.test(condition);
  if (isConditionUnset && !isOnlyEdge) {
    edge.condition = `The conversation should move on to ${to === RETURN ? "where it was before" : formatNodeLabel(builder, to)}`;
    builder.addWarning(
      from,
      "changed",
      `The edge to ${formatNodeLabel(builder, to)} had no condition. Review the generated condition.`,
    );
  } else if (isConditionUnset || UNCONDITIONAL_PATTERN.test(condition) || FAILURE_PATTERN.test(condition)) {
    Object.assign(edge, {
      type: FAILURE_PATTERN.test(condition) ? "error" : "else",
      condition: undefined,
      examples: undefined,
    });
  }
}

function repairGlobal(builder: WorkflowBuilder, node: VoiceNode): void {
  if (node.global?.type !== "prompt") return;
  const { condition = "" } = node.global;
  if (!UNSET_CONDITION_PATTERN.test(condition)) return;
  node.global = undefined;
  builder.addWarning(node.id, "changed", "The global node had no condition, so it was imported as a non-global node.");
}
