import type { ReactElement } from "react";
import { AGENT_DEFAULTS, type AgentDocument, type AgentEdge } from "../../../../worker/agents/document.ts";
import { ELSE } from "../../../../worker/agents/else-case.ts";
import type { FormProps } from "../../builder/editor-definition.ts";
import { createFieldBinder } from "../../builder/fields/field-props.ts";
import { SelectField } from "../../builder/fields/select-field.tsx";
import { TextField } from "../../builder/fields/text-field.tsx";
import { useDraft } from "../../builder/state/context.ts";
import { getCaseName } from "../appearance.ts";
import { MODE_METADATA } from "../modes.ts";
import { ChoiceField } from "./choice-field.tsx";

const EDGE_DESCRIPTIONS = {
  parallel: "Taken when the node succeeds. All of a node's parallel edges run at the same time.",
  tool: "The agent calls this tool when it needs to, as often as it needs to.",
  error: "Taken when the node fails. The next node reads the cause as {{ input.error.message }}.",
};

export function AgentEdgeForm(form: FormProps<AgentEdge>): ReactElement {
  const { value: edge } = form;
  const source = useDraft((draft: AgentDocument) => draft.nodes.find(({ id }) => id === edge.from));
  const target = useDraft((draft: AgentDocument) => draft.nodes.find(({ id }) => id === edge.to));
  if (edge.type === "conditional") {
    const cases = (source?.type === "switch" && source.cases) || [];
    const options = [
      ...cases.map((item) => ({ value: item.id, label: getCaseName(item) })),
      { value: ELSE, label: "Else: no case is true" },
    ];
    return (
      <SelectField
        label="Case"
        hint="Cases are written on the Switch."
        options={options}
        {...createFieldBinder(form)("case")}
      />
    );
  }
  // A stale `mode` from a previous target stays visible, so that the user can correct it.
  if (edge.type === "tool" && (target?.type === "agent" || edge.mode)) return <DelegationFields {...form} />;
  return <p className="text-muted">{EDGE_DESCRIPTIONS[edge.type]}</p>;
}

function DelegationFields(form: FormProps<AgentEdge>): ReactElement {
  const bindField = createFieldBinder(form);
  return (
    <>
      <ChoiceField label="Mode" choices={MODE_METADATA} defaultValue="sync" {...bindField("mode")} />
      <TextField label="Tool name" placeholder={form.value.to} {...bindField("toolName")} />
      <TextField
        multiline
        label="Tool description"
        hint="The model reads this to decide when to call the other agent."
        {...bindField("toolDescription")}
      />
      {form.value.mode === "async_bidir" && (
        <>
          <TextField
            label="Reply tool name"
            placeholder={AGENT_DEFAULTS.replyToolName}
            {...bindField("replyToolName")}
          />
          <TextField
            multiline
            label="Reply tool description"
            hint="The other agent reads this to decide when to send word back."
            {...bindField("replyToolDescription")}
          />
        </>
      )}
    </>
  );
}
