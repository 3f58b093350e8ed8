import { isJsonObject } from "../../../../worker/graph/json.ts";
import { renamePath } from "../../../../worker/graph/rename.ts";

/** Renames a variable or a node in every string of a JSON value. */
export function renameInTemplates<Value>(value: Value, from: string, to: string): Value {
  const renameInValue = (item: unknown): unknown => {
    if (typeof item === "string") return renamePath(item, from, to);
    if (Array.isArray(item)) return item.map(renameInValue);
    return isJsonObject(item)
      ? Object.fromEntries(Object.entries(item).map(([key, child]) => [key, renameInValue(child)]))
      : item;
  };
  return renameInValue(value) as Value;
}
