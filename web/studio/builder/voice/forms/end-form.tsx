import type { ReactElement } from "react";
import type { NodeOf } from "../../../../../worker/voice/document.ts";
import type { FormProps } from "../../editor-definition.ts";
import { createFieldBinder } from "../../fields/field-props.ts";
import { Section } from "../../fields/section.tsx";
import { TextField } from "../../fields/text-field.tsx";
import { FinalMessageFields } from "./final-message-fields.tsx";

export function EndForm(form: FormProps<NodeOf<"end">>): ReactElement {
  return (
    <Section>
      <FinalMessageFields example="Thanks for calling. Goodbye." {...form} />
      <TextField
        label="Outcome"
        hint="A word to find and count these calls by."
        placeholder="completed"
        {...createFieldBinder(form)("outcome")}
      />
    </Section>
  );
}
