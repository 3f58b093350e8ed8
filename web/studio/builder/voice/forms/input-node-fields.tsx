import type { ReactElement } from "react";
import type { FormProps } from "../../editor-definition.ts";
import { createFieldBinder } from "../../fields/field-props.ts";
import { SwitchField } from "../../fields/switch-field.tsx";
import { TemplateField } from "../../fields/template-field.tsx";

/** The fields shared by conversation and collector nodes. */
export function InputNodeFields(
  form: FormProps<{ reprompt?: string; interruptible?: boolean; bargeIn?: boolean }>,
): ReactElement {
  const bindField = createFieldBinder(form);
  return (
    <>
      <TemplateField
        multiline
        label="Reprompt"
        hint="Said when it has to ask again and no reply is generated."
        placeholder="The same question again"
        {...bindField("reprompt")}
      />
      <SwitchField
        defaultValue
        label="Globals can interrupt"
        hint="An urgent global always can."
        {...bindField("interruptible")}
      />
      <SwitchField
        defaultValue
        label="Caller can talk over it"
        hint="Turn off for wording that must be heard in full."
        {...bindField("bargeIn")}
      />
    </>
  );
}
