import { asNonBlankString, asObject, asObjects } from "../../../../graph/coerce.ts";
import type { JsonObject } from "../../../../graph/json.ts";
import { createPlaceholderNode, type NodeBase } from "../../node-builders.ts";
import { readPosition, type WorkflowBuilder } from "../../workflow-builder.ts";
import { type GraphContext, resolveTargetId } from "./context.ts";
import { readGlobal, readOutgoingEdges } from "./edges.ts";
import { readNode } from "./nodes.ts";
import { RetellToolRegistry } from "./tools.ts";

const SUPPORTED_FIELDS = `id type name display_position instruction global_node_setting edges edge else_edge always_edge skip_response_edge
  success_edge failed_edge finetune_transition_examples start_speaker knowledge_base_ids kb_config interruption_sensitivity
  tool_id tool_type tool_ids tools wait_for_result speak_during_execution variables transfer_destination transfer_option
  mcp_id mcp_tool_name response_variables component_id component_type conversation_flow_component_id`;

/** Adds the nodes and edges of `flow` to `builder`, and returns the start node id. */
export function readGraph(builder: WorkflowBuilder, flow: JsonObject): string | undefined {
  const components = asObjects(flow.components);
  const toolRegistry = new RetellToolRegistry(builder, [flow, ...components]);
  const start = readNodes({ builder, toolRegistry, prefix: "", components, ancestors: [] }, flow);
  const allNodes = [flow, ...components].flatMap((owner) => asObjects(owner.nodes));
  const usedComponents = new Set(allNodes.filter(isComponent).map((node) => findComponent(components, node)));
  for (const { name } of components.filter((component) => !usedComponents.has(component))) {
    builder.addWarning(
      undefined,
      "left-out",
      `The component "${asNonBlankString(name)}" is not referenced by any node and was not imported.`,
    );
  }
  toolRegistry.reportUnused();
  return start;
}

function readNodes(graph: GraphContext, owner: JsonObject): string | undefined {
  const { builder, prefix } = graph;
  for (const node of asObjects(owner.nodes)) {
    const base: NodeBase = {
      id: builder.claimId(asNonBlankString(node.id) && prefix + node.id),
      label: asNonBlankString(node.name),
      position: prefix ? undefined : readPosition(node.display_position),
    };
    base.global = readGlobal(graph, base.id, asObject(node.global_node_setting));
    if (isComponent(node)) readComponent(graph, base, node);
    else readOutgoingEdges(graph, builder.addNode(readNode(graph, base, node)).id, node);
    builder.warnKnowledgeBase(base.id, node.knowledge_base_ids);
    builder.warnUnsupportedFields(base.id, node, SUPPORTED_FIELDS);
  }
  return resolveTargetId(
    graph,
    asNonBlankString(owner.start_node_id, prefix ? asObjects(owner.nodes)[0]?.id : undefined),
  );
}

/** Whether the node is a component. Its `type` is "component" in API responses and "subflow" in dashboard exports. */
function isComponent({ type }: JsonObject): boolean {
  return type === "component" || type === "subflow";
}

function findComponent(components: JsonObject[], node: JsonObject): JsonObject | undefined {
  const [id, name] = [
    asNonBlankString(node.component_id, node.conversation_flow_component_id),
    asNonBlankString(node.name),
  ];
  return (
    components.find(
      (component) => id && [component.conversation_flow_component_id, component.id, component.name].includes(id),
    ) ?? components.find((component) => name && component.name === name)
  );
}

/** Inlines the component's nodes between an entry node and an exit node that has the component's outgoing edges. */
function readComponent(graph: GraphContext, base: NodeBase, node: JsonObject): void {
  const { builder, ancestors } = graph;
  const component = findComponent(graph.components, node);
  if (!component || ancestors.includes(component)) {
    readOutgoingEdges(
      graph,
      builder.addNode(createPlaceholderNode(builder, base, "a component that is not in the file")).id,
      node,
    );
    return;
  }
  builder.addNode({ ...base, type: "condition" });
  const { id: exit } = builder.addNode({ ...builder.createAdjacentNodeBase(base, "Exit"), type: "condition" });
  builder.addEdge(
    base.id,
    readNodes({ ...graph, prefix: `${base.id} `, ancestors: [...ancestors, component], exit }, component),
    "else",
  );
  readOutgoingEdges(graph, exit, node);
  builder.addWarning(
    base.id,
    "changed",
    `The nodes of the component "${asNonBlankString(component.name)}" were copied into the workflow.`,
  );
}
