import type { ReactElement } from "react";
import type { NodeOf } from "../../../../../worker/voice/document.ts";
import type { FormProps } from "../../editor-definition.ts";
import { createFieldBinder } from "../../fields/field-props.ts";
import { Section } from "../../fields/section.tsx";
import { SelectField } from "../../fields/select-field.tsx";
import { TemplateField } from "../../fields/template-field.tsx";
import { FinalMessageFields } from "./final-message-fields.tsx";

const MODES = [
  { value: "cold", label: "Cold", description: "The caller is put straight through" },
  { value: "warm", label: "Warm", description: "Whoever answers hears a briefing first" },
] as const;

export function TransferForm(form: FormProps<NodeOf<"transfer">>): ReactElement {
  const bindField = createFieldBinder(form);
  const { mode = "cold", briefing } = form.value;
  return (
    <Section>
      <TemplateField
        label="Number"
        hint="Busy or no answer takes the error edge."
        placeholder="+1 415 555 0100"
        {...bindField("to")}
      />
      <SelectField label="Mode" options={MODES} {...bindField("mode")} value={mode} />
      {(mode === "warm" || briefing) && (
        <TemplateField
          multiline
          label="Briefing"
          hint="Said to whoever answers a warm transfer."
          {...bindField("briefing")}
        />
      )}
      <FinalMessageFields example="Let me put you through." {...form} />
    </Section>
  );
}
