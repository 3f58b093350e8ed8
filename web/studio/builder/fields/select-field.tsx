import type { ReactElement } from "react";
import { Field } from "../../ui/field.tsx";
import { Select, type SelectOption } from "../../ui/select.tsx";
import type { FieldProps } from "./field-props.ts";

interface SelectFieldProps<Value extends string> extends FieldProps<Value> {
  options: readonly SelectOption<Value>[];
  /** If set, prepends an option with this label that unsets the field. */
  emptyLabel?: string;
}

export function SelectField<Value extends string>(props: SelectFieldProps<Value>): ReactElement {
  const { label, hint, placeholder, value, onChange, options, emptyLabel } = props;
  return (
    <Field label={label} hint={hint}>
      <Select<Value | "">
        placeholder={placeholder}
        value={value ?? ""}
        options={emptyLabel ? [{ value: "", label: emptyLabel }, ...options] : options}
        onChange={(next) => onChange(next || undefined)}
      />
    </Field>
  );
}
