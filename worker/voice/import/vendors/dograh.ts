import { asNonBlankString, asNonBlankStrings, asObject, asObjects } from "../../../graph/coerce.ts";
import type { JsonObject } from "../../../graph/json.ts";
import { toText } from "../../../graph/value.ts";
import type { VoiceNode } from "../../document.ts";
import { CLOCK_PATHS, type Importer } from "../importer.ts";
import {
  addMessageNode,
  addPlaceholderTool,
  createPlaceholderNode,
  type NodeBase,
  readBody,
  readRequest,
} from "../node-builders.ts";
import { readPosition, type WorkflowBuilder } from "../workflow-builder.ts";

const SUPPORTED_FIELDS = `name prompt greeting greeting_type is_start is_end is_static allow_interrupt add_global_prompt extraction_enabled
  extraction_prompt extraction_variables tool_uuids document_uuids enabled http_method endpoint_url custom_headers
  payload_template invalid validationMessage selected_through_edge hovered_through_edge wait_for_user_response`;

export const dograhImporter: Importer = {
  name: "dograh",
  builtIns: {
    caller_number: ["call.from"],
    called_number: ["call.to"],
    workflow_run_id: ["call.id"],
    current_time: CLOCK_PATHS,
    current_weekday: ["now.weekday"],
  },

  canImport: ({ nodes }) =>
    asObjects(nodes).some(({ type }) => type === "startCall" || type === "agentNode" || type === "endCall"),

  readFlow(file, builder) {
    builder.name = asNonBlankString(file.name);
    const { settings = [], steps = [] } = Object.groupBy(asObjects(file.nodes), ({ type }) =>
      type === "globalNode" ? "settings" : "steps",
    );
    builder.settings.globalPrompt = asNonBlankString(
      settings.map(({ data }) => toText(asObject(data).prompt)).join("\n\n"),
    );
    for (const node of steps) {
      const data = asObject(node.data);
      const base: NodeBase = {
        id: builder.claimId(asNonBlankString(node.id)),
        label: asNonBlankString(data.name),
        position: readPosition(node.position),
      };
      builder.addNode(readNode(builder, base, toText(node.type), data));
      if (node.type === "startCall" || data.is_start) builder.start ??= base.id;
      if (settings.length > 0 && data.add_global_prompt === false && node.type !== "endCall") {
        builder.addWarning(
          base.id,
          "changed",
          "add_global_prompt: false is unsupported. The global prompt applies to every node.",
        );
      }
      builder.warnKnowledgeBase(base.id, data.document_uuids);
      builder.warnUnsupportedFields(base.id, data, SUPPORTED_FIELDS);
    }
    for (const edge of asObjects(file.edges)) {
      const { condition, label, transition_speech: speech } = asObject(edge.data);
      const [from, to] = [
        builder.resolveId(asNonBlankString(edge.source) ?? ""),
        builder.resolveId(asNonBlankString(edge.target)),
      ];
      const anchor = builder.nodes.get(from);
      const next = anchor && asNonBlankString(speech) ? addMessageNode(builder, anchor, toText(speech), to) : to;
      builder.addEdge(from, next, "prompt", asNonBlankString(condition, label)).label = asNonBlankString(label);
    }
    builder.warnUnsupportedFields(undefined, file, "name nodes edges viewport");
  },
};

function readNode(builder: WorkflowBuilder, base: NodeBase, type: string, data: JsonObject): VoiceNode {
  const [message, prompt] = data.is_static
    ? [asNonBlankString(data.prompt)]
    : [asNonBlankString(data.greeting), asNonBlankString(data.prompt)];
  const extract = asObjects(data.extraction_enabled === false ? [] : data.extraction_variables)
    .filter(({ name }) => asNonBlankString(name))
    .map(({ name, type = "", prompt }) =>
      builder.variables.declare(toText(name), {
        type,
        description: asNonBlankString(prompt, data.extraction_prompt) ?? "",
      }),
    );
  if (type === "endCall") return { ...base, type: "end", message, prompt, extract };
  if (type === "trigger") return { ...base, type: "condition" };
  if (type === "webhook" && data.enabled !== false) {
    builder.addWarning(
      base.id,
      "changed",
      "The webhook is sent only when a call enters its node. To send it after every call, connect the node before each End node.",
    );
    const request = readRequest(data.endpoint_url, data.http_method, data.custom_headers, undefined);
    return { ...base, type: "request", request: { ...request, body: readBody(data.payload_template) }, wait: false };
  }
  if (type !== "startCall" && type !== "agentNode")
    return createPlaceholderNode(builder, base, `Dograh's ${type} step`);
  const tools = asNonBlankStrings(data.tool_uuids).map((id) =>
    addPlaceholderTool(builder, base.id, `tool_${id}`, "the export has only its id"),
  );
  return {
    ...base,
    type: "conversation",
    firstMessage: message,
    prompt,
    extract,
    tools,
    bargeIn: data.allow_interrupt === false ? false : undefined,
  };
}
