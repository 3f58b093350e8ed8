import { type ReactElement, useId } from "react";
import { Field } from "../../ui/field.tsx";
import { Input } from "../../ui/input.tsx";
import { Textarea } from "../../ui/textarea.tsx";
import type { FieldProps } from "./field-props.ts";
import { useWorkingCopy } from "./use-working-copy.ts";

interface TextFieldProps extends FieldProps<string> {
  multiline?: boolean;
  /** Autocomplete values for the input's `datalist`. */
  choices?: readonly string[];
  /** Returns an error message if `text` is invalid. Invalid text is not passed to `onChange`. */
  check?(text: string): string | undefined;
}

/** Edits a plain string, without template syntax. */
export function TextField(props: TextFieldProps): ReactElement {
  const { label, hint, placeholder, value, onChange, multiline, choices, check } = props;
  const listId = useId();
  const { copy, errorMessage, setCopy } = useWorkingCopy(
    value,
    onChange,
    (text) => text ?? "",
    (text) => {
      const validationError = text ? check?.(text) : undefined;
      return validationError ? { errorMessage: validationError } : { value: text || undefined };
    },
  );
  const control = {
    placeholder,
    value: copy,
    onChange: (event: { target: { value: string } }) => setCopy(event.target.value),
  };
  return (
    <Field label={label} hint={hint} error={errorMessage}>
      {multiline ? <Textarea {...control} /> : <Input {...control} list={choices && listId} />}
      {choices && (
        <datalist id={listId}>
          {choices.map((choice) => (
            <option key={choice} value={choice} />
          ))}
        </datalist>
      )}
    </Field>
  );
}
