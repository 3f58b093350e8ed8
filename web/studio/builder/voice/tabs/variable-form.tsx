import type { ReactElement } from "react";
import type { Json } from "../../../../../worker/graph/json.ts";
import type { Variable, VariableType } from "../../../../../worker/voice/variable.ts";
import type { FormProps } from "../../editor-definition.ts";
import { createFieldBinder, type FieldProps } from "../../fields/field-props.ts";
import { JsonField } from "../../fields/json-field.tsx";
import { BOOLEANS } from "../../fields/json-input.tsx";
import { NumberField } from "../../fields/number-field.tsx";
import { SelectField } from "../../fields/select-field.tsx";
import { SwitchField } from "../../fields/switch-field.tsx";
import { TextField } from "../../fields/text-field.tsx";
import { TYPE_OPTIONS } from "../variable-types.ts";
import { OptionsFields } from "./options-fields.tsx";

const BOUNDS: Partial<Record<VariableType, [min: string, max: string]>> = {
  integer: ["At least", "At most"],
  number: ["At least", "At most"],
  digits: ["Fewest digits", "Most digits"],
  date: ["Earliest", "Latest"],
  time: ["Earliest", "Latest"],
};

const FORMATS: Partial<Record<VariableType, { pattern: RegExp; example: string }>> = {
  date: { pattern: /^(today|\d{4}-\d\d-\d\d)$/, example: "today or 2027-03-09" },
  time: { pattern: /^([01]?\d|2[0-3]):[0-5]\d$/, example: "15:30" },
};

export function VariableForm(form: FormProps<Variable>): ReactElement {
  const { value: variable, onChange } = form;
  const { type } = variable;
  const bindField = createFieldBinder(form);
  const bounds = BOUNDS[type];
  const boundType = type === "digits" ? "integer" : type;
  const getBoundProps = (key: "min" | "max"): Omit<ValueFieldProps, "label"> => ({
    type: boundType,
    value: variable[key],
    onChange: (next) => onChange({ [key]: next }),
  });
  return (
    <>
      <SelectField
        label="Type"
        options={TYPE_OPTIONS}
        value={type}
        onChange={(next) => onChange({ type: next, min: undefined, max: undefined, default: undefined })}
      />
      <TextField label="Description" hint="Tells the Director what to listen for." {...bindField("description")} />
      {(type !== "boolean" || variable.options) && <OptionsFields {...form} />}
      {bounds && (
        <div key={type} className="grid grid-cols-2 gap-3">
          <ValueField label={bounds[0]} {...getBoundProps("min")} />
          <ValueField label={bounds[1]} {...getBoundProps("max")} />
        </div>
      )}
      <ValueField key={`default ${type}`} label="Default" type={type} {...bindField("default")} />
      <SwitchField
        label="Input"
        hint="May be given when the call starts."
        value={variable.input}
        onChange={(input) => onChange({ input, public: input && variable.public })}
      />
      <SwitchField
        label="Public"
        hint="Any page with the widget may give it."
        value={variable.public}
        onChange={(isPublic) => onChange({ public: isPublic, input: isPublic || variable.input })}
      />
      <SwitchField label="Sensitive" hint="Masked in transcripts, events and webhooks." {...bindField("sensitive")} />
    </>
  );
}

type ValueFieldProps = FieldProps<Json> & { type: VariableType };

function ValueField({ type, label, value, onChange }: ValueFieldProps): ReactElement {
  const text = value === undefined || value === null ? undefined : String(value);
  const format = FORMATS[type];
  if (type === "json") return <JsonField label={label} value={value} onChange={onChange} />;
  if (type === "boolean") {
    return (
      <SelectField<string>
        label={label}
        emptyLabel="None"
        options={BOOLEANS}
        value={text}
        onChange={(next) => onChange(next && next === "true")}
      />
    );
  }
  if (type === "integer" || type === "number") {
    return (
      <NumberField
        label={label}
        integer={type === "integer"}
        value={text ? Number(text) : undefined}
        onChange={onChange}
      />
    );
  }
  return (
    <TextField
      label={label}
      placeholder={format?.example}
      check={(input) => (!format || format.pattern.test(input) ? undefined : `Write it as ${format.example}`)}
      value={text}
      onChange={onChange}
    />
  );
}
