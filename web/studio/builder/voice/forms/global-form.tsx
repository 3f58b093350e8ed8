import type { ReactElement } from "react";
import type { Global, VoiceNode } from "../../../../../worker/voice/document.ts";
import type { FormProps } from "../../editor-definition.ts";
import { EquationField } from "../../fields/equation-field.tsx";
import { createFieldBinder } from "../../fields/field-props.ts";
import { ListField } from "../../fields/list-field.tsx";
import { NumberField } from "../../fields/number-field.tsx";
import { Section } from "../../fields/section.tsx";
import { SegmentedControl } from "../../fields/segmented-control.tsx";
import { SwitchField } from "../../fields/switch-field.tsx";
import { applyPatch } from "../../state/patch.ts";
import { GlobalOrder } from "./global-order.tsx";
import { DtmfField, PromptFields } from "./trigger-fields.tsx";

const TYPES = [
  { value: "keywords", label: "Keywords" },
  { value: "prompt", label: "Prompt" },
  { value: "equation", label: "Equation" },
] as const;

export function GlobalForm({ value: node, onChange }: FormProps<VoiceNode>): ReactElement {
  const canReturn = node.type !== "transfer" && node.type !== "end";
  return (
    <Section>
      <SwitchField
        label="Global"
        hint={`Any part of the call can jump here.${canReturn ? " With no edges, it then goes back." : ""}`}
        value={Boolean(node.global)}
        onChange={(checked) => onChange({ global: checked ? { type: "keywords" } : undefined })}
      />
      {node.global && <Trigger global={node.global} onChange={(global) => onChange({ global })} />}
      {node.global && <GlobalOrder node={node} />}
    </Section>
  );
}

function Trigger({ global, onChange }: { global: Global; onChange(global: Global): void }): ReactElement {
  const updateGlobal = (patch: Partial<Global>): void => onChange(applyPatch(global, patch));
  const bindField = createFieldBinder<Global>({ value: global, onChange: updateGlobal });
  const { digits, cooldown, urgent } = global;
  return (
    <>
      <SegmentedControl
        label="What triggers it"
        options={TYPES}
        value={global.type}
        onChange={(type) => onChange(applyPatch<Global>({ type }, { digits, cooldown, urgent }))}
      />
      {global.type === "keywords" && (
        <ListField
          splitsAtCommas
          label="Keywords"
          hint="Whole words, in any case. “Not” or “no” just before one cancels it."
          value={global.keywords}
          onChange={(keywords) => updateGlobal({ keywords })}
        />
      )}
      {global.type === "prompt" && <PromptFields value={global} onChange={updateGlobal} />}
      {global.type === "equation" && (
        <EquationField
          label="Equation"
          hint="Fires once each time it turns true."
          value={global.condition}
          onChange={(condition) => updateGlobal({ condition })}
        />
      )}
      <div className="grid grid-cols-2 gap-3">
        <NumberField
          integer
          label="Cooldown"
          hint="Turns before it can fire again."
          placeholder="0"
          min={0}
          {...bindField("cooldown")}
        />
        <DtmfField {...bindField("digits")} />
      </div>
      <SwitchField label="Urgent" hint="Wins over an answer given in the same breath." {...bindField("urgent")} />
    </>
  );
}
