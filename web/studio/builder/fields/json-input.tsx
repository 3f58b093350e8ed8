import { Ban, Braces, Brackets, Hash, type LucideIcon, ToggleLeft, Type } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { isJsonObject, type Json, type JsonObject } from "../../../../worker/graph/json.ts";
import { IconButton } from "../../ui/icon-button.tsx";
import { Input } from "../../ui/input.tsx";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { Select } from "../../ui/select.tsx";
import { parseNumberInput } from "./number-field.tsx";
import { Rows } from "./rows.tsx";
import { TemplateInput } from "./template-input.tsx";
import { useEntries } from "./use-entries.ts";
import { useWorkingCopy } from "./use-working-copy.ts";

const JSON_TYPES = {
  string: { title: "Text", icon: Type, blank: "" },
  number: { title: "Number", icon: Hash, blank: 0 },
  boolean: { title: "True or false", icon: ToggleLeft, blank: true },
  object: { title: "Fields", icon: Braces, blank: {} },
  array: { title: "List", icon: Brackets, blank: [] },
  null: { title: "Nothing", icon: Ban, blank: null },
} satisfies Record<string, { title: string; icon: LucideIcon; blank: Json }>;

export const BOOLEANS = [
  { value: "true", label: "True" },
  { value: "false", label: "False" },
] as const;

interface JsonInputProps<Value> {
  /** The name used in the controls' accessible labels, such as `field 2`. */
  name: string;
  value: Value;
  onChange(value: Value): void;
}

/**
 * Edits any JSON value, with a type menu. Strings are templates. `before` is rendered at the start of the first row.
 */
export function JsonInput({
  name,
  value,
  onChange,
  before,
}: JsonInputProps<Json> & { before?: ReactNode }): ReactElement {
  const jsonType =
    JSON_TYPES[value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as keyof typeof JSON_TYPES)];
  const label = `Value of ${name}`;
  return (
    <>
      <div className="flex items-start gap-1.5">
        {before && <div className="min-w-0 flex-2">{before}</div>}
        <div className="min-w-0 flex-3">
          {typeof value === "string" && (
            <TemplateInput aria-label={label} placeholder="Value" value={value} onChange={onChange} />
          )}
          {typeof value === "number" && <NumberInput name={label} value={value} onChange={onChange} />}
          {typeof value === "boolean" && (
            <Select
              aria-label={label}
              options={BOOLEANS}
              value={`${value}`}
              onChange={(text) => onChange(text === "true")}
            />
          )}
          {typeof value === "object" && <p className="px-1 py-1.5 text-muted">{jsonType.title}</p>}
        </div>
        <Menu
          trigger={
            <IconButton
              size="sm"
              className="-ml-1 mt-0.5"
              icon={jsonType.icon}
              label={`Type of ${name}: ${jsonType.title}`}
            />
          }
        >
          {Object.values(JSON_TYPES).map((other) => (
            <MenuItem key={other.title} icon={other.icon} onSelect={() => other !== jsonType && onChange(other.blank)}>
              {other.title}
            </MenuItem>
          ))}
        </Menu>
      </div>
      {typeof value === "object" && value && (
        <div className="mt-1.5 ml-1 border-l pl-2.5">
          {isJsonObject(value) ? (
            <ObjectInput name="field" value={value} onChange={onChange} />
          ) : (
            <Rows<Json> itemLabel="item" rows={value} onChange={onChange} emptyRow="">
              {(item, updateRow, itemName) => <JsonInput name={itemName} value={item} onChange={updateRow} />}
            </Rows>
          )}
        </div>
      )}
    </>
  );
}

export function ObjectInput({ name: itemLabel, value, onChange }: JsonInputProps<JsonObject>): ReactElement {
  const { copy, errorMessage, setCopy } = useEntries(value, (next) => onChange(next ?? {}));
  return (
    <>
      <Rows<[string, Json]> itemLabel={itemLabel} rows={copy} onChange={setCopy} emptyRow={["", ""]}>
        {([key, item], updateRow, name) => (
          <JsonInput
            name={name}
            value={item}
            onChange={(next) => updateRow([key, next])}
            before={
              <Input
                aria-label={`Name of ${name}`}
                placeholder="Name"
                value={key}
                onChange={(event) => updateRow([event.target.value, item])}
              />
            }
          />
        )}
      </Rows>
      {errorMessage && <p className="text-xs text-danger">{errorMessage}</p>}
    </>
  );
}

function NumberInput({ name, value, onChange }: JsonInputProps<number>): ReactElement {
  const { copy, errorMessage, setCopy } = useWorkingCopy<number | undefined, string>(
    value,
    (next) => onChange(next ?? 0),
    String,
    (text) => parseNumberInput(text.trim() || "0"),
  );
  return (
    <Input
      aria-label={name}
      aria-invalid={Boolean(errorMessage)}
      inputMode="decimal"
      value={copy}
      onChange={(event) => setCopy(event.target.value)}
    />
  );
}
