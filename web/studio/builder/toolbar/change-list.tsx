import type { ReactElement } from "react";
import { Badge } from "../../ui/badge.tsx";
import type { Change } from "../state/diff.ts";

const MAX_VISIBLE_CHANGES = 200;

const CHANGE_BADGES = {
  added: { title: "Added", tone: "success" },
  removed: { title: "Removed", tone: "danger" },
  changed: { title: "Changed", tone: "info" },
} as const;

export function ChangeList({ changes }: { changes: readonly Change[] }): ReactElement {
  if (changes.length === 0)
    return <p className="py-8 text-center text-muted">No difference, apart from layout and notes.</p>;
  return (
    <ul aria-label="Changes" className="divide-y">
      {changes.slice(0, MAX_VISIBLE_CHANGES).map(({ type, entityType, name, fields }, index) => (
        <li key={index} className="py-2.5">
          <p className="flex items-center gap-2">
            <Badge tone={CHANGE_BADGES[type].tone}>{CHANGE_BADGES[type].title}</Badge>
            <span className="text-muted">{entityType}</span>
            <span className="truncate font-medium">{name}</span>
          </p>
          {fields.map(({ field, before, after }) => (
            <div key={field} className="mt-1.5 grid grid-cols-[9rem_minmax(0,1fr)] gap-x-3 text-xs">
              <span className="py-0.5 text-muted wrap-anywhere">{formatFieldPath(field)}</span>
              <div className="grid justify-items-start gap-0.5 whitespace-pre-wrap wrap-anywhere">
                {before !== undefined && (
                  <del className="rounded bg-danger-soft px-1.5 py-0.5">{formatValue(before)}</del>
                )}
                {after !== undefined && (
                  <ins className="rounded bg-success-soft px-1.5 py-0.5 no-underline">{formatValue(after)}</ins>
                )}
              </div>
            </div>
          ))}
        </li>
      ))}
      {changes.length > MAX_VISIBLE_CHANGES && (
        <li className="py-2.5 text-muted">And {changes.length - MAX_VISIBLE_CHANGES} more.</li>
      )}
    </ul>
  );
}

function formatFieldPath(field: string): string {
  return field.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replaceAll(".", " › ");
}

function formatValue(value: unknown): string {
  if (Array.isArray(value)) return value.map(formatValue).join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}
