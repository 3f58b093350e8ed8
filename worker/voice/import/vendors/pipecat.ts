import { asNonBlankString, asNonBlankStrings, asObject, asObjects } from "../../../graph/coerce.ts";
import type { JsonObject } from "../../../graph/json.ts";
import { toText, type Value } from "../../../graph/value.ts";
import type { Importer } from "../importer.ts";
import {
  addMessageNode,
  addPlaceholderTool,
  buildComparison,
  createPlaceholderNode,
  declareProperties,
  type NodeBase,
} from "../node-builders.ts";
import { readPosition, type WorkflowBuilder } from "../workflow-builder.ts";

const SUPPORTED_FIELDS =
  "label type role_messages task_messages functions pre_actions post_actions respond_immediately";

export const pipecatImporter: Importer = {
  name: "pipecat",

  canImport: ({ nodes }) =>
    asObjects(nodes).some(({ type, data }) => type === "initial" || "task_messages" in asObject(data)),

  readFlow(file, builder) {
    const nodes = asObjects(file.nodes);
    builder.name = asNonBlankString(asObject(file.meta).name);
    const entries = new Map(nodes.map((node) => readNode(builder, node)));
    // Functions define the routing. Canvas edges apply only to a node without routing functions.
    const routedNodeIds = new Set(builder.edges.map(({ from }) => from));
    for (const { source, target, label } of asObjects(file.edges)) {
      const from = builder.resolveId(asNonBlankString(source) ?? "");
      if (!routedNodeIds.has(from) && builder.nodes.has(from))
        builder.addEdge(from, builder.resolveId(asNonBlankString(target)), "prompt", asNonBlankString(label));
    }
    for (const { name, description, next_node_id: next } of asObjects(file.global_functions)) {
      const target = builder.nodes.get(entries.get(builder.resolveId(asNonBlankString(next) ?? "")) ?? "");
      if (target) target.global = { type: "prompt", condition: asNonBlankString(description, name) };
      else
        builder.addWarning(
          undefined,
          "left-out",
          `The global function "${asNonBlankString(name)}" requires Python code and was not imported.`,
        );
    }
    for (const edge of builder.edges) {
      const entry = entries.get(edge.to ?? "");
      if (entry && entry !== edge.from) edge.to = entry;
    }
    builder.start = entries.get(builder.start ?? "");
    builder.warnUnsupportedFields(undefined, file, "$schema $id meta nodes edges global_functions");
  },
};

function joinMessageContent(messages: Value): string | undefined {
  return asNonBlankString(
    asObjects(messages)
      .map(({ content }) => toText(content))
      .join("\n\n"),
  );
}

function getActionSpeech(actions: JsonObject[]): string | undefined {
  return asNonBlankString(
    actions
      .flatMap(({ type, text }) =>
        type === "tts_say" || type === "end_conversation" ? (asNonBlankString(text) ?? []) : [],
      )
      .join(" "),
  );
}

/** Returns the node's id and its entry node's id. They differ when an opening line needs a separate node. */
function readNode(builder: WorkflowBuilder, node: JsonObject): [string, string] {
  const data = asObject(node.data);
  const base: NodeBase = {
    id: builder.claimId(asNonBlankString(node.id)),
    label: asNonBlankString(data.label),
    position: readPosition(node.position),
  };
  const [preActions, postActions] = [asObjects(data.pre_actions), asObjects(data.post_actions)];
  // The start node's role messages apply to the whole call.
  const isStart = node.type === "initial" && !builder.start;
  if (isStart) {
    builder.start = base.id;
    builder.settings.globalPrompt = joinMessageContent(data.role_messages);
  }
  const closing = getActionSpeech(postActions);
  const parts = [
    !isStart && joinMessageContent(data.role_messages),
    joinMessageContent(data.task_messages),
    closing && `End with these words: ${closing}`,
  ];
  const prompt = asNonBlankString(parts.filter(Boolean).join("\n\n"));
  const functions = asObjects(data.functions);
  if (node.type === "end" || postActions.some(({ type }) => type === "end_conversation"))
    builder.addNode({ ...base, type: "end", prompt });
  else {
    const [onlyFunction] = functions.length === 1 ? functions : [];
    const extract = functions.flatMap(({ properties }) => declareProperties(builder, properties));
    const require = asNonBlankStrings(onlyFunction?.required).filter((name) => extract.includes(name));
    const tools = functions.flatMap((definition) => readFunction(builder, base, definition));
    builder.addNode({ ...base, type: "conversation", prompt, extract, require, tools });
  }
  for (const { type } of [...preActions, ...postActions].filter(
    ({ type }) => type !== "tts_say" && type !== "end_conversation",
  )) {
    builder.addWarning(
      base.id,
      "left-out",
      `The action "${asNonBlankString(type)}" requires Python code and was not imported.`,
    );
  }
  if (data.respond_immediately === false)
    builder.addWarning(
      base.id,
      "changed",
      "respond_immediately: false is unsupported. The agent speaks first at this node.",
    );
  builder.warnUnsupportedFields(base.id, data, SUPPORTED_FIELDS);
  const opening = getActionSpeech(preActions);
  return [base.id, opening ? addMessageNode(builder, base, opening, base.id) : base.id];
}

/**
 * A function with a target node becomes an edge. Any other becomes a placeholder tool, since its handler is not
 * exported.
 */
function readFunction(builder: WorkflowBuilder, base: NodeBase, definition: JsonObject): string[] {
  const name = asNonBlankString(definition.name) ?? "function";
  const condition = asNonBlankString(definition.description) ?? name.replaceAll("_", " ");
  if (!definition.decision) {
    if (!asNonBlankString(definition.next_node_id))
      return [addPlaceholderTool(builder, base.id, name, "its handler is Python", condition)];
    builder.addEdge(base.id, builder.resolveId(asNonBlankString(definition.next_node_id)), "prompt", condition);
    return [];
  }
  const { conditions, default_next_node_id: defaultNodeId } = asObject(definition.decision);
  const result = builder.variables.declare(`${name}_result`);
  const { id } = builder.addNode({
    ...createPlaceholderNode(builder, builder.createAdjacentNodeBase(base, name), "a decision in Python"),
    map: { [result]: "result" },
  });
  builder.addEdge(base.id, id, "prompt", condition);
  for (const { operator, value, next_node_id: next } of asObjects(conditions)) {
    builder.addEdge(
      id,
      builder.resolveId(asNonBlankString(next)),
      "equation",
      buildComparison(result, operator, value),
    );
  }
  builder.addEdge(id, builder.resolveId(asNonBlankString(defaultNodeId)), "else");
  return [];
}
