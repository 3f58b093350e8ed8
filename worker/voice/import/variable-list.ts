import { asNonBlankString, asNonBlankStrings, asNumber } from "../../graph/coerce.ts";
import type { JsonObject } from "../../graph/json.ts";
import { createNameAllocator, toIdentifier } from "../../graph/names.ts";
import { isEmpty, toText, type Value } from "../../graph/value.ts";
import { RESERVED_NAMES } from "../validator/reserved-names.ts";
import type { Variable, VariableType } from "../variable.ts";

const TYPES = new Map<string, VariableType>([
  ["number", "number"],
  ["float", "number"],
  ["integer", "integer"],
  ["int", "integer"],
  ["boolean", "boolean"],
  ["bool", "boolean"],
  ["array", "json"],
  ["object", "json"],
  ["json", "json"],
]);

/** The variables of an imported flow, keyed by vendor name. Every vendor accepts any variable as a call input. */
export class VariableList {
  readonly #byRawName = new Map<string, Variable>();
  readonly #generateUniqueName = createNameAllocator();

  get(raw: string): Variable | undefined {
    return this.#byRawName.get(raw.trim());
  }

  /** Declares a variable from its JSON Schema, or widens an existing one to accept both schemas. Returns `raw`. */
  declare(raw: string, schema: JsonObject = {}): string {
    const incoming = toVariableFields(schema);
    const existing = this.get(raw);
    if (!existing) {
      const name = toIdentifier(raw.trim(), "value");
      const uniqueName = this.#generateUniqueName(
        RESERVED_NAMES.has(name) || /^(true|false|none|null|not)$/i.test(name) ? `${name}_value` : name,
      );
      this.#byRawName.set(raw.trim(), { name: uniqueName, ...incoming, input: true });
    } else if (Object.keys(schema).length > 0) widenVariable(existing, incoming);
    return raw;
  }

  /** Sets the default value of the variable `raw`. Must be called after every `declare` call that sets its type. */
  setDefault(raw: string, value: Value): void {
    const variable = this.get(this.declare(raw, this.get(raw) || typeof value !== "object" ? {} : { type: "json" }));
    if (variable && !isEmpty(value)) variable.default = variable.type === "json" ? value : toText(value);
  }

  get all(): Variable[] {
    return [...this.#byRawName.values()];
  }
}

function toVariableFields(schema: JsonObject): Omit<Variable, "name"> {
  const typeName = asNonBlankString(...[schema.type].flat())?.toLowerCase() ?? "";
  const type = TYPES.get(typeName) ?? "string";
  const options = type === "string" ? asNonBlankStrings(schema.enum ?? schema.choices) : [];
  const { description, minimum, maximum, items, properties } = schema;
  const schemaHint =
    type === "json" && (items || properties) ? `Its JSON Schema: ${toText({ ...schema, description: "" })}` : "";
  return {
    type,
    description: [asNonBlankString(description), schemaHint].filter(Boolean).join(" ") || undefined,
    options: options.length > 0 ? options : undefined,
    min: asNumber(minimum),
    max: asNumber(maximum),
  };
}

function widenVariable(existing: Variable, incoming: Omit<Variable, "name">): void {
  const isUntyped = existing.type === "string" && !existing.options && !existing.description;
  if (isUntyped) {
    Object.assign(existing, incoming);
    return;
  }
  existing.description ??= incoming.description;
  if (existing.type === "string" && !existing.options && incoming.type !== "string") existing.type = incoming.type;
  if (existing.type === "integer" && incoming.type === "number") existing.type = "number";
  const [existingOptions, incomingOptions] = [existing.options, incoming.options];
  existing.options =
    existing.type !== "string"
      ? undefined
      : Array.isArray(existingOptions) && Array.isArray(incomingOptions)
        ? [...new Set([...existingOptions, ...incomingOptions])]
        : (existingOptions ?? incomingOptions);
  if (existing.min !== incoming.min) existing.min = undefined;
  if (existing.max !== incoming.max) existing.max = undefined;
}
