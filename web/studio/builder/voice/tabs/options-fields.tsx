import { type ReactElement, useState } from "react";
import type { Json } from "../../../../../worker/graph/json.ts";
import type { Variable } from "../../../../../worker/voice/variable.ts";
import type { FormProps } from "../../editor-definition.ts";
import { Group } from "../../fields/group.tsx";
import { JsonInput } from "../../fields/json-input.tsx";
import { ListField } from "../../fields/list-field.tsx";
import { Rows } from "../../fields/rows.tsx";
import { SegmentedControl } from "../../fields/segmented-control.tsx";
import { SuggestionsProvider } from "../../fields/suggestions.tsx";
import { TemplateField } from "../../fields/template-field.tsx";
import { omitIfEmpty } from "../../state/patch.ts";

const SOURCES = [
  { value: "any", label: "Anything" },
  { value: "list", label: "A fixed list" },
  { value: "template", label: "From a variable" },
] as const;

type Source = (typeof SOURCES)[number]["value"];

export function OptionsFields({ value: { type, options, label }, onChange }: FormProps<Variable>): ReactElement {
  const [preferredSource, setPreferredSource] = useState<Source>("any");
  const source = options === undefined ? preferredSource : typeof options === "string" ? "template" : "list";
  const list = Array.isArray(options) ? options : undefined;
  const isNumeric = type === "integer" || type === "number";
  const stringOptions = (list ?? []).filter((option) => typeof option === "string");
  const isStringList = !isNumeric && type !== "json" && stringOptions.length === (list?.length ?? 0);

  function setOptions(next: Variable["options"]): void {
    setPreferredSource(source);
    onChange({ options: next });
  }

  function selectSource(next: Source): void {
    setPreferredSource(next);
    onChange({ options: undefined, label: undefined });
  }

  return (
    <>
      <Group label="Allowed values">
        <SegmentedControl label="Allowed values" options={SOURCES} value={source} onChange={selectSource} />
      </Group>
      {source === "list" && isStringList && (
        <ListField splitsAtCommas label="Options" value={omitIfEmpty(stringOptions)} onChange={setOptions} />
      )}
      {source === "list" && !isStringList && (
        <Rows<Json>
          itemLabel="option"
          rows={list ?? []}
          emptyRow={isNumeric ? 0 : ""}
          onChange={(rows) => setOptions(omitIfEmpty(rows))}
        >
          {(option, updateRow, name) => <JsonInput name={name} value={option} onChange={updateRow} />}
        </Rows>
      )}
      {source === "template" && (
        <TemplateField
          code
          label="Options"
          hint="A list, such as one stored from a response."
          placeholder="{{slots}}"
          value={typeof options === "string" ? options : undefined}
          onChange={setOptions}
        />
      )}
      {(source === "template" || (source === "list" && !isStringList) || label) && (
        <SuggestionsProvider getSuggestions={() => [{ path: "option", description: "One of the options" }]}>
          <TemplateField
            code
            label="How an option is named"
            hint="The caller picks by this name, or by position."
            placeholder="{{option.time}}"
            value={label}
            onChange={(text) => onChange({ label: text })}
          />
        </SuggestionsProvider>
      )}
    </>
  );
}
