import type { ReactElement } from "react";
import type { FormProps } from "../../editor-definition.ts";
import { createFieldBinder, type FieldProps } from "../../fields/field-props.ts";
import { ListField } from "../../fields/list-field.tsx";
import { TemplateField } from "../../fields/template-field.tsx";
import { TextField } from "../../fields/text-field.tsx";

/** Edits the natural-language condition of a prompt edge or a prompt global. */
export function PromptFields(form: FormProps<{ condition?: string; examples?: string[] }>): ReactElement {
  const bindField = createFieldBinder(form);
  return (
    <>
      <TemplateField
        multiline
        label="Condition"
        hint="In plain words. The Director judges it."
        placeholder="The caller wants to book"
        {...bindField("condition")}
      />
      <ListField
        label="Examples"
        hint="What callers say. These match at once, with no model."
        {...bindField("examples")}
      />
    </>
  );
}

export function DtmfField(props: Omit<FieldProps<string>, "label">): ReactElement {
  return (
    <TextField
      {...props}
      label="Keypad"
      hint="Pressing these keys chooses it too."
      check={(digits) => (/^[0-9*#]*$/.test(digits) ? undefined : "Use the keys 0 to 9, * and #")}
    />
  );
}
