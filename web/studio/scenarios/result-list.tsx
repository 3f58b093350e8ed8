import { CircleCheck, CircleHelp, CircleX, Pencil } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Button } from "../ui/button.tsx";
import { joinClasses } from "../ui/classes.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { DifferenceText } from "./difference-text.tsx";
import { findPrimaryDifference, type ResultRow } from "./report-overlay.ts";

const PAGE_SIZE = 100;

/** Display styles by result status. The key order determines the display order. */
const STATUS_STYLES = {
  failed: { icon: CircleX, label: "Failed", color: "text-danger" },
  unsettled: { icon: CircleHelp, label: "Unsettled", color: "text-warning" },
  passed: { icon: CircleCheck, label: "Passed", color: "text-success" },
};

interface ResultListProps {
  rows: ResultRow[];
  selectedId: string | undefined;
  onSelect(row: ResultRow | undefined): void;
  onEdit(row: ResultRow): void;
}

export function ResultList({ rows, selectedId, onSelect, onEdit }: ResultListProps): ReactElement {
  const [visibleCount, setVisibleCount] = useState(PAGE_SIZE);
  const sortedRows = Object.keys(STATUS_STYLES).flatMap((status) => rows.filter((row) => row.status === status));
  return (
    <div className="grid grid-cols-1 gap-2 p-2">
      <ul aria-label="Scenarios">
        {sortedRows.slice(0, visibleCount).map((row) => {
          const { icon: Icon, label, color } = STATUS_STYLES[row.status];
          const isSelected = row.id === selectedId;
          const [firstDifference, primaryDifference] = [row.differences[0], findPrimaryDifference(row)];
          return (
            <li
              key={row.id}
              className={joinClasses(
                "flex items-start rounded-lg pr-1",
                isSelected ? "bg-accent-soft" : "hover:bg-sunken",
              )}
            >
              <button
                type="button"
                aria-pressed={isSelected}
                className="flex min-w-0 flex-1 gap-2.5 rounded-lg p-2 text-left"
                onClick={() => onSelect(isSelected ? undefined : row)}
              >
                <Icon role="img" aria-label={label} className={joinClasses("mt-0.5 size-4 shrink-0", color)} />
                <span className="grid min-w-0 gap-1">
                  <span className="font-medium wrap-anywhere">{row.name}</span>
                  {firstDifference && <DifferenceText difference={firstDifference} />}
                  {primaryDifference && primaryDifference !== firstDifference && (
                    <DifferenceText difference={primaryDifference} />
                  )}
                </span>
              </button>
              <IconButton
                size="sm"
                className="mt-1"
                icon={Pencil}
                label={`Edit ${row.name}`}
                onClick={() => onEdit(row)}
              />
            </li>
          );
        })}
      </ul>
      {rows.length > visibleCount && (
        <Button variant="ghost" onClick={() => setVisibleCount(visibleCount + PAGE_SIZE)}>
          Show more
        </Button>
      )}
    </div>
  );
}
