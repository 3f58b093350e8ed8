import type { ReactElement } from "react";
import { LIMITS } from "../../../../../worker/graph/limits.ts";
import { DEFAULT_SETTINGS, type VoiceDocument, type VoiceSettings } from "../../../../../worker/voice/document.ts";
import { isTimezone } from "../../../../../worker/voice/validator/settings.ts";
import { Notice } from "../../../ui/notice.tsx";
import { createFieldBinder } from "../../fields/field-props.ts";
import { ModelField } from "../../fields/model-field.tsx";
import { NumberField } from "../../fields/number-field.tsx";
import { Section } from "../../fields/section.tsx";
import { SwitchField } from "../../fields/switch-field.tsx";
import { TemplateField } from "../../fields/template-field.tsx";
import { TextField } from "../../fields/text-field.tsx";
import { WorkflowField } from "../../fields/workflow-field.tsx";
import { useDraft, useEditor, useEditorState } from "../../state/context.ts";
import { applyGroupPatch, applyPatch } from "../../state/patch.ts";
import { SpeechForm } from "./speech-form.tsx";

export function SettingsTab(): ReactElement {
  const editor = useEditor();
  const settings = useDraft((draft: VoiceDocument) => draft.settings) ?? {};
  const speech = useEditorState((state) => state.content.speech);
  const languageIssues = useEditorState((state) => state.issues).filter(({ code }) => code === "unsupported-language");

  function updateSettings(patch: Partial<VoiceSettings>): void {
    editor.edit<VoiceDocument>(
      (draft) => applyPatch(draft, { settings: applyGroupPatch(draft.settings, patch) }),
      `settings ${Object.keys(patch)}`,
    );
  }

  const bindField = createFieldBinder({ value: settings, onChange: updateSettings });
  const bindDirectorField = createFieldBinder({
    value: settings.director ?? {},
    onChange: (patch) => updateSettings({ director: applyGroupPatch(settings.director, patch) }),
  });
  const bindSilenceField = createFieldBinder({
    value: settings.silence ?? {},
    onChange: (patch) => updateSettings({ silence: applyGroupPatch(settings.silence, patch) }),
  });
  const defaults = DEFAULT_SETTINGS;

  return (
    <>
      <Section title="Settings">
        <TemplateField
          multiline
          label="Global Prompt"
          hint="Goes before each node's own prompt."
          placeholder="You take orders for a bakery. Keep answers short."
          {...bindField("globalPrompt")}
        />
      </Section>
      <Section title="Director" description="Picks out variables and chooses edges when rules alone cannot.">
        <ModelField label="Director model" placeholder="Default" {...bindDirectorField("model")} />
        <div className="grid grid-cols-2 gap-3">
          <NumberField
            label="Temperature"
            placeholder="Default"
            min={0}
            max={2}
            {...bindDirectorField("temperature")}
          />
          <NumberField
            integer
            label="Deadline (ms)"
            hint="Past it, the rules decide."
            placeholder="2500"
            min={100}
            max={15_000}
            {...bindDirectorField("timeoutMs")}
          />
        </div>
      </Section>
      <SpeechForm
        value={speech}
        onChange={(patch) => editor.change({ speech: applyPatch(speech, patch) }, `speech ${Object.keys(patch)}`)}
      />
      <Section title="Place and language">
        <TextField
          label="Time zone"
          hint="What “tomorrow at three” is worked out in."
          placeholder={defaults.timezone}
          choices={Intl.supportedValuesOf("timeZone")}
          check={(zone) => (isTimezone(zone) ? undefined : "Choose a zone such as Europe/London")}
          {...bindField("timezone")}
        />
        <div className="grid grid-cols-2 gap-3">
          <TextField
            label="Region"
            hint="For phone numbers and date order."
            placeholder={defaults.region}
            check={(code) => (/^[a-z]{2}$/i.test(code) ? undefined : "Use two letters, such as GB")}
            value={settings.region}
            onChange={(code) => updateSettings({ region: code?.toUpperCase() })}
          />
          <TemplateField
            label="Language"
            hint="A variable can switch it."
            placeholder="en"
            {...bindField("language")}
          />
        </div>
        {languageIssues.map(({ message }) => (
          <Notice key={message} tone="warning">
            {message}
          </Notice>
        ))}
      </Section>
      <Section title="Silence" description="After the last reminder, the call ends with the outcome “silence”.">
        <div className="grid grid-cols-2 gap-3">
          <NumberField
            label="Remind after (s)"
            placeholder={`${defaults.silence.seconds}`}
            min={1}
            {...bindSilenceField("seconds")}
          />
          <NumberField
            integer
            label="Reminders"
            placeholder={`${defaults.silence.reminders}`}
            min={0}
            {...bindSilenceField("reminders")}
          />
        </div>
        <TemplateField label="Reminder" placeholder={defaults.silence.message} {...bindSilenceField("message")} />
      </Section>
      <Section title="Recording">
        <SwitchField
          label="Record calls"
          hint="Many places require the caller's consent, so say so in your first message."
          {...bindField("recording")}
        />
      </Section>
      <Section title="Ending">
        <TemplateField
          multiline
          label="Error message"
          hint="Said when something fails and there is no error edge."
          placeholder={defaults.errorMessage}
          {...bindField("errorMessage")}
        />
        <NumberField
          label="Longest call (minutes)"
          placeholder={`${defaults.maxMinutes}`}
          min={0.1}
          max={LIMITS.callMinutes}
          {...bindField("maxMinutes")}
        />
        <WorkflowField
          label="After the call, run"
          hint="An agent workflow, with the call's record as its input."
          {...bindField("afterCall")}
        />
      </Section>
    </>
  );
}
