import type { ReactElement } from "react";
import { AGENT_DEFAULTS, type AgentDocument, MAX_TIMEOUT_SECONDS } from "../../../../worker/agents/document.ts";
import { NumberField } from "../../builder/fields/number-field.tsx";
import { Section } from "../../builder/fields/section.tsx";
import { useDraft, useEditor } from "../../builder/state/context.ts";
import { applyGroupPatch, applyPatch } from "../../builder/state/patch.ts";

export function SettingsTab(): ReactElement {
  const editor = useEditor();
  const settings = useDraft((draft: AgentDocument) => draft.settings);
  const setTimeoutSeconds = (timeoutSeconds: number | undefined): void =>
    editor.edit<AgentDocument>(
      (draft) => applyPatch(draft, { settings: applyGroupPatch(settings, { timeoutSeconds }) }),
      "timeout",
    );
  return (
    <Section title="Settings">
      <NumberField
        label="Time limit (seconds)"
        hint="A run that works for longer fails. Waiting for an approval does not count."
        placeholder={`${AGENT_DEFAULTS.timeoutSeconds}`}
        min={1}
        max={MAX_TIMEOUT_SECONDS}
        value={settings?.timeoutSeconds}
        onChange={setTimeoutSeconds}
      />
    </Section>
  );
}
