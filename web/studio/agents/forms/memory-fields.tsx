import { type ReactElement, useState } from "react";
import { AGENT_DEFAULTS, type MemorySettings } from "../../../../worker/agents/document.ts";
import type { FormProps } from "../../builder/editor-definition.ts";
import { createFieldBinder, type FieldProps } from "../../builder/fields/field-props.ts";
import { Group } from "../../builder/fields/group.tsx";
import { NumberField } from "../../builder/fields/number-field.tsx";
import { Rows } from "../../builder/fields/rows.tsx";
import { SegmentedControl } from "../../builder/fields/segmented-control.tsx";
import { useSuggestions } from "../../builder/fields/suggestions.tsx";
import { SwitchField } from "../../builder/fields/switch-field.tsx";
import { TemplateField } from "../../builder/fields/template-field.tsx";
import { TemplateInput } from "../../builder/fields/template-input.tsx";
import { applyGroupPatch, omitIfEmpty } from "../../builder/state/patch.ts";
import { ChoiceField } from "./choice-field.tsx";

type Message = NonNullable<MemorySettings["messages"]>[number];

const UNITS = { tokens: { label: "Tokens" }, messages: { label: "Messages" } };
const DEFAULT_LIMITS = { tokens: AGENT_DEFAULTS.memoryLimit.max, messages: 40 };
const TRIM_STRATEGIES = {
  drop_oldest: { label: "Drop the oldest" },
  drop_middle: { label: "Drop the middle", description: "The opening of the conversation is kept." },
};
const ROLES = [
  { value: "user", label: "User" },
  { value: "assistant", label: "Assistant" },
  { value: "system", label: "System" },
] as const;

export function MemoryFields({ value, onChange }: Omit<FieldProps<MemorySettings>, "label">): ReactElement {
  const getSuggestions = useSuggestions();
  const memory = value ?? {};
  const updateMemory = (patch: Partial<MemorySettings>): void => onChange(applyGroupPatch(value, patch));

  function setMemoryEnabled(isEnabled: boolean | undefined): void {
    const chatIdPath = getSuggestions().findLast(({ path }) => path.endsWith(".chat_id"))?.path ?? "input.chat_id";
    updateMemory(
      isEnabled
        ? { id: `{{ ${chatIdPath} }}` }
        : { id: undefined, limit: undefined, trim: undefined, summarize: undefined },
    );
  }

  return (
    <>
      <SwitchField
        label="Remember the conversation"
        hint="Off, each run begins afresh."
        value={memory.id !== undefined}
        onChange={setMemoryEnabled}
      />
      {memory.id !== undefined && <StoredMemory value={memory} onChange={updateMemory} />}
      <Group label="Predefined messages" hint="Examples or context that open every conversation.">
        <Rows<Message>
          itemLabel="message"
          rows={memory.messages ?? []}
          emptyRow={{ role: memory.messages?.at(-1)?.role === "user" ? "assistant" : "user" }}
          onChange={(messages) => updateMemory({ messages: omitIfEmpty(messages) })}
        >
          {(message, replaceMessage, name) => (
            <div className="grid grid-cols-1 gap-1.5 rounded-lg border p-2">
              <SegmentedControl
                small
                label={`Role of ${name}`}
                options={ROLES}
                value={message.role}
                onChange={(role) => replaceMessage({ ...message, role })}
              />
              <TemplateInput
                multiline
                aria-label={`Text of ${name}`}
                value={message.content ?? message.text ?? ""}
                onChange={(content) => replaceMessage({ role: message.role, content })}
              />
            </div>
          )}
        </Rows>
      </Group>
    </>
  );
}

function StoredMemory(form: FormProps<MemorySettings>): ReactElement {
  const { value: memory, onChange } = form;
  const bindField = createFieldBinder(form);
  // Clearing the input removes `limit` from the document, so the unit is stored in component state.
  const [selectedUnit, setSelectedUnit] = useState(memory.limit?.type ?? "tokens");
  const type = memory.limit?.type ?? selectedUnit;
  return (
    <>
      <TemplateField
        code
        label="Memory ID"
        hint="Runs with the same ID share one memory."
        value={memory.id}
        onChange={(id = "") => onChange({ id })}
      />
      <div className="grid grid-cols-2 gap-3">
        <NumberField
          integer
          label="Keep at most"
          placeholder={`${AGENT_DEFAULTS.memoryLimit.max} tokens`}
          min={0}
          value={memory.limit?.max}
          onChange={(max) => onChange({ limit: max === undefined ? undefined : { type, max } })}
        />
        <ChoiceField
          label="Counted in"
          choices={UNITS}
          defaultValue="tokens"
          value={type}
          onChange={(unit = "tokens") => {
            setSelectedUnit(unit);
            onChange({ limit: { type: unit, max: DEFAULT_LIMITS[unit] } });
          }}
        />
      </div>
      <ChoiceField label="Past the limit" choices={TRIM_STRATEGIES} defaultValue="drop_oldest" {...bindField("trim")} />
      <SwitchField
        label="Summarise what is dropped"
        hint="This takes an extra model call."
        {...bindField("summarize")}
      />
    </>
  );
}
