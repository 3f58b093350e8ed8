import type { ReactElement } from "react";
import type { FieldProps } from "../../builder/fields/field-props.ts";
import { SelectField } from "../../builder/fields/select-field.tsx";

interface ChoiceFieldProps<Value extends string> extends FieldProps<NoInfer<Value>> {
  choices: Record<Value, { label: string; description?: string }>;
  /** The default value. Selecting it unsets the field. */
  defaultValue: NoInfer<Value>;
}

/** A select that shows the selected option's description as its hint. */
export function ChoiceField<Value extends string>(props: ChoiceFieldProps<Value>): ReactElement {
  const { label, choices, defaultValue, value = defaultValue, onChange } = props;
  return (
    <SelectField
      label={label}
      hint={Object.hasOwn(choices, value) && choices[value].description}
      options={(Object.keys(choices) as Value[]).map((key) => ({ value: key, ...choices[key] }))}
      value={value}
      onChange={(next) => onChange(next === defaultValue ? undefined : next)}
    />
  );
}
