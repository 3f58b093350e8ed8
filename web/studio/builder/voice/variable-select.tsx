import { type ReactElement, useState } from "react";
import { Field } from "../../ui/field.tsx";
import { Select } from "../../ui/select.tsx";
import { Chip } from "../fields/chip.tsx";
import type { FieldProps } from "../fields/field-props.ts";
import { omitIfEmpty } from "../state/patch.ts";
import { NewVariableDialog } from "./new-variable-dialog.tsx";
import { useVariables } from "./use-variables.ts";
import { TYPE_TITLES } from "./variable-types.ts";

/** Sentinel option value. It is not a valid variable name. */
const NEW_VARIABLE_OPTION = "+";

interface VariableSelectProps {
  value?: string;
  onChange(name: string): void;
  placeholder?: string;
  excludedNames?: readonly string[];
  "aria-label"?: string;
}

/** Selects a variable, or opens a dialog to declare one. */
export function VariableSelect({
  onChange,
  excludedNames = [],
  placeholder = "Variable",
  ...rest
}: VariableSelectProps): ReactElement {
  const { variables } = useVariables();
  const [isCreating, setIsCreating] = useState(false);
  const options = variables
    .filter(({ name }) => !excludedNames.includes(name))
    .map(({ name, type, description }) => ({
      value: name,
      label: name,
      description: description || TYPE_TITLES[type],
    }));
  return (
    <>
      <Select
        value={undefined}
        {...rest}
        placeholder={placeholder}
        options={[...options, { value: NEW_VARIABLE_OPTION, label: "New variable…" }]}
        onChange={(name) => (name === NEW_VARIABLE_OPTION ? setIsCreating(true) : onChange(name))}
      />
      {isCreating && <NewVariableDialog onCreated={onChange} onClose={() => setIsCreating(false)} />}
    </>
  );
}

export function VariablesField({ label, hint, value = [], onChange }: FieldProps<string[]>): ReactElement {
  return (
    <Field label={label} hint={hint}>
      {value.length > 0 && (
        <div className="flex flex-wrap gap-1">
          {[...new Set(value)].map((name) => (
            <Chip
              key={name}
              text={name}
              onRemove={() => onChange(omitIfEmpty(value.filter((other) => other !== name)))}
            />
          ))}
        </div>
      )}
      <VariableSelect
        placeholder="Add a variable…"
        excludedNames={value}
        onChange={(name) => onChange([...value, name])}
      />
    </Field>
  );
}
