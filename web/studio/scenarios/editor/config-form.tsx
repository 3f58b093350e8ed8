import type { ReactElement } from "react";
import type { VoiceDocument } from "../../../../worker/voice/document.ts";
import type { Scenario } from "../../../../worker/voice/scenarios/scenario.ts";
import type { FormProps } from "../../builder/editor-definition.ts";
import { createFieldBinder } from "../../builder/fields/field-props.ts";
import { Section } from "../../builder/fields/section.tsx";
import { SwitchField } from "../../builder/fields/switch-field.tsx";
import { TextField } from "../../builder/fields/text-field.tsx";
import { useDraft } from "../../builder/state/context.ts";
import { Field } from "../../ui/field.tsx";
import { Input } from "../../ui/input.tsx";
import { MocksForm } from "./mocks-form.tsx";
import { VariableValues } from "./variable-values.tsx";

export function ScenarioConfigForm(form: FormProps<Scenario>): ReactElement {
  const { value: scenario, onChange } = form;
  const bindField = createFieldBinder(form);
  const inputs =
    useDraft((draft: VoiceDocument) => draft.variables)?.filter((variable) => variable.input || variable.public) ?? [];
  // Also clears each turn's `now`, which was recorded relative to the previous start time.
  const setClock = (inputValue: string): void =>
    onChange({
      now: inputValue ? `${inputValue}:00Z` : undefined,
      turns: scenario.turns.map(({ now: _now, ...turn }) => turn),
    });
  return (
    <div className="self-start rounded-lg border bg-surface">
      <Section>
        <Field label="Name">
          <Input
            required
            maxLength={200}
            value={scenario.name}
            onChange={(event) => onChange({ name: event.target.value })}
          />
        </Field>
        <Field label="Clock, in UTC">
          <Input
            type="datetime-local"
            max="9999-12-31T23:59"
            defaultValue={scenario.now && new Date(scenario.now).toISOString().slice(0, 16)}
            onChange={(event) => setClock(event.target.value)}
          />
        </Field>
        <TextField
          label="Caller's number"
          value={scenario.call?.from}
          onChange={(from) => onChange({ call: { ...scenario.call, from } })}
        />
        {(inputs.length > 0 || scenario.variables) && (
          <VariableValues label="Inputs" variables={inputs} {...bindField("variables")} />
        )}
        <SwitchField
          defaultValue
          label="A model is configured"
          hint="Off, the rules read every turn."
          {...bindField("model")}
        />
      </Section>
      <MocksForm {...form} />
    </div>
  );
}
