import type { ReactElement } from "react";
import { use } from "react";
import { ReadOnly } from "../../ui/read-only.ts";

interface CheckListProps {
  items: readonly { name: string; description?: string }[];
  value: readonly string[];
  onChange(value: string[]): void;
}

/** A checkbox list. Names in `value` that are missing from `items` are also listed, so that they can be unchecked. */
export function CheckList({ items, value, onChange }: CheckListProps): ReactElement | null {
  const [itemNames, checkedNames] = [new Set(items.map(({ name }) => name)), new Set(value)];
  const isReadOnly = use(ReadOnly);
  const visibleItems = [
    ...items,
    ...[...checkedNames].filter((name) => !itemNames.has(name)).map((name) => ({ name, description: "" })),
  ];
  if (visibleItems.length === 0) return null;
  return (
    <div className="relative max-h-72 overflow-y-auto rounded-lg border p-1">
      {visibleItems.map(({ name, description }) => (
        <label key={name} className="flex cursor-pointer items-start gap-2.5 rounded-md px-2 py-1.5 hover:bg-sunken">
          <input
            type="checkbox"
            disabled={isReadOnly}
            className="mt-1 accent-accent-solid"
            checked={checkedNames.has(name)}
            onChange={(event) =>
              onChange(event.target.checked ? [...value, name] : value.filter((other) => other !== name))
            }
          />
          <span className="min-w-0 wrap-anywhere">
            {name}
            <span className="line-clamp-2 text-xs text-muted">{description}</span>
          </span>
        </label>
      ))}
    </div>
  );
}
