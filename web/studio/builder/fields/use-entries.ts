import { omitIfEmpty } from "../state/patch.ts";
import { useWorkingCopy, type WorkingCopy } from "./use-working-copy.ts";

/** Edits a record as key-value rows. A row with an empty or duplicate key is displayed but omitted from the value. */
export function useEntries<Value>(
  value: Record<string, Value> | undefined,
  onChange: (value: Record<string, Value> | undefined) => void,
): WorkingCopy<[string, Value][]> {
  return useWorkingCopy(
    value && omitIfEmpty(value),
    onChange,
    (record) => Object.entries(record ?? {}),
    (rows) => {
      const entries = new Map<string, Value>();
      let errorMessage: string | undefined;
      for (const [rawName, item] of rows) {
        const name = rawName.trim();
        if (entries.has(name)) errorMessage = `${name} is there twice. Only the first is kept.`;
        else if (name) entries.set(name, item);
      }
      return { value: omitIfEmpty(Object.fromEntries(entries)), errorMessage };
    },
  );
}
