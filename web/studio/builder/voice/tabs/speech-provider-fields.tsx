import type { ReactElement } from "react";
import { TTS_CHOICES } from "../../../../../worker/voice/speech/cascade/catalog.ts";
import {
  DEFAULT_SPEECH,
  DEFAULT_TEXT_MODELS,
  GEMINI_DEFAULTS,
  type ProviderConfig,
  STT_PROVIDER_NAMES,
  STT_PROVIDERS,
  TTS_PROVIDERS,
} from "../../../../../worker/voice/speech/settings.ts";
import type { FormProps } from "../../editor-definition.ts";
import { createFieldBinder } from "../../fields/field-props.ts";
import { ModelField } from "../../fields/model-field.tsx";
import { SelectField } from "../../fields/select-field.tsx";
import { TextField } from "../../fields/text-field.tsx";

/** Suggested models and voices by realtime provider, with the default first. The fields also accept unlisted values. */
const REALTIME_PROVIDER_OPTIONS = {
  openai: {
    models: [DEFAULT_SPEECH.model, "gpt-realtime-2.1-mini"],
    voices: [DEFAULT_SPEECH.voice, "cedar", "alloy", "ash", "ballad", "coral", "echo", "sage", "shimmer", "verse"],
  },
  gemini: {
    models: [GEMINI_DEFAULTS.model],
    voices: [GEMINI_DEFAULTS.voice, "Puck", "Charon", "Fenrir", "Aoede", "Leda", "Orus", "Zephyr"],
  },
};

const STT_OPTIONS = [
  ...STT_PROVIDERS.map((value) => ({ value, label: STT_PROVIDER_NAMES[value] })),
  { value: "none", label: "No streaming" } as const,
];

const STT_HINTS = {
  automatic: "Workers AI, or else a vendor named here.",
  "workers-ai": "Flux, in English only.",
  deepgram: "Flux, in ten languages.",
  openai: "gpt-live-transcribe, in many languages.",
  none: "Transcribes at each pause, which is slower.",
};

const TTS_LABELS = {
  "workers-ai": "Workers AI",
  deepgram: "Deepgram",
  cartesia: "Cartesia",
  elevenlabs: "ElevenLabs",
};

/** Edits the provider-specific speech settings. */
export function SpeechProviderFields(form: FormProps<ProviderConfig>): ReactElement {
  const bindField = createFieldBinder(form);
  const { provider, recogniser: stt, synthesiser: tts = DEFAULT_SPEECH.synthesiser } = form.value;
  const isCascade = provider === "cascade";
  const { models, voices } = isCascade ? TTS_CHOICES[tts] : REALTIME_PROVIDER_OPTIONS[provider];
  return (
    <>
      <div className="grid grid-cols-2 items-start gap-3">
        <SelectField
          label="Speech-to-text"
          hint={STT_HINTS[stt ?? "automatic"]}
          emptyLabel="Automatic"
          options={STT_OPTIONS}
          {...bindField("recogniser")}
        />
        {isCascade && (
          <SelectField
            label="Text-to-speech"
            hint={tts === "workers-ai" && "Aura, in English or Spanish."}
            options={TTS_PROVIDERS.map((value) => ({ value, label: TTS_LABELS[value] }))}
            value={tts}
            onChange={(next) => form.onChange({ synthesiser: next, model: undefined, voice: undefined })}
          />
        )}
      </div>
      <div className="grid grid-cols-2 items-start gap-3">
        {models.length > 0 && (
          <TextField label="Speech model" placeholder={models[0]} choices={models} {...bindField("model")} />
        )}
        <TextField label="Voice" placeholder={voices[0]} choices={voices} {...bindField("voice")} />
      </div>
      <ModelField
        label="Text model"
        hint={
          isCascade
            ? "Writes the replies, and is the Director unless you name one."
            : "Writes the replies of calls that have no audio, and directs them."
        }
        placeholder={DEFAULT_TEXT_MODELS[provider]}
        {...bindField("textModel")}
      />
    </>
  );
}
