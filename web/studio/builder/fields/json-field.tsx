import { type ReactElement, useState } from "react";
import { isJsonObject, type Json } from "../../../../worker/graph/json.ts";
import { omitIfEmpty } from "../state/patch.ts";
import type { FieldProps } from "./field-props.ts";
import { Group } from "./group.tsx";
import { JsonInput, ObjectInput } from "./json-input.tsx";
import { JsonText } from "./json-text.tsx";
import { SegmentedControl } from "./segmented-control.tsx";

export const JSON_VIEWS = [
  { value: "fields", label: "Fields" },
  { value: "json", label: "JSON" },
] as const;

export function JsonField({ label, hint, value, onChange }: FieldProps<Json>): ReactElement {
  const [view, setView] = useState<"fields" | "json">("fields");
  const viewToggle = (
    <SegmentedControl small label={`Edit ${label} as`} options={JSON_VIEWS} value={view} onChange={setView} />
  );
  return (
    <Group label={label} hint={hint} action={viewToggle}>
      {view === "json" ? (
        <JsonText label={`${label} as JSON`} value={value} onChange={onChange} />
      ) : value === undefined || isJsonObject(value) ? (
        <ObjectInput name="field" value={value ?? {}} onChange={(fields) => onChange(omitIfEmpty(fields))} />
      ) : (
        <JsonInput name={label} value={value} onChange={onChange} />
      )}
    </Group>
  );
}
