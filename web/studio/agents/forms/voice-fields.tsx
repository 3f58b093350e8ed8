import type { ReactElement } from "react";
import type { AgentVoice } from "../../../../worker/agents/document.ts";
import { createFieldBinder, type FieldProps } from "../../builder/fields/field-props.ts";
import { SwitchField } from "../../builder/fields/switch-field.tsx";
import { TextField } from "../../builder/fields/text-field.tsx";
import { applyGroupPatch } from "../../builder/state/patch.ts";
import { ChoiceField } from "./choice-field.tsx";

const PROVIDERS = {
  auto: { label: "Automatic", description: "The maker of the agent's model, if it has a voice." },
  openai: { label: "OpenAI Realtime" },
  gemini: { label: "Gemini Live" },
};

export function VoiceFields({ value, onChange }: Omit<FieldProps<boolean | AgentVoice>, "label">): ReactElement {
  const voice = typeof value === "object" ? value : {};
  const updateVoice = (patch: Partial<AgentVoice>): void => onChange(applyGroupPatch(voice, patch) ?? true);
  const bindField = createFieldBinder({ value: voice, onChange: updateVoice });
  return (
    <>
      <SwitchField
        label="Can be called"
        hint="By phone or web call. Tools with an approval or fixed arguments are left out."
        value={Boolean(value)}
        onChange={onChange}
      />
      {value && (
        <>
          <ChoiceField<string>
            label="Speech provider"
            choices={PROVIDERS}
            defaultValue="auto"
            value={voice.provider}
            onChange={(provider) => updateVoice({ provider, model: undefined, voice: undefined })}
          />
          <div className="grid grid-cols-2 gap-3">
            <TextField label="Speech model" placeholder="Default" {...bindField("model")} />
            <TextField label="Voice name" placeholder="Default" {...bindField("voice")} />
          </div>
          <TextField label="First message" placeholder="Hello, how can I help?" {...bindField("firstMessage")} />
        </>
      )}
    </>
  );
}
