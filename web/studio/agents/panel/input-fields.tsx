import type { ReactElement } from "react";
import type { Json, JsonObject } from "../../../../worker/graph/json.ts";
import { isJsonObject } from "../../../../worker/graph/json.ts";
import { Group } from "../../builder/fields/group.tsx";
import { JsonField } from "../../builder/fields/json-field.tsx";
import { BOOLEANS, JsonInput } from "../../builder/fields/json-input.tsx";
import { NumberField } from "../../builder/fields/number-field.tsx";
import { getSchemaProperties, type Property } from "../../builder/fields/schema-field.tsx";
import { SelectField } from "../../builder/fields/select-field.tsx";
import { TextField } from "../../builder/fields/text-field.tsx";
import { applyPatch } from "../../builder/state/patch.ts";

interface InputFieldsProps {
  schema: JsonObject | undefined;
  value: JsonObject;
  onChange(value: JsonObject): void;
}

/** Renders a control per property of `schema`. With no properties, renders a text field and a JSON field. */
export function InputFields({ schema, value, onChange }: InputFieldsProps): ReactElement {
  const properties = Object.entries(getSchemaProperties(schema));
  const setField = (name: string, next: Json | undefined): void => onChange(applyPatch(value, { [name]: next }));
  if (properties.length > 0) {
    return (
      <>
        {properties.map(([name, property]) => (
          <InputField
            key={name}
            name={name}
            {...property}
            value={value[name]}
            onChange={(next) => setField(name, next)}
          />
        ))}
      </>
    );
  }
  const { text, ...otherFields } = value;
  return (
    <>
      <TextField
        multiline
        label="Text"
        hint="What an agent reads as its message."
        value={text?.toString()}
        onChange={(next) => setField("text", next)}
      />
      <JsonField
        label="Other fields"
        value={otherFields}
        onChange={(next) => onChange(applyPatch<JsonObject>({}, { text, ...(isJsonObject(next) && next) }))}
      />
    </>
  );
}

interface InputFieldProps extends Property {
  name: string;
  value: Json | undefined;
  onChange(value: Json | undefined): void;
}

function InputField({ name, schema, required, value, onChange }: InputFieldProps): ReactElement {
  const labelProps = { label: required ? name : `${name} (optional)`, hint: schema.description?.toString() };
  const text = value?.toString();
  switch (schema.type) {
    case "string": {
      const options = Array.isArray(schema.enum) && schema.enum.map(String).map((label) => ({ value: label, label }));
      return options ? (
        <SelectField {...labelProps} options={options} value={text} onChange={onChange} />
      ) : (
        <TextField {...labelProps} value={text} onChange={onChange} />
      );
    }
    case "number":
    case "integer":
      return (
        <NumberField
          {...labelProps}
          integer={schema.type === "integer"}
          value={typeof value === "number" ? value : undefined}
          onChange={onChange}
        />
      );
    case "boolean":
      return (
        <SelectField<string>
          {...labelProps}
          options={BOOLEANS}
          value={text}
          onChange={(next) => onChange(next === "true")}
        />
      );
    default:
      return (
        <Group {...labelProps}>
          <JsonInput name={name} value={value ?? (schema.type === "array" ? [] : {})} onChange={onChange} />
        </Group>
      );
  }
}
