import type { ReactElement, ReactNode } from "react";
import { joinClasses } from "./classes.ts";

export interface Column<Row> {
  title: string;
  /** Shows `title` only to screen readers, for example in an actions column. */
  untitled?: boolean;
  className?: string;
  cell(row: Row): ReactNode;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  getRowKey(row: Row): string | number;
}

/** Extends a link's click target to its row. Other controls in the row need `relative` to stack above it. */
export const ROW_LINK_CLASSES =
  "outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2";

export function Table<Row>({ label, columns, rows, getRowKey }: TableProps<Row>): ReactElement {
  return (
    <div className="card relative overflow-x-auto">
      <table aria-label={label} className="w-full text-left whitespace-nowrap">
        <thead className="bg-ground text-xs text-muted">
          <tr>
            {columns.map(({ title, untitled, className }) => (
              <th key={title} scope="col" className={joinClasses("h-9 px-3 font-medium first:pl-4", className)}>
                <span className={joinClasses(untitled && "sr-only")}>{title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={getRowKey(row)} className="relative border-t has-[a]:hover:bg-ground">
              {columns.map(({ title, className, cell }) => (
                <td key={title} className={joinClasses("h-11 px-3 py-1.5 first:pl-4", className)}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
