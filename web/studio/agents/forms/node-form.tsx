import type { ReactElement } from "react";
import type { AgentNode } from "../../../../worker/agents/document.ts";
import type { FormProps } from "../../builder/editor-definition.ts";
import { Group } from "../../builder/fields/group.tsx";
import { ObjectInput } from "../../builder/fields/json-input.tsx";
import { SchemaField } from "../../builder/fields/schema-field.tsx";
import { CollapsibleSection, Section } from "../../builder/fields/section.tsx";
import { TextField } from "../../builder/fields/text-field.tsx";
import { omitIfEmpty } from "../../builder/state/patch.ts";
import { MERGE_STRATEGIES } from "../appearance.ts";
import { AgentForm } from "./agent-form.tsx";
import { ChoiceField } from "./choice-field.tsx";
import { SwitchForm } from "./switch-form.tsx";
import { ToolNodeForm } from "./tool-node-form.tsx";

export function AgentNodeForm({ value: node, onChange }: FormProps<AgentNode>): ReactElement {
  const hasTemplates = node.type === "agent" || node.type === "tool" || node.type === "switch";
  return (
    <>
      <NodeTypeFields value={node} onChange={onChange} />
      {node.type !== "note" && (hasTemplates || node.mappings) && (
        <CollapsibleSection title="Mappings" defaultOpen={Boolean(node.mappings)}>
          <Group label="Short names" hint="Name a value once, then write {{ name }} in this node's other fields.">
            <ObjectInput
              name="mapping"
              value={node.mappings ?? {}}
              onChange={(next) => onChange({ mappings: omitIfEmpty(next) })}
            />
          </Group>
        </CollapsibleSection>
      )}
    </>
  );
}

function NodeTypeFields({ value: node, onChange }: FormProps<AgentNode>): ReactElement {
  switch (node.type) {
    case "agent":
      return <AgentForm value={node} onChange={onChange} />;
    case "tool":
      return <ToolNodeForm value={node} onChange={onChange} />;
    case "switch":
      return <SwitchForm value={node} onChange={onChange} />;
    case "start":
      return (
        <Section>
          <SchemaField
            label="Inputs"
            itemLabel="input"
            hint="A run whose input does not fit is refused. A chat needs none: it gives text, chat_id and files."
            value={node.inputs}
            onChange={(inputs) => onChange({ inputs })}
          />
        </Section>
      );
    case "merge":
      return (
        <Section>
          <ChoiceField
            label="Strategy"
            choices={MERGE_STRATEGIES}
            defaultValue="auto"
            value={node.strategy}
            onChange={(strategy) => onChange({ strategy })}
          />
        </Section>
      );
    case "note":
      return (
        <Section>
          <TextField
            multiline
            label="Text"
            hint="A note never runs."
            value={node.text}
            onChange={(text) => onChange({ text })}
          />
        </Section>
      );
  }
}
