import { asNonBlankString, asNonBlankStrings, asNumber, asObject, asObjects } from "../../../../graph/coerce.ts";
import type { JsonObject } from "../../../../graph/json.ts";
import type { NodeOf, VoiceNode } from "../../../document.ts";
import { addPlaceholderTool, buildResponseMap, createPlaceholderNode, type NodeBase } from "../../node-builders.ts";
import type { WorkflowBuilder } from "../../workflow-builder.ts";
import type { GraphContext } from "./context.ts";

type Speech = { message?: string; prompt?: string };

const UNSUPPORTED_NODE_TYPES = new Map(
  Object.entries({
    code: "JavaScript code",
    sms: "an SMS",
    send_sms: "an SMS",
    press_digit: "pressing a digit",
    agent_swap: "a swap to another agent",
    bridge_transfer: "bridging a transfer",
    cancel_transfer: "cancelling a transfer",
    check_availability_cal: "a Cal.com look-up",
    book_appointment_cal: "a Cal.com booking",
  }),
);

const FILLER = "One moment, please.";

export function readNode(graph: GraphContext, base: NodeBase, node: JsonObject): VoiceNode {
  const { builder, toolRegistry } = graph;
  switch (node.type) {
    case "conversation":
    case "subagent":
      return readConversation(graph, base, node);
    case "branch":
    case "logic_split":
      return { ...base, type: "condition" };
    case "extract_dynamic_variables":
    case "extract_dynamic_variable":
      return { ...base, type: "condition", extract: declareVariables(builder, node) };
    case "transfer_call":
      return readTransfer(builder, base, node);
    case "end":
      return readEnd(graph, base, node);
    case "function":
      return readFunction(graph, base, node);
    case "mcp": {
      const [tool, operation] = [toolRegistry.declareMcpServer(node.mcp_id), asNonBlankString(node.mcp_tool_name)];
      if (!tool || !operation) return createUnsupportedNode(builder, base, node, "an MCP tool that is not in the file");
      builder.addWarning(
        base.id,
        "left-out",
        `The export does not specify the arguments of ${operation}. Set the node's args.`,
      );
      return { ...buildRequestFields(builder, base, node), tool, operation };
    }
    default:
      return createUnsupportedNode(builder, base, node, describeType(node));
  }
}

function describeType({ type }: JsonObject): string {
  return UNSUPPORTED_NODE_TYPES.get(String(type)) ?? `a step of the type "${asNonBlankString(type) ?? ""}"`;
}

function readInstruction({
  instruction,
  execution_message_description: executionMessage,
  execution_message_type: kind,
}: JsonObject): Speech {
  const { text = asNonBlankString(instruction, executionMessage), type = kind } = asObject(instruction);
  return type === "static_text" ? { message: asNonBlankString(text) } : { prompt: asNonBlankString(text) };
}

/** Returns the speech for a node's execution. Disabled speech is saved as a note. */
function readSpeech(builder: WorkflowBuilder, base: NodeBase, node: JsonObject): Speech {
  const speech = readInstruction(node);
  if (node.speak_during_execution !== false) return speech;
  saveSpeechAsNote(builder, base, speech);
  return {};
}

function saveSpeechAsNote(builder: WorkflowBuilder, base: NodeBase, { message, prompt = message }: Speech): void {
  if (!prompt) return;
  builder.addNote(base, prompt);
  builder.addWarning(
    base.id,
    "left-out",
    "The node's instruction is not spoken. It was imported as a note next to the node.",
  );
}

function declareVariables(builder: WorkflowBuilder, { variables }: JsonObject): string[] {
  return asObjects(variables).flatMap((variable) => {
    const name = asNonBlankString(variable.name);
    return name ? [builder.variables.declare(name, variable)] : [];
  });
}

function readConversation(graph: GraphContext, base: NodeBase, node: JsonObject): NodeOf<"conversation"> {
  const { builder, toolRegistry } = graph;
  const { message, prompt } = readInstruction(node);
  const attached = [
    ...asNonBlankStrings(node.tool_ids).map((id) => toolRegistry.findTool(id) ?? { name: id }),
    ...asObjects(node.tools),
  ];
  const extractionTools = attached.filter(({ type }) => type === "extract_dynamic_variable");
  const skipsResponse = asNonBlankString(asObject(node.skip_response_edge).destination_node_id) !== undefined;
  if (skipsResponse && asObjects(node.edges).length > 0) {
    builder.addWarning(
      base.id,
      "changed",
      "The node skips the caller's response, so its other edges are evaluated immediately.",
    );
  }
  return {
    ...base,
    type: "conversation",
    firstMessage: message,
    prompt,
    extract: extractionTools.flatMap((tool) => declareVariables(builder, tool)),
    tools: attached.filter((tool) => !extractionTools.includes(tool)).flatMap((tool) => attachTool(graph, base, tool)),
    bargeIn: asNumber(node.interruption_sensitivity) === 0 ? false : undefined,
    wait: skipsResponse ? false : undefined,
  };
}

/**
 * Attaches `tool` to a node. A hang-up or transfer tool becomes an edge to a new node, because Callsheet implements
 * both as node types.
 */
function attachTool({ builder, toolRegistry }: GraphContext, base: NodeBase, tool: JsonObject): string[] {
  const [name = "tool", description] = [asNonBlankString(tool.name), asNonBlankString(tool.description)];
  if (tool.type === "end_call" || tool.type === "transfer_call") {
    const toolNodeBase = builder.createAdjacentNodeBase(base, name);
    const { id } = builder.addNode(
      tool.type === "end_call"
        ? { ...toolNodeBase, type: "end", ...readSpeech(builder, toolNodeBase, tool) }
        : readTransfer(builder, toolNodeBase, tool),
    );
    builder.addEdge(base.id, id, "prompt", description ?? `It is time to ${name.replaceAll("_", " ")}`);
    if (tool.type === "transfer_call") builder.addEdge(id, base.id, "error");
    builder.addWarning(base.id, "changed", `The tool "${name}" was converted to a separate node and an edge to it.`);
    return [];
  }
  const declared =
    tool.type === "mcp" ? toolRegistry.declareMcpServer(tool.mcp_id, tool) : toolRegistry.declareTool(tool);
  return [
    declared ??
      addPlaceholderTool(builder, base.id, name, tool.type ? describeType(tool) : "it is not in the file", description),
  ];
}

function readFunction({ builder, toolRegistry }: GraphContext, base: NodeBase, node: JsonObject): VoiceNode {
  const definition = toolRegistry.findTool(node.tool_id);
  if (definition?.type === "end_call") return { ...base, type: "end", ...readSpeech(builder, base, node) };
  if (definition?.type === "extract_dynamic_variable")
    return { ...base, type: "condition", extract: declareVariables(builder, definition) };
  if (definition?.type === "transfer_call") return readTransfer(builder, base, { ...definition, ...node });
  const tool = definition && toolRegistry.declareTool(definition);
  if (tool) return { ...buildRequestFields(builder, base, node), tool };
  return createUnsupportedNode(
    builder,
    base,
    node,
    definition ? describeType(definition) : "a function that is not in the file",
  );
}

function buildRequestFields(builder: WorkflowBuilder, base: NodeBase, node: JsonObject): NodeOf<"request"> {
  const { message, prompt } = readSpeech(builder, base, node);
  saveSpeechAsNote(builder, base, { prompt });
  return {
    ...base,
    type: "request",
    map: buildResponseMap(builder, Object.entries(asObject(node.response_variables))),
    wait: node.wait_for_result === false ? false : undefined,
    filler: message ?? (node.speak_during_execution ? FILLER : undefined),
  };
}

function createUnsupportedNode(
  builder: WorkflowBuilder,
  base: NodeBase,
  node: JsonObject,
  feature: string,
): NodeOf<"request"> {
  saveSpeechAsNote(builder, base, readInstruction(node));
  return {
    ...createPlaceholderNode(builder, base, feature),
    map: buildResponseMap(builder, Object.entries(asObject(node.response_variables))),
  };
}

/** Converts an End node. Inside a component, it becomes a condition node with an else edge to `exit`. */
function readEnd({ builder, exit }: GraphContext, base: NodeBase, node: JsonObject): VoiceNode {
  if (!exit) return { ...base, type: "end", ...readSpeech(builder, base, node) };
  saveSpeechAsNote(builder, base, readInstruction(node));
  builder.addEdge(base.id, exit, "else");
  return { ...base, type: "condition" };
}

function readTransfer(builder: WorkflowBuilder, base: NodeBase, node: JsonObject): NodeOf<"transfer"> {
  const [destination, option] = [asObject(node.transfer_destination), asObject(node.transfer_option)];
  const handoff = asObject(option.private_handoff_option ?? option.public_handoff_option);
  builder.warnUnsupportedFields(
    base.id,
    { ...destination, ...option },
    "type number prompt private_handoff_option public_handoff_option",
  );
  if (asNonBlankString(handoff.prompt)) {
    builder.addNote(base, `Briefing: ${handoff.prompt}`);
    builder.addWarning(
      base.id,
      "left-out",
      "A transfer briefing must be static text. Its prompt was imported as a note next to the node.",
    );
  }
  return {
    ...base,
    type: "transfer",
    ...readSpeech(builder, base, node),
    ...readTransferDestination(
      builder,
      base,
      asNonBlankString(destination.number, node.transfer_destination),
      asNonBlankString(destination.prompt),
    ),
    mode: String(option.type).includes("warm") ? "warm" : undefined,
    briefing: asNonBlankString(handoff.message),
  };
}

/** Restricts the destination to the numbers in the author's prompt, so a caller cannot supply an arbitrary number. */
function readTransferDestination(
  builder: WorkflowBuilder,
  base: NodeBase,
  number?: string,
  prompt?: string,
): { to?: string; extract?: string[] } {
  if (number || !prompt) return { to: number };
  const numberMatches = prompt.match(/\+?\(?\d[\d ().-]{7,}\d/g) ?? [];
  const numbers = [...new Set(numberMatches.map((text) => text.replace(/[^\d+]/g, "")))];
  if (numbers.length > 1) {
    const name = builder.variables.declare(`${base.id}_number`, { description: prompt, enum: numbers });
    return { to: `{{${name}}}`, extract: [name] };
  }
  builder.addNote(base, prompt);
  builder.addWarning(
    base.id,
    "changed",
    "Prompt-based transfer destinations are unsupported. The prompt was imported as a note; check the node's destination number.",
  );
  return { to: numbers[0] ?? /\{\{[^{}]+\}\}/.exec(prompt)?.[0] };
}
