import type { ReactElement } from "react";
import type { NodeOf } from "../../../../../worker/voice/document.ts";
import { CONFIRMED_BY_DEFAULT } from "../../../../../worker/voice/variable.ts";
import { Field } from "../../../ui/field.tsx";
import type { FormProps } from "../../editor-definition.ts";
import { createFieldBinder } from "../../fields/field-props.ts";
import { NumberField } from "../../fields/number-field.tsx";
import { CollapsibleSection, Section } from "../../fields/section.tsx";
import { SwitchField } from "../../fields/switch-field.tsx";
import { TemplateField } from "../../fields/template-field.tsx";
import { useVariables } from "../use-variables.ts";
import { VariableSelect } from "../variable-select.tsx";
import { InputNodeFields } from "./input-node-fields.tsx";

export function CollectorForm(form: FormProps<NodeOf<"collector">>): ReactElement {
  const bindField = createFieldBinder(form);
  const type = useVariables().variables.find(({ name }) => name === form.value.variable)?.type;
  return (
    <>
      <Section>
        <Field label="Variable" hint="The caller can say it, or type it on the keypad.">
          <VariableSelect placeholder="Choose what to ask for…" {...bindField("variable")} />
        </Field>
        <TemplateField
          multiline
          label="Question"
          hint="Said word for word. Type {{ to use a variable."
          placeholder="What is your email address?"
          {...bindField("firstMessage")}
        />
        <SwitchField
          label="Read it back"
          hint="The value counts only once the caller agrees."
          defaultValue={CONFIRMED_BY_DEFAULT.has(type)}
          {...bindField("confirm")}
        />
        <NumberField
          integer
          label="Attempts"
          hint="After the last one, the call takes the error edge."
          placeholder="3"
          min={1}
          {...bindField("maxAttempts")}
        />
      </Section>
      <CollapsibleSection title="More options" defaultOpen={Boolean(form.value.prompt)}>
        <TemplateField
          multiline
          label="Prompt"
          hint="With no question above, a model asks in its own words from this."
          {...bindField("prompt")}
        />
        <InputNodeFields {...form} />
      </CollapsibleSection>
    </>
  );
}
