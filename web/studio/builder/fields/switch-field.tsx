import type { ReactElement } from "react";
import { Field } from "../../ui/field.tsx";
import { Switch } from "../../ui/switch.tsx";
import type { FieldProps } from "./field-props.ts";

/** A switch for an optional boolean. Setting it to `defaultValue` unsets the field. */
export function SwitchField(props: FieldProps<boolean> & { defaultValue?: boolean }): ReactElement {
  const { label, hint, value, onChange, defaultValue = false } = props;
  return (
    <Field inline label={label} hint={hint}>
      <Switch
        checked={value ?? defaultValue}
        onChange={(checked) => onChange(checked === defaultValue ? undefined : checked)}
      />
    </Field>
  );
}
