import type { ReactElement } from "react";
import type { NodeOf } from "../../../../../worker/voice/document.ts";
import type { FormProps } from "../../editor-definition.ts";
import { Group } from "../../fields/group.tsx";
import { JsonInput } from "../../fields/json-input.tsx";
import { Rows } from "../../fields/rows.tsx";
import { Section } from "../../fields/section.tsx";
import { useWorkingCopy } from "../../fields/use-working-copy.ts";
import { omitIfEmpty } from "../../state/patch.ts";
import { VariableSelect } from "../variable-select.tsx";

type Assignment = NonNullable<NodeOf<"set">["assign"]>[number];

const EMPTY_ASSIGNMENT: Assignment = { variable: "", value: "" };

export function SetForm({ value: node, onChange }: FormProps<NodeOf<"set">>): ReactElement {
  const { copy, setCopy } = useWorkingCopy(
    node.assign,
    (assign) => onChange({ assign }),
    (assign) => assign ?? [EMPTY_ASSIGNMENT],
    (rows) => ({ value: omitIfEmpty(rows.filter((row) => row.variable)) }),
  );
  return (
    <Section>
      <Group
        label="Assignments"
        hint="Made in order. A value can calculate, as in {{ tries + 1 }}. The type Nothing clears the variable."
      >
        <Rows itemLabel="assignment" rows={copy} onChange={setCopy} emptyRow={EMPTY_ASSIGNMENT}>
          {(row, updateRow, name) => (
            <JsonInput
              name={name}
              value={row.value}
              onChange={(value) => updateRow({ ...row, value })}
              before={
                <VariableSelect
                  aria-label={`Variable of ${name}`}
                  value={row.variable}
                  onChange={(variable) => updateRow({ ...row, variable })}
                />
              }
            />
          )}
        </Rows>
      </Group>
    </Section>
  );
}
