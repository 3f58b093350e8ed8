import type { ReactElement } from "react";
import type { AgentNodeOf } from "../../../../worker/agents/document.ts";
import type { FormProps } from "../../builder/editor-definition.ts";
import { createFieldBinder } from "../../builder/fields/field-props.ts";
import { ModelField } from "../../builder/fields/model-field.tsx";
import { NumberField } from "../../builder/fields/number-field.tsx";
import { SchemaField } from "../../builder/fields/schema-field.tsx";
import { CollapsibleSection, Section } from "../../builder/fields/section.tsx";
import { SwitchField } from "../../builder/fields/switch-field.tsx";
import { TemplateField } from "../../builder/fields/template-field.tsx";
import { MemoryFields } from "./memory-fields.tsx";
import { ToolUseFields } from "./tool-use-fields.tsx";
import { VoiceFields } from "./voice-fields.tsx";

export function AgentForm(form: FormProps<AgentNodeOf<"agent">>): ReactElement {
  const { value: node, onChange } = form;
  const bindField = createFieldBinder(form);
  const hasAnyField = (...names: (keyof typeof node)[]): boolean => names.some((name) => node[name] !== undefined);
  return (
    <>
      <Section>
        <ModelField label="Model" {...bindField("model")} />
        <TemplateField
          multiline
          label="Instructions"
          placeholder="You help the customers of…"
          hint="Type {{ to use the output of an earlier node."
          {...bindField("system")}
        />
        <TemplateField label="Message" placeholder="The text that the node before gave" {...bindField("message")} />
      </Section>
      <CollapsibleSection title="Memory" defaultOpen={hasAnyField("memory")}>
        <MemoryFields {...bindField("memory")} />
      </CollapsibleSection>
      <CollapsibleSection title="Tool use" defaultOpen={hasAnyField("toolChoice", "maxIterations", "onToolError")}>
        <ToolUseFields {...form} />
      </CollapsibleSection>
      <CollapsibleSection title="Structured output" defaultOpen={hasAnyField("output")}>
        <SchemaField
          label="Output"
          itemLabel="field"
          hint={`The answer must have these fields. Later nodes read each as {{ ${node.id}.data.name }}.`}
          value={node.output}
          // Removing the last property unsets `output`, so the agent returns plain text.
          onChange={(output) => onChange({ output: JSON.stringify(output?.properties) === "{}" ? undefined : output })}
        />
      </CollapsibleSection>
      <CollapsibleSection
        title="Model options"
        defaultOpen={hasAnyField("temperature", "thinkingTokens", "cache", "stream")}
      >
        <div className="grid grid-cols-2 gap-3">
          <NumberField label="Temperature" placeholder="Default" min={0} max={2} {...bindField("temperature")} />
          <NumberField integer label="Thinking tokens" placeholder="Default" min={0} {...bindField("thinkingTokens")} />
        </div>
        <SwitchField
          label="Cache the prompt"
          hint="Long instructions cost less when they repeat."
          {...bindField("cache")}
        />
        <SwitchField
          defaultValue
          label="Stream the answer"
          hint="Words appear as they are written."
          {...bindField("stream")}
        />
      </CollapsibleSection>
      <CollapsibleSection title="Voice" defaultOpen={Boolean(node.voice)}>
        <VoiceFields {...bindField("voice")} />
      </CollapsibleSection>
    </>
  );
}
