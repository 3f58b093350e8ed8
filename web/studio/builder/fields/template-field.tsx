import type { ReactElement } from "react";
import { parseTemplate } from "../../../../worker/graph/template/parse.ts";
import { Field } from "../../ui/field.tsx";
import type { FieldProps } from "./field-props.ts";
import { getSyntaxError } from "./syntax-error.ts";
import { TemplateInput } from "./template-input.tsx";

/**
 * Matches an unclosed `{{`, which triggers autocomplete and is not shown as a field error. The Issues tab reports it.
 */
const UNCLOSED_TAG_PATTERN = /\{\{(?![^{]*\}\})/;

export function TemplateField(props: FieldProps<string> & { multiline?: boolean; code?: boolean }): ReactElement {
  const { label, hint, value, onChange, ...rest } = props;
  return (
    <Field label={label} hint={hint} error={getSyntaxError(value?.replace(UNCLOSED_TAG_PATTERN, "  "), parseTemplate)}>
      <TemplateInput {...rest} value={value ?? ""} onChange={(text) => onChange(text || undefined)} />
    </Field>
  );
}
