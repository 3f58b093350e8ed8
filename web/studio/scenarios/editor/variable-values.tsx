import type { ReactElement } from "react";
import type { Json, JsonObject } from "../../../../worker/graph/json.ts";
import { toText } from "../../../../worker/graph/value.ts";
import type { Variable } from "../../../../worker/voice/variable.ts";
import type { FieldProps } from "../../builder/fields/field-props.ts";
import { Group } from "../../builder/fields/group.tsx";
import { Rows } from "../../builder/fields/rows.tsx";
import { useWorkingCopy } from "../../builder/fields/use-working-copy.ts";
import { parseInputValue } from "../../test-call/input-variables.tsx";
import { Input } from "../../ui/input.tsx";
import { Select } from "../../ui/select.tsx";

type Entry = [name: string, text: string];

/** Edits values for a subset of `variables`, parsing each by its declared type. An empty input is null. */
export function VariableValues(props: FieldProps<JsonObject> & { variables: Variable[] }): ReactElement {
  const { label, hint, value, onChange, variables } = props;
  const parseEntry = ([name, text]: Entry): [string, Json] => {
    const variable = variables.find((declared) => declared.name === name);
    return [name, text === "" ? null : variable ? parseInputValue(variable, text) : text];
  };
  const { copy, setCopy } = useWorkingCopy(
    value,
    onChange,
    (values = {}) =>
      Object.entries(values).map(([name, variableValue]): Entry => [name, formatInputText(variableValue)]),
    (entries) => {
      const namedEntries = entries.filter(([name]) => name);
      return { value: namedEntries.length > 0 ? Object.fromEntries(namedEntries.map(parseEntry)) : undefined };
    },
  );
  const options = variables.map(({ name }) => ({ value: name, label: name }));
  return (
    <Group label={label} hint={hint}>
      <Rows<Entry> itemLabel="variable" rows={copy} onChange={setCopy} emptyRow={["", ""]}>
        {([name, text], onRowChange, row) => (
          <div className="grid grid-cols-2 gap-1.5">
            <Select
              aria-label={`Name of ${row}`}
              value={name}
              options={options}
              onChange={(next) => onRowChange([next, text])}
            />
            <Input
              aria-label={`Value of ${row}`}
              placeholder="No value"
              value={text}
              onChange={(event) => onRowChange([name, event.target.value])}
            />
          </div>
        )}
      </Rows>
    </Group>
  );
}

function formatInputText(value: Json): string {
  return typeof value === "object" && value !== null ? JSON.stringify(value) : toText(value);
}
