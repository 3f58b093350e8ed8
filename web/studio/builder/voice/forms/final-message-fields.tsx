import type { ReactElement } from "react";
import type { FormProps } from "../../editor-definition.ts";
import { createFieldBinder } from "../../fields/field-props.ts";
import { TemplateField } from "../../fields/template-field.tsx";

/** The fields for the final message before a transfer or hangup. */
export function FinalMessageFields({
  example,
  ...form
}: FormProps<{ message?: string; prompt?: string }> & { example: string }): ReactElement {
  const bindField = createFieldBinder(form);
  return (
    <>
      <TemplateField
        multiline
        label="Message"
        hint="Said word for word. Type {{ to use a variable."
        placeholder={example}
        {...bindField("message")}
      />
      <TemplateField
        multiline
        label="Prompt"
        hint="With no message, a model words one from this."
        {...bindField("prompt")}
      />
    </>
  );
}
