import { asNonBlankString, asNonBlankStrings, asNumber, asObject, asObjects } from "../../../graph/coerce.ts";
import type { JsonObject } from "../../../graph/json.ts";
import { LIMITS } from "../../../graph/limits.ts";
import { CLOCK_PATHS, type Importer } from "../importer.ts";
import { readPosition, type WorkflowBuilder } from "../workflow-builder.ts";
import { readGraph } from "./retell/graph.ts";

const SUPPORTED_FIELDS = `conversationFlow conversation_flow conversation_flow_id agent_id agent_name channel response_engine version
  base_version version_title version_description last_modification_timestamp is_published language timezone
  max_call_duration_ms reminder_trigger_ms reminder_max_count nodes tools mcps components notes start_node_id start_speaker
  global_prompt default_dynamic_variables knowledge_base_ids kb_config begin_tag_display_position tool_call_strict_mode`;

function getConversationFlow(file: JsonObject): JsonObject {
  return asObject(file.conversationFlow ?? file.conversation_flow ?? file);
}

export const retellImporter: Importer = {
  name: "retell",
  timezone: "America/Los_Angeles",
  builtIns: {
    user_number: ["call.from"],
    agent_number: ["call.to"],
    call_id: ["call.id"],
    call_type: ["call.channel"],
    session_type: ["call.channel"],
    "call.call_id": ["call.id"],
    "call.from_number": ["call.from"],
    "call.to_number": ["call.to"],
    current_time: CLOCK_PATHS,
    current_calendar: ["now.weekday", "now.date"],
    current_hour: ["now.time"],
  },

  canImport(file) {
    const flow = getConversationFlow(file);
    const nodes = asObjects(flow.nodes);
    return (
      nodes.length > 0 && (flow !== file || "start_node_id" in flow || nodes.some((node) => "instruction" in node))
    );
  },

  readFlow(file, builder) {
    const flow = getConversationFlow(file);
    builder.name = asNonBlankString(file.agent_name);
    builder.settings.globalPrompt = asNonBlankString(flow.global_prompt);
    readAgentSettings(file, builder);
    builder.start = readGraph(builder, flow);
    for (const [name, value] of Object.entries(asObject(flow.default_dynamic_variables))) {
      // Skip test defaults for built-ins: an imported variable would shadow the built-in value on every call.
      if (!Object.hasOwn(retellImporter.builtIns ?? {}, name)) builder.variables.setDefault(name, value);
      else
        builder.addWarning(
          undefined,
          "left-out",
          `"${name}" is a built-in variable, so its default value was not imported.`,
        );
    }
    for (const { content, display_position } of asObjects(flow.notes)) {
      builder.notes.push({
        id: builder.allocateId("note"),
        text: asNonBlankString(content) ?? "",
        position: readPosition(display_position),
      });
    }
    if (flow.start_speaker === "user")
      builder.addWarning(builder.start, "left-out", 'start_speaker: "user" is unsupported. The agent speaks first.');
    builder.warnKnowledgeBase(undefined, flow.knowledge_base_ids);
    builder.warnKnowledgeBase(undefined, file.knowledge_base_ids);
    builder.warnUnsupportedFields(undefined, { ...file, ...flow }, SUPPORTED_FIELDS);
  },
};

function readAgentSettings(agent: JsonObject, builder: WorkflowBuilder): void {
  const { settings } = builder;
  const { language, timezone } = agent;
  const [maxDurationMs, reminderDelayMs] = [
    asNumber(agent.max_call_duration_ms, 1),
    asNumber(agent.reminder_trigger_ms, 1),
  ];
  const reminderCount = asNumber(agent.reminder_max_count, 0);
  settings.timezone = asNonBlankString(timezone);
  const [first, ...others] = asNonBlankStrings([language ?? []].flat());
  if (first !== "multi" && others.length === 0) settings.language = first;
  if (maxDurationMs) {
    settings.maxMinutes = Math.min(maxDurationMs / 60_000, LIMITS.callMinutes);
    if (maxDurationMs / 60_000 > LIMITS.callMinutes)
      builder.addWarning(
        undefined,
        "changed",
        `The maximum call duration was reduced to the limit of ${LIMITS.callMinutes} minutes.`,
      );
  }
  settings.silence = {
    seconds: reminderDelayMs && reminderDelayMs / 1000,
    reminders: Number.isSafeInteger(reminderCount) ? reminderCount : undefined,
  };
}
