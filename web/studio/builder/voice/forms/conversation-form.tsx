import type { ReactElement } from "react";
import type { NodeOf, VoiceDocument } from "../../../../../worker/voice/document.ts";
import type { FormProps } from "../../editor-definition.ts";
import { CheckList } from "../../fields/check-list.tsx";
import { createFieldBinder } from "../../fields/field-props.ts";
import { Group } from "../../fields/group.tsx";
import { CollapsibleSection, Section } from "../../fields/section.tsx";
import { SwitchField } from "../../fields/switch-field.tsx";
import { TemplateField } from "../../fields/template-field.tsx";
import { useDraft } from "../../state/context.ts";
import { omitIfEmpty } from "../../state/patch.ts";
import { VariablesField } from "../variable-select.tsx";
import { InputNodeFields } from "./input-node-fields.tsx";

export function ConversationForm(form: FormProps<NodeOf<"conversation">>): ReactElement {
  const { value: node, onChange } = form;
  const bindField = createFieldBinder(form);
  const tools = useDraft((draft: VoiceDocument) => draft.tools) ?? [];
  return (
    <>
      <Section>
        <TemplateField
          multiline
          label="First message"
          hint="Said word for word. Type {{ to use a variable."
          placeholder="How can I help you today?"
          {...bindField("firstMessage")}
        />
        <TemplateField
          multiline
          label="Prompt"
          hint="Guides the replies that a model generates here."
          placeholder="Find out why they are calling."
          {...bindField("prompt")}
        />
        <VariablesField
          label="Must find out"
          hint="Prompt and else edges wait until each has a value."
          {...bindField("require")}
        />
        <VariablesField
          label="Also listen for"
          hint="Kept if the caller happens to say them."
          {...bindField("extract")}
        />
      </Section>
      <CollapsibleSection title="More options" defaultOpen={Boolean(node.tools?.length) || node.wait === false}>
        <Group
          label="Tools"
          hint={
            tools.length > 0
              ? "The model may call these while it is here."
              : "Declare one in the Tools tab to use it here."
          }
        >
          <CheckList
            items={tools}
            value={node.tools ?? []}
            onChange={(names) => onChange({ tools: omitIfEmpty(names) })}
          />
        </Group>
        <InputNodeFields {...form} />
        <SwitchField
          defaultValue
          label="Wait for the caller"
          hint="Turn off to speak and move straight on."
          {...bindField("wait")}
        />
      </CollapsibleSection>
    </>
  );
}
