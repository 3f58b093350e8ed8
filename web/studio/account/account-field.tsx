import type { ComponentProps, ReactElement } from "react";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";

/** Input attributes by field. Password managers identify each field by its `autoComplete` value. */
const INPUT_ATTRIBUTES = {
  name: { autoComplete: "name", maxLength: 100 },
  email: { type: "email", autoComplete: "username" },
  password: { type: "password", autoComplete: "current-password" },
  newPassword: { type: "password", autoComplete: "new-password", minLength: 10 },
} satisfies Record<string, ComponentProps<"input">>;

interface AccountFieldProps {
  kind: keyof typeof INPUT_ATTRIBUTES;
  label: string;
  value: string;
  /** If omitted, the field is read-only. */
  onChange?(value: string): void;
}

export function AccountField({ kind, label, value, onChange }: AccountFieldProps): ReactElement {
  return (
    <Field
      label={label}
      hint={kind === "newPassword" && `At least ${INPUT_ATTRIBUTES.newPassword.minLength} characters.`}
    >
      <Input
        required
        {...INPUT_ATTRIBUTES[kind]}
        readOnly={!onChange}
        value={value}
        onChange={(event) => onChange?.(event.target.value)}
      />
    </Field>
  );
}
