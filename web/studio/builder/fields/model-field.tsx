import type { ReactElement } from "react";
import type { FieldProps } from "./field-props.ts";
import { TextField } from "./text-field.tsx";

const PROVIDERS = ["openai/", "anthropic/", "google/", "openrouter/", "workers-ai/", "custom/"];

/** Edits an LLM ID in the format `provider/name`. */
export function ModelField(props: FieldProps<string>): ReactElement {
  return (
    <TextField
      placeholder="provider/name"
      choices={PROVIDERS}
      check={(model) =>
        /^[^/\s]+\/\S+$/.test(model) ? undefined : "Write it as provider/name, such as openai/gpt-6-luna"
      }
      {...props}
    />
  );
}
