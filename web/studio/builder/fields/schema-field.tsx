import { type ReactElement, use, useState } from "react";
import { isJsonObject, type Json, type JsonObject } from "../../../../worker/graph/json.ts";
import { Input } from "../../ui/input.tsx";
import { ReadOnly } from "../../ui/read-only.ts";
import { Select } from "../../ui/select.tsx";
import { applyPatch, omitIfEmpty } from "../state/patch.ts";
import type { FieldProps } from "./field-props.ts";
import { Group } from "./group.tsx";
import { JSON_VIEWS } from "./json-field.tsx";
import { JsonText } from "./json-text.tsx";
import { ListField } from "./list-field.tsx";
import { Rows } from "./rows.tsx";
import { SegmentedControl } from "./segmented-control.tsx";
import { useEntries } from "./use-entries.ts";

export interface Property {
  schema: JsonObject;
  required: boolean;
}

const TYPES = [
  { value: "string", label: "Text" },
  { value: "number", label: "Number" },
  { value: "integer", label: "Whole number" },
  { value: "boolean", label: "True or false" },
  { value: "array", label: "List" },
  { value: "object", label: "Fields" },
];

export function getSchemaProperties(schema: JsonObject | undefined): Record<string, Property> {
  const required = Array.isArray(schema?.required) ? schema.required : [];
  const entries = Object.entries(isJsonObject(schema?.properties) ? schema.properties : {});
  return Object.fromEntries(
    entries.map(([name, propertySchema]) => [
      name,
      { schema: isJsonObject(propertySchema) ? propertySchema : {}, required: required.includes(name) },
    ]),
  );
}

/** Edits an object's JSON Schema as a property list. Keywords that have no control are preserved. */
export function SchemaField(props: FieldProps<JsonObject> & { itemLabel: string }): ReactElement {
  const { label, hint, itemLabel, value, onChange } = props;
  const [view, setView] = useState<"fields" | "json">("fields");
  const viewToggle = (
    <SegmentedControl small label={`Edit ${label} as`} options={JSON_VIEWS} value={view} onChange={setView} />
  );
  return (
    <Group label={label} hint={hint} action={viewToggle}>
      {view === "fields" ? (
        <Properties itemLabel={itemLabel} schema={value} onChange={onChange} />
      ) : (
        <JsonText
          label={`${label} as JSON Schema`}
          value={value}
          check={(json) => (isJsonObject(json) ? undefined : "A JSON Schema is an object")}
          onChange={(json) => onChange(isJsonObject(json) ? json : undefined)}
        />
      )}
    </Group>
  );
}

function Properties(props: {
  itemLabel: string;
  schema: JsonObject | undefined;
  onChange(schema: JsonObject): void;
}): ReactElement {
  const { itemLabel, schema, onChange } = props;
  const { copy, errorMessage, setCopy } = useEntries(getSchemaProperties(schema), (next = {}) => {
    const entries = Object.entries(next);
    const properties = Object.fromEntries(entries.map(([name, property]) => [name, property.schema]));
    const required = omitIfEmpty(entries.filter(([, property]) => property.required).map(([name]) => name));
    onChange(applyPatch<JsonObject>({ type: "object", ...schema }, { properties, required }));
  });
  return (
    <>
      <Rows<[string, Property]>
        itemLabel={itemLabel}
        rows={copy}
        onChange={setCopy}
        emptyRow={["", { schema: { type: "string" }, required: true }]}
      >
        {([key, property], updateRow, name) => (
          <PropertyRow name={name} propertyKey={key} property={property} onChange={updateRow} />
        )}
      </Rows>
      {errorMessage && <p className="text-xs text-danger">{errorMessage}</p>}
    </>
  );
}

interface PropertyRowProps {
  name: string;
  propertyKey: string;
  property: Property;
  onChange(row: [string, Property]): void;
}

function PropertyRow({ name, propertyKey: key, property, onChange }: PropertyRowProps): ReactElement {
  const { schema, required } = property;
  const asString = (json: Json | undefined): string => (typeof json === "string" ? json : "");
  const replaceSchema = (next: JsonObject): void => onChange([key, { required, schema: next }]);
  const items = isJsonObject(schema.items) ? schema.items : {};
  const changeType = (type: string): void =>
    replaceSchema(
      applyPatch<JsonObject>(
        { type },
        { description: schema.description, items: type === "array" ? { type: "string" } : undefined },
      ),
    );
  return (
    <div className="grid grid-cols-2 gap-1.5 rounded-lg border p-2">
      <Input
        aria-label={`Name of ${name}`}
        placeholder="Name"
        value={key}
        onChange={(event) => onChange([event.target.value, property])}
      />
      <Select
        aria-label={`Type of ${name}`}
        placeholder="Any"
        options={TYPES}
        value={asString(schema.type)}
        onChange={changeType}
      />
      <Input
        aria-label={`Description of ${name}`}
        className="col-span-2"
        placeholder="What it means"
        value={asString(schema.description)}
        onChange={(event) => replaceSchema(applyPatch(schema, { description: event.target.value || undefined }))}
      />
      <div className="col-span-2 grid grid-cols-1 gap-1.5">
        {schema.type === "string" && (
          <ListField
            label="Allowed values"
            placeholder="Any text"
            value={Array.isArray(schema.enum) ? schema.enum.map(String) : undefined}
            onChange={(values) => replaceSchema(applyPatch(schema, { enum: values }))}
          />
        )}
        {schema.type === "array" && (
          <Select
            aria-label={`Type of the items of ${name}`}
            options={TYPES.map(({ value, label }) => ({ value, label: `Each item: ${label}` }))}
            value={asString(items.type)}
            onChange={(type) => replaceSchema({ ...schema, items: { type } })}
          />
        )}
        {items.type === "object" && (
          <Properties itemLabel="field" schema={items} onChange={(next) => replaceSchema({ ...schema, items: next })} />
        )}
        {schema.type === "object" && <Properties itemLabel="field" schema={schema} onChange={replaceSchema} />}
        <label className="flex h-6 items-center gap-2 justify-self-start">
          <input
            type="checkbox"
            disabled={use(ReadOnly)}
            className="accent-accent-solid"
            checked={required}
            onChange={(event) => onChange([key, { schema, required: event.target.checked }])}
          />
          Required
        </label>
      </div>
    </div>
  );
}
