import type { ReactNode } from "react";

/** Props for an optional document field. Clearing the control calls `onChange(undefined)`. */
export interface FieldProps<Value> {
  label: string;
  hint?: ReactNode;
  placeholder?: string;
  value: Value | undefined;
  onChange(value: Value | undefined): void;
}

type Binding<Value, Key extends keyof Value> = { value: Value[Key]; onChange(value: Value[Key] | undefined): void };

/** Returns a function that binds a control to one key of `form.value`: `<TextField {...bindField("outcome")} />`. */
export function createFieldBinder<Value>(form: {
  value: Value;
  onChange(patch: Partial<Value>): void;
}): <Key extends keyof Value>(key: Key) => Binding<Value, Key> {
  return (key) => ({
    value: form.value[key],
    onChange: (next) => form.onChange({ [key]: next } as Partial<Value>),
  });
}
