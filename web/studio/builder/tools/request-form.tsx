import type { ReactElement } from "react";
import { getRequestMethod } from "../../../../worker/graph/request.ts";
import type { RequestTemplate } from "../../../../worker/graph/tool.ts";
import { EntriesField } from "../fields/entries-field.tsx";
import { createFieldBinder } from "../fields/field-props.ts";
import { JsonField } from "../fields/json-field.tsx";
import { NumberField } from "../fields/number-field.tsx";
import { SelectField } from "../fields/select-field.tsx";
import { TemplateField } from "../fields/template-field.tsx";
import { applyGroupPatch } from "../state/patch.ts";
import { AuthForm } from "./auth-form.tsx";
import { SecretSuggestions } from "./secret-suggestions.tsx";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"].map((value) => ({ value, label: value }));

interface RequestFormProps {
  value: RequestTemplate | undefined;
  onChange(value: RequestTemplate | undefined): void;
}

export function RequestForm({ value = {}, onChange }: RequestFormProps): ReactElement {
  const bindField = createFieldBinder({ value, onChange: (patch) => onChange(applyGroupPatch(value, patch)) });
  const method = getRequestMethod(value);
  const hasBody = value.body !== undefined || !["GET", "HEAD"].includes(method);
  return (
    <SecretSuggestions>
      <TemplateField code label="URL" placeholder="https://api.example.com/orders/{{id}}" {...bindField("url")} />
      <div className="grid grid-cols-2 gap-3">
        <SelectField label="Method" options={METHODS} {...bindField("method")} value={method} />
        <NumberField
          integer
          label="Timeout (ms)"
          placeholder="10000"
          min={1}
          max={900_000}
          {...bindField("timeoutMs")}
        />
      </div>
      <AuthForm {...bindField("auth")} />
      <EntriesField label="Query" itemLabel="parameter" {...bindField("query")} />
      <EntriesField label="Headers" itemLabel="header" {...bindField("headers")} />
      {hasBody && <JsonField label="Body" {...bindField("body")} />}
    </SecretSuggestions>
  );
}
