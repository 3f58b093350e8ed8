import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import {
  DEFAULT_SPEECH,
  KEYWORD_LIMITS,
  SPEECH_BOUNDS,
  SPEECH_PROVIDER_NAMES,
  SPEECH_PROVIDERS,
  type SpeechSettings,
} from "../../../../../worker/voice/speech/settings.ts";
import { settingsQuery } from "../../../api/settings.ts";
import type { FormProps } from "../../editor-definition.ts";
import { createFieldBinder } from "../../fields/field-props.ts";
import { ListField } from "../../fields/list-field.tsx";
import { NumberField } from "../../fields/number-field.tsx";
import { CollapsibleSection, Section } from "../../fields/section.tsx";
import { SelectField } from "../../fields/select-field.tsx";
import { applyPatch } from "../../state/patch.ts";
import { SpeechProviderFields } from "./speech-provider-fields.tsx";

const PROVIDERS = SPEECH_PROVIDERS.map((value) => ({ value, label: SPEECH_PROVIDER_NAMES[value] }));

/** Clears the settings that apply to only one provider. */
const CLEARED_PROVIDER_SETTINGS = { model: undefined, voice: undefined, synthesiser: undefined };

function getKeywordsError(keywords: string[]): string | undefined {
  const { maxCount, maxLength } = KEYWORD_LIMITS;
  if (keywords.length > maxCount) return `Enter at most ${maxCount} keywords.`;
  return keywords.some(({ length }) => length > maxLength)
    ? `A keyword has at most ${maxLength} characters.`
    : undefined;
}

export function SpeechForm(form: FormProps<SpeechSettings>): ReactElement {
  const bindField = createFieldBinder(form);
  const defaultProvider = useQuery(settingsQuery).data?.defaultSpeech;
  const { fallback } = form.value;
  const provider = form.value.provider ?? defaultProvider ?? DEFAULT_SPEECH.provider;
  return (
    <>
      <Section title="Speech" description="These apply to new calls as soon as they are saved, without publishing.">
        <SelectField
          label="Provider"
          hint={
            provider === "cascade" && "Speech-to-text, a text model and text-to-speech. On Workers AI it needs no key."
          }
          emptyLabel={defaultProvider ? `Automatic (${SPEECH_PROVIDER_NAMES[defaultProvider]})` : "Automatic"}
          options={PROVIDERS}
          value={form.value.provider}
          onChange={(next) => form.onChange({ ...CLEARED_PROVIDER_SETTINGS, provider: next })}
        />
        <SpeechProviderFields
          value={{ ...form.value, provider }}
          // Voices and models are provider-specific, so selecting one also sets `provider`.
          onChange={(patch) =>
            form.onChange("textModel" in patch || "recogniser" in patch ? patch : { ...patch, provider })
          }
        />
        <ListField
          label="Keywords"
          hint="Names and terms that speech-to-text should favor, most important first."
          getError={getKeywordsError}
          {...bindField("keywords")}
        />
        <div className="grid grid-cols-2 items-start gap-3">
          <NumberField
            integer
            label="Minimum pause (ms)"
            hint="A shorter pause never ends the caller's turn."
            placeholder="Automatic"
            {...SPEECH_BOUNDS.patienceMs}
            {...bindField("patienceMs")}
          />
          <NumberField
            integer
            label="Longest pause (ms)"
            hint="Ends the turn even if the answer is unfinished."
            placeholder={`${DEFAULT_SPEECH.maxEndpointingDelayMs}`}
            {...SPEECH_BOUNDS.maxEndpointingDelayMs}
            {...bindField("maxEndpointingDelayMs")}
          />
          <NumberField
            integer
            label="Preemptive replies"
            hint="Generated while the Director decides."
            placeholder={`${DEFAULT_SPEECH.guesses}`}
            {...SPEECH_BOUNDS.guesses}
            {...bindField("guesses")}
          />
        </div>
      </Section>
      <CollapsibleSection title="Failover" defaultOpen={fallback !== undefined}>
        <SelectField
          label="Second provider"
          hint="Takes the call over, at the same node, when the first has failed twice."
          emptyLabel="None"
          options={PROVIDERS}
          value={fallback?.provider}
          onChange={(next) => form.onChange({ fallback: next && { provider: next } })}
        />
        {fallback && (
          <SpeechProviderFields
            value={fallback}
            onChange={(patch) => form.onChange({ fallback: applyPatch(fallback, patch) })}
          />
        )}
      </CollapsibleSection>
    </>
  );
}
