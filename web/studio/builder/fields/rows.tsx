import { Plus, X } from "lucide-react";
import { type ReactElement, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "../../ui/button.tsx";
import { IconButton } from "../../ui/icon-button.tsx";

interface RowsProps<Row> {
  /** The singular label for a row, such as `header`. */
  itemLabel: string;
  rows: readonly Row[];
  onChange(rows: Row[]): void;
  emptyRow: Row;
  children(row: Row, updateRow: (row: Row) => void, name: string, index: number): ReactNode;
}

export function Rows<Row>({ itemLabel, rows, onChange, emptyRow, children }: RowsProps<Row>): ReactElement {
  const listRef = useRef<HTMLDivElement>(null);
  // Rows have no IDs. `removalCount` in the key remounts them after a removal, so that no row inherits another's input
  // state.
  const [removalCount, setRemovalCount] = useState(0);

  function addRow(): void {
    flushSync(() => onChange([...rows, emptyRow]));
    listRef.current?.children[rows.length]?.querySelector<HTMLElement>("input, button, [role=textbox]")?.focus();
  }

  function removeRow(index: number): void {
    setRemovalCount(removalCount + 1);
    onChange(rows.toSpliced(index, 1));
    listRef.current?.querySelector<HTMLElement>(":scope > button")?.focus();
  }

  return (
    <div ref={listRef} className="grid grid-cols-1 gap-1.5">
      {rows.map((row, index) => {
        const name = `${itemLabel} ${index + 1}`;
        return (
          <div key={`${removalCount} ${name}`} className="flex items-start gap-0.5">
            <div className="min-w-0 flex-1">
              {children(row, (next) => onChange(rows.with(index, next)), name, index)}
            </div>
            <IconButton
              size="sm"
              className="mt-0.5 -mr-1.5"
              icon={X}
              label={`Remove ${name}`}
              onClick={() => removeRow(index)}
            />
          </div>
        );
      })}
      <Button size="sm" variant="ghost" icon={Plus} className="-ml-2 justify-self-start" onClick={addRow}>
        Add {itemLabel}
      </Button>
    </div>
  );
}
