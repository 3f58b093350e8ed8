import type { ReactElement } from "react";
import type { VoiceEdge } from "../../../../../worker/voice/document.ts";
import type { FormProps } from "../../editor-definition.ts";
import { EquationField } from "../../fields/equation-field.tsx";
import { createFieldBinder } from "../../fields/field-props.ts";
import { DtmfField, PromptFields } from "./trigger-fields.tsx";

export function VoiceEdgeForm(form: FormProps<VoiceEdge>): ReactElement {
  const bindField = createFieldBinder(form);
  switch (form.value.type) {
    case "equation":
      return (
        <EquationField
          label="Equation"
          hint="Checked in code, before any other kind of edge."
          {...bindField("condition")}
        />
      );
    case "prompt":
      return (
        <>
          <PromptFields {...form} />
          <DtmfField {...bindField("digits")} />
        </>
      );
    case "else":
      return (
        <p className="text-muted">Taken when no other edge applies, once the node has all that it must find out.</p>
      );
    case "error":
      return (
        <p className="text-muted">Taken when a request or a transfer fails, or a collector runs out of attempts.</p>
      );
  }
}
