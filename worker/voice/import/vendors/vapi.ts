import { asArray, asNonBlankString, asNonBlankStrings, asObject, asObjects } from "../../../graph/coerce.ts";
import type { JsonObject } from "../../../graph/json.ts";
import { toText, type Value } from "../../../graph/value.ts";
import type { NodeOf, VoiceNode } from "../../document.ts";
import { CLOCK_PATHS, type Importer } from "../importer.ts";
import {
  addPlaceholderTool,
  buildResponseMap,
  createPlaceholderNode,
  declareProperties,
  type NodeBase,
  readParameters,
  readRequest,
} from "../node-builders.ts";
import { readPosition, type WorkflowBuilder } from "../workflow-builder.ts";

const SUPPORTED_FILE_FIELDS = "id orgId name nodes edges globalPrompt createdAt updatedAt";
const SUPPORTED_NODE_FIELDS = `name type isStart metadata prompt exact firstMessage messagePlan globalNodePlan variableExtractionPlan output
  tool toolId tools toolIds url method headers body destination`;

export const vapiImporter: Importer = {
  name: "vapi",
  usesLiquid: true,
  builtIns: {
    "customer.number": ["call.from"],
    "phoneNumber.number": ["call.to"],
    "call.id": ["call.id"],
    "call.type": ["call.channel"],
    now: CLOCK_PATHS,
    '"now"': CLOCK_PATHS,
    "'now'": CLOCK_PATHS,
    date: ["now.date"],
    time: ["now.time"],
  },

  canImport: ({ nodes, edges }) =>
    asObjects(nodes).some(
      (node) => "name" in node && !node.data && ("isStart" in node || (!node.id && Array.isArray(edges))),
    ),

  readFlow(file, builder) {
    builder.name = asNonBlankString(file.name);
    builder.settings.globalPrompt = asNonBlankString(file.globalPrompt);
    for (const node of asObjects(file.nodes)) {
      const { enabled, enterCondition } = asObject(node.globalNodePlan);
      const base: NodeBase = {
        id: builder.claimId(asNonBlankString(node.name)),
        label: asNonBlankString(node.name),
        position: readPosition(asObject(node.metadata).position),
        global: enabled ? { type: "prompt", condition: asNonBlankString(enterCondition) } : undefined,
      };
      builder.addNode(readNode(builder, base, node));
      if (node.isStart || node.type === "start") builder.start ??= base.id;
      builder.warnKnowledgeBase(base.id, asObject(node.model).knowledgeBaseId ?? asObject(node.model).knowledgeBase);
      builder.warnUnsupportedFields(base.id, node, SUPPORTED_NODE_FIELDS);
    }
    for (const edge of asObjects(file.edges)) readEdge(builder, edge);
    builder.warnUnsupportedFields(undefined, file, SUPPORTED_FILE_FIELDS);
  },
};

function readEdge(builder: WorkflowBuilder, edge: JsonObject): void {
  const [from, to] = [
    builder.resolveId(asNonBlankString(edge.from) ?? ""),
    builder.resolveId(asNonBlankString(edge.to)),
  ];
  const { type, prompt, liquid, matches } = asObject(edge.condition);
  if (type === "failed") builder.addEdge(from, to, "error");
  else if (asNonBlankString(liquid))
    builder.addEdge(
      from,
      to,
      "equation",
      toText(liquid)
        .replace(/\{\{|\}\}/g, "")
        .trim(),
    );
  else builder.addEdge(from, to, "prompt", asNonBlankString(prompt, asNonBlankStrings(matches).join(", or ")));
}

function readNode(builder: WorkflowBuilder, base: NodeBase, node: JsonObject): VoiceNode {
  if (node.type === "start") return { ...base, type: "condition" };
  if (node.type === "tool" && !node.tool)
    return createPlaceholderNode(builder, base, "a tool from Vapi's library, which is not in the file");
  if (node.type === "tool") return readTool(builder, base, asObject(node.tool));
  if (!["conversation", "say", "gather"].includes(toText(node.type ?? "conversation")))
    return readTool(builder, base, node);
  const { output = node.output, schema } = asObject(node.variableExtractionPlan);
  const libraryTools = asNonBlankStrings(node.toolIds).map((id) =>
    addPlaceholderTool(builder, base.id, `tool_${id}`, "it is in Vapi's library"),
  );
  return {
    ...base,
    type: "conversation",
    prompt: asNonBlankString(node.prompt),
    firstMessage: asNonBlankString(asObject(node.messagePlan).firstMessage, node.firstMessage, node.exact),
    extract: [...declareOutput(builder, output), ...declareOutput(builder, schema)],
    tools: [...asObjects(node.tools).flatMap((tool) => attachTool(builder, base, tool)), ...libraryTools],
    wait: node.type === "say" ? false : undefined,
  };
}

/**
 * Declares the variables in `output`: an array of titled schemas in an export, or one object schema in an API response.
 */
function declareOutput(builder: WorkflowBuilder, output: Value): string[] {
  const titled = asObjects(output).filter(({ title }) => asNonBlankString(title));
  return [
    ...titled.map((schema) => builder.variables.declare(toText(schema.title), schema)),
    ...declareProperties(builder, asObject(output).properties),
  ];
}

function attachTool(builder: WorkflowBuilder, base: NodeBase, tool: JsonObject): string[] {
  const { name, description } = { ...asObject(tool.function), ...tool };
  if (tool.type !== "endCall" && tool.type !== "transferCall") {
    return [
      declareTool(builder, tool) ??
        addPlaceholderTool(
          builder,
          base.id,
          asNonBlankString(name) ?? "tool",
          describeTool(tool),
          asNonBlankString(description),
        ),
    ];
  }
  const defaultCondition = tool.type === "endCall" ? "The conversation is over" : "The caller should be transferred";
  builder.addEdge(
    base.id,
    builder.addNode(readTool(builder, builder.createAdjacentNodeBase(base, tool.type), tool)).id,
    "prompt",
    asNonBlankString(description) ?? defaultCondition,
  );
  builder.addWarning(base.id, "changed", `The tool ${tool.type} was converted to a separate node and an edge to it.`);
  return [];
}

function describeTool({ type }: JsonObject): string {
  return `Vapi's ${asNonBlankString(type) ?? "unknown"} tool`;
}

function readTool(builder: WorkflowBuilder, base: NodeBase, tool: JsonObject): VoiceNode {
  const messages = asObjects(tool.messages);
  const opening = messages.find(({ type }) => type === "request-start");
  const message = asNonBlankString(opening?.content);
  const unspokenMessages = messages
    .filter((other) => other !== opening)
    .flatMap(({ content }) => asNonBlankString(content) ?? []);
  if (unspokenMessages.length > 0) {
    builder.addNote(base, unspokenMessages.join("\n"));
    builder.addWarning(
      base.id,
      "left-out",
      "Only a tool's request-start message is spoken. The other messages were imported as a note next to the node.",
    );
  }
  if (tool.type === "endCall" || tool.type === "hangup") return { ...base, type: "end", message };
  if (tool.type === "transferCall" || tool.type === "transfer") return readTransfer(builder, base, tool, message);
  const name = declareTool(builder, tool);
  return name
    ? { ...base, type: "request", tool: name, filler: message }
    : createPlaceholderNode(builder, base, describeTool(tool));
}

function readTransfer(
  builder: WorkflowBuilder,
  base: NodeBase,
  tool: JsonObject,
  message: string | undefined,
): NodeOf<"transfer"> {
  const [first = asObject(tool.destination), ...others] = asObjects(tool.destinations);
  const plan = asObject(first.transferPlan);
  if (others.length > 0) {
    const otherDestinations = others.map(({ number, sipUri }) => asNonBlankString(number, sipUri)).join(", ");
    builder.addWarning(
      base.id,
      "left-out",
      `A transfer node supports one destination. Add a node for each remaining destination: ${otherDestinations}.`,
    );
  }
  return {
    ...base,
    type: "transfer",
    to: asNonBlankString(first.number, first.sipUri),
    message: asNonBlankString(first.message, message),
    mode: toText(plan.mode).startsWith("warm") ? "warm" : undefined,
    briefing: asNonBlankString(plan.message),
  };
}

/** Declares an API request tool, or a function tool with its own server. Returns undefined for other types. */
function declareTool(builder: WorkflowBuilder, tool: JsonObject): string | undefined {
  const [definition, server] = [asObject(tool.function), asObject(tool.server)];
  const isFunction = tool.type === "function" && asNonBlankString(server.url) !== undefined;
  if (!isFunction && tool.type !== "apiRequest") return undefined;
  const name = asNonBlankString(tool.name, definition.name) ?? "request";
  const { parameters, fields } = readParameters(isFunction ? definition.parameters : tool.body);
  const headerSchemas = Object.entries(asObject(asObject(tool.headers).properties));
  const headers = isFunction
    ? server.headers
    : headerSchemas.map(([header, schema]) => [
        header,
        asNonBlankString(asObject(schema).value, asObject(schema).default) ?? "",
      ]);
  const request = readRequest(
    tool.url ?? server.url,
    tool.method,
    headers,
    Number(tool.timeoutSeconds ?? server.timeoutSeconds) * 1000,
  );
  if (isFunction) {
    // The tool call payload that a Vapi function server expects.
    const calls = [{ id: "{{call.id}}", type: "function", function: { name, arguments: fields } }];
    request.body = { message: { type: "tool-calls", toolCalls: calls, toolCallList: calls } };
    if (asNonBlankString(server.secret))
      request.headers = { ...request.headers, "X-Vapi-Secret": toText(server.secret) };
  } else if (request.method === "GET") request.query = fields;
  else request.body = fields;
  const { schema, aliases } = asObject(tool.variableExtractionPlan);
  const map = buildResponseMap(builder, [
    ...declareProperties(builder, asObject(schema).properties).map((field): [Value, Value] => [field, field]),
    ...asArray(aliases).map((alias): [Value, Value] => [
      asObject(alias).key,
      toText(asObject(alias).value).replace(/[{}\s]/g, ""),
    ]),
  ]);
  return builder.addTool({
    type: "http",
    name,
    description: asNonBlankString(tool.description, definition.description),
    parameters,
    request,
    map,
  });
}
