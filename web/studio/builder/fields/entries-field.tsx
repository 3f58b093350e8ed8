import type { ReactElement } from "react";
import { Input } from "../../ui/input.tsx";
import type { FieldProps } from "./field-props.ts";
import { Group } from "./group.tsx";
import { Rows } from "./rows.tsx";
import { TemplateInput } from "./template-input.tsx";
import { useEntries } from "./use-entries.ts";

type Entry = string | number | boolean;

/** Edits key-value pairs whose values are templates, such as HTTP headers. */
export function EntriesField(props: FieldProps<Record<string, Entry>> & { itemLabel: string }): ReactElement {
  const { label, hint, itemLabel, value, onChange } = props;
  const { copy, errorMessage, setCopy } = useEntries(value, onChange);
  return (
    <Group label={label} hint={hint} error={errorMessage}>
      <Rows<[string, Entry]> itemLabel={itemLabel} rows={copy} onChange={setCopy} emptyRow={["", ""]}>
        {([key, entry], updateRow, name) => (
          <div className="grid grid-cols-[2fr_3fr] items-start gap-1.5">
            <Input
              aria-label={`Name of ${name}`}
              placeholder="Name"
              value={key}
              onChange={(event) => updateRow([event.target.value, entry])}
            />
            <TemplateInput
              aria-label={`Value of ${name}`}
              placeholder="Value"
              value={String(entry)}
              onChange={(text) => updateRow([key, text])}
            />
          </div>
        )}
      </Rows>
    </Group>
  );
}
