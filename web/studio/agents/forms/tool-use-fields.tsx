import type { ReactElement } from "react";
import { AGENT_DEFAULTS, type AgentDocument, type AgentNodeOf } from "../../../../worker/agents/document.ts";
import { buildGraphIndex, getNodeTool } from "../../../../worker/agents/graph-index.ts";
import type { FormProps } from "../../builder/editor-definition.ts";
import { createFieldBinder } from "../../builder/fields/field-props.ts";
import { NumberField } from "../../builder/fields/number-field.tsx";
import { useDraft } from "../../builder/state/context.ts";
import { ChoiceField } from "./choice-field.tsx";

const TOOL_CHOICES = {
  auto: { label: "The model decides" },
  required: { label: "Must call a tool first" },
  none: { label: "Never call a tool" },
};
const TOOL_ERROR_POLICIES = {
  continue: { label: "Tell the model", description: "It sees the error, and can try something else." },
  fail: { label: "Fail this node", description: "The run takes this node's error edge, if it has one." },
};

/**
 * Returns the tool names exposed to the agent's model. MCP tools are included only if named in `operation` or `allow`.
 */
function getToolNames(document: AgentDocument, agentId: string): string[] {
  const graphIndex = buildGraphIndex(document);
  return (graphIndex.indexedNodes.get(agentId)?.uses ?? []).flatMap(({ edge, to: { node } }) => {
    if (node.type !== "tool") return edge.toolName || node.id;
    const tool = getNodeTool(graphIndex, node);
    return tool?.type === "mcp" ? (node.operation ?? tool.allow ?? []) : (tool?.name ?? []);
  });
}

export function ToolUseFields(form: FormProps<AgentNodeOf<"agent">>): ReactElement {
  const bindField = createFieldBinder(form);
  const names = getToolNames(
    useDraft((draft: AgentDocument) => draft),
    form.value.id,
  );
  const forcedToolChoices = Object.fromEntries(names.map((name) => [name, { label: `Must call ${name} first` }]));
  return (
    <>
      <p className="text-xs text-muted">
        To give this agent a tool, draw an edge from it to a Tool or to another Agent.
      </p>
      <ChoiceField<string>
        label="Tool choice"
        choices={{ ...TOOL_CHOICES, ...forcedToolChoices }}
        defaultValue="auto"
        {...bindField("toolChoice")}
      />
      <NumberField
        integer
        label="Most rounds of tool calls"
        hint="After these, it must answer with what it has."
        placeholder={`${AGENT_DEFAULTS.maxIterations}`}
        min={1}
        max={AGENT_DEFAULTS.maxIterations}
        {...bindField("maxIterations")}
      />
      <ChoiceField
        label="When a tool fails"
        choices={TOOL_ERROR_POLICIES}
        defaultValue="continue"
        {...bindField("onToolError")}
      />
    </>
  );
}
