import type { ReactElement } from "react";
import { Field } from "../../ui/field.tsx";
import { Input } from "../../ui/input.tsx";
import type { FieldProps } from "./field-props.ts";
import { type ParseResult, useWorkingCopy } from "./use-working-copy.ts";

interface Range {
  min?: number;
  max?: number;
  integer?: boolean;
}

export function parseNumberInput(text: string, { min, max, integer }: Range = {}): ParseResult<number | undefined> {
  if (!text.trim()) return { value: undefined };
  const value = Number(text);
  const isNumber = integer ? Number.isSafeInteger(value) : Number.isFinite(value);
  if (isNumber && value >= (min ?? value) && value <= (max ?? value)) return { value };
  const range = min === undefined ? "" : max === undefined ? `, ${min} or more` : ` from ${min} to ${max}`;
  return { errorMessage: `Enter a ${integer ? "whole " : ""}number${range}` };
}

export function NumberField(props: FieldProps<number> & Range): ReactElement {
  const { label, hint, placeholder, value, onChange, ...range } = props;
  const { copy, errorMessage, setCopy } = useWorkingCopy(
    value,
    onChange,
    (number) => String(number ?? ""),
    (text) => parseNumberInput(text, range),
  );
  return (
    <Field label={label} hint={hint} error={errorMessage}>
      <Input
        inputMode="decimal"
        placeholder={placeholder}
        value={copy}
        onChange={(event) => setCopy(event.target.value)}
      />
    </Field>
  );
}
