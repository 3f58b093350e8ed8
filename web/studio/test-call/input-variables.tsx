import type { ReactElement } from "react";
import type { Json, JsonObject } from "../../../worker/graph/json.ts";
import type { Variable, VariableType } from "../../../worker/voice/variable.ts";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { Select } from "../ui/select.tsx";

export type RawInputs = Record<string, string>;

const INPUT_TYPES: Partial<Record<VariableType, string>> = { date: "date", time: "time", email: "email", phone: "tel" };
const JSON_TYPES: VariableType[] = ["integer", "number", "boolean", "json"];

/**
 * Parses `text` according to the variable's `type`. Returns invalid JSON unchanged, so that the server reports the
 * expected type.
 */
export function parseInputValue({ type }: Variable, text: string): Json {
  try {
    return JSON_TYPES.includes(type) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

export function parseInputValues(inputs: Variable[], rawInputs: RawInputs): JsonObject {
  const texts = new Map(Object.entries(rawInputs));
  return Object.fromEntries(
    inputs.flatMap((variable) => {
      const text = texts.get(variable.name)?.trim();
      return text ? [[variable.name, parseInputValue(variable, text)]] : [];
    }),
  );
}

function getOptionValues({ type, options }: Variable): string[] | undefined {
  if (type === "boolean") return ["true", "false"];
  return Array.isArray(options) && type !== "json" ? options.map(String) : undefined;
}

interface InputVariablesProps {
  inputs: Variable[];
  rawInputs: RawInputs;
  onChange(rawInputs: RawInputs): void;
}

export function InputVariables({ inputs, rawInputs, onChange }: InputVariablesProps): ReactElement {
  return (
    <fieldset className="grid min-w-0 gap-3 rounded-lg border p-3 pt-2">
      <legend className="px-1 text-xs font-medium text-muted">Known when the call starts</legend>
      {inputs.map((variable) => {
        const { name, type, description } = variable;
        const value = Object.hasOwn(rawInputs, name) ? rawInputs[name] : "";
        const setValue = (text: string): void => onChange({ ...rawInputs, [name]: text });
        const choices = getOptionValues(variable)?.map((choice) => ({ value: choice, label: choice }));
        return (
          <Field key={name} label={name} hint={description}>
            {choices ? (
              <Select value={value} onChange={setValue} options={[{ value: "", label: "Not given" }, ...choices]} />
            ) : (
              <Input
                type={variable.sensitive ? "password" : INPUT_TYPES[type]}
                placeholder={variable.default === undefined ? type : JSON.stringify(variable.default)}
                value={value}
                onChange={(event) => setValue(event.target.value)}
              />
            )}
          </Field>
        );
      })}
    </fieldset>
  );
}
