import type { ReactElement } from "react";
import type { VoiceDocument } from "../../../../worker/voice/document.ts";
import type { Expectation } from "../../../../worker/voice/scenarios/scenario.ts";
import { createFieldBinder } from "../../builder/fields/field-props.ts";
import { Group } from "../../builder/fields/group.tsx";
import { ListField } from "../../builder/fields/list-field.tsx";
import { Rows } from "../../builder/fields/rows.tsx";
import { SelectField } from "../../builder/fields/select-field.tsx";
import { useDraft } from "../../builder/state/context.ts";
import { getNodeDisplayName } from "../../canvas/graph.ts";
import { Input } from "../../ui/input.tsx";
import { Select } from "../../ui/select.tsx";
import { Switch } from "../../ui/switch.tsx";
import { VariableValues } from "./variable-values.tsx";

const NO_OUTCOME_VALUE = " goes on";
const BUILT_IN_OUTCOMES = ["completed", "transferred", "silence", "error"];

interface ExpectationFormProps {
  value: Expectation | undefined;
  onChange(value: Expectation): void;
}

export function countChecks(expectation: Expectation = {}): number {
  return Object.values(expectation).filter((check) => check !== undefined).length;
}

export function ExpectationForm({ value = {}, onChange }: ExpectationFormProps): ReactElement {
  const { nodes, variables = [] } = useDraft((draft: VoiceDocument) => draft);
  const bindField = createFieldBinder({ value, onChange: (patch) => onChange({ ...value, ...patch }) });
  const nodeOptions = nodes.map((node) => ({ value: node.id, label: getNodeDisplayName(node) }));
  const outcomes = new Set([
    ...nodes.flatMap((node) => (node.type === "end" && node.outcome) || []),
    ...BUILT_IN_OUTCOMES,
  ]);
  return (
    <div className="grid grid-cols-1 gap-4">
      <div className="grid grid-cols-2 gap-3">
        <SelectField label="Rests at" emptyLabel="Any node" options={nodeOptions} {...bindField("node")} />
        <SelectField
          label="Outcome"
          emptyLabel="Any outcome"
          options={[
            { value: NO_OUTCOME_VALUE, label: "The call goes on" },
            ...[...outcomes].map((name) => ({ value: name, label: name })),
          ]}
          value={value.outcome === null ? NO_OUTCOME_VALUE : value.outcome}
          onChange={(outcome) => onChange({ ...value, outcome: outcome === NO_OUTCOME_VALUE ? null : outcome })}
        />
      </div>
      <ExactList label="Enters exactly these nodes" noun="node" {...bindField("path")}>
        {(id, onItemChange, name) => (
          <Select aria-label={name} value={id} options={nodeOptions} onChange={onItemChange} />
        )}
      </ExactList>
      <ExactList label="Says exactly these fixed lines" noun="line" {...bindField("said")}>
        {(text, onItemChange, name) => (
          <Input aria-label={name} value={text} onChange={(event) => onItemChange(event.target.value)} />
        )}
      </ExactList>
      <VariableValues label="Variables" variables={variables} {...bindField("variables")} />
      <div className="grid grid-cols-2 gap-3">
        <ListField label="Says these words" {...bindField("says")} />
        <ListField label="Never says" {...bindField("neverSays")} />
      </div>
    </div>
  );
}

interface ExactListProps {
  label: string;
  noun: string;
  value: string[] | undefined;
  onChange(value: string[] | undefined): void;
  children(item: string, onItemChange: (item: string) => void, name: string): ReactElement;
}

/** Edits an exact-match list expectation. An empty list is valid, so a switch distinguishes it from `undefined`. */
function ExactList({ label, noun, value, onChange, children }: ExactListProps): ReactElement {
  const toggle = (
    <Switch
      aria-label={label}
      checked={value !== undefined}
      onChange={(isEnabled) => onChange(isEnabled ? [] : undefined)}
    />
  );
  return (
    <Group label={label} action={toggle}>
      {value && (
        <Rows itemLabel={noun} rows={value} onChange={onChange} emptyRow="">
          {children}
        </Rows>
      )}
    </Group>
  );
}
