import { type ReactElement, useState } from "react";
import { parseEquation } from "../../../../worker/graph/equation/parse.ts";
import { isTest } from "../../../../worker/graph/equation/syntax.ts";
import { Select } from "../../ui/select.tsx";
import { EMPTY_ROW, type EquationRow, fromRows, toRows } from "./equation-rows.ts";
import type { FieldProps } from "./field-props.ts";
import { Group } from "./group.tsx";
import { Rows } from "./rows.tsx";
import { SegmentedControl } from "./segmented-control.tsx";
import { type Suggestion, useSuggestions } from "./suggestions.tsx";
import { getSyntaxError } from "./syntax-error.ts";
import { TemplateInput } from "./template-input.tsx";
import { useWorkingCopy } from "./use-working-copy.ts";

const OPERATORS: Record<EquationRow["operator"], string> = {
  "==": "is",
  "!=": "is not",
  ">": "is more than",
  ">=": "is at least",
  "<": "is less than",
  "<=": "is at most",
  contains: "contains",
  not_contains: "does not contain",
  starts_with: "starts with",
  ends_with: "ends with",
  in: "is one of",
  not_in: "is none of",
  exists: "has a value",
  not_exists: "has no value",
  is_empty: "is empty",
  is_not_empty: "is not empty",
  is_true: "is true",
  is_false: "is false",
  changed: "just changed",
};
const OPERATOR_OPTIONS = Object.entries(OPERATORS).map(([value, label]) => ({
  value: value as EquationRow["operator"],
  label,
}));
const LOGICAL_OPERATOR_OPTIONS = [
  { value: "and", label: "All of these" },
  { value: "or", label: "Any of these" },
] as const;
const PLACEHOLDERS: Record<string, string> = { date: "2027-03-09", time: "15:30", integer: "18", number: "18" };

export function EquationField({ label, hint, value, onChange }: FieldProps<string>): ReactElement {
  const suggestions = useSuggestions()();
  const getPathType = (path: string): string | undefined =>
    suggestions.find((suggestion) => suggestion.path === path)?.type;
  const { copy, setCopy } = useWorkingCopy(value, onChange, toRows, (rows) => ({
    value: rows && fromRows(rows, getPathType),
  }));
  const [preferredView, setPreferredView] = useState<"rows" | "text">(copy ? "rows" : "text");
  const views = [
    { value: "rows", label: "Rows", disabled: !copy },
    { value: "text", label: "Text" },
  ] as const;
  const rows = preferredView === "rows" ? copy : undefined;
  return (
    <Group
      label={label}
      hint={hint}
      error={getSyntaxError(value, parseEquation)}
      action={
        <SegmentedControl
          small
          label="Edit the equation as"
          options={views}
          value={rows ? "rows" : "text"}
          onChange={setPreferredView}
        />
      }
    >
      {rows && rows.rows.length > 1 && (
        <SegmentedControl
          label="How the rows combine"
          options={LOGICAL_OPERATOR_OPTIONS}
          value={rows.join}
          onChange={(join) => setCopy({ ...rows, join })}
        />
      )}
      {rows ? (
        <Rows
          itemLabel="test"
          rows={rows.rows}
          emptyRow={EMPTY_ROW}
          onChange={(next) => setCopy({ ...rows, rows: next })}
        >
          {(row, updateRow, name) => <TestRow name={name} row={row} suggestions={suggestions} onChange={updateRow} />}
        </Rows>
      ) : (
        <TemplateInput
          code
          aria-label={`${label} as text`}
          placeholder={'{{age}} >= 18 and {{plan}} == "pro"'}
          value={value ?? ""}
          onChange={(text) => {
            setPreferredView("text");
            onChange(text || undefined);
          }}
        />
      )}
    </Group>
  );
}

interface TestRowProps {
  name: string;
  row: EquationRow;
  suggestions: Suggestion[];
  onChange(row: EquationRow): void;
}

function TestRow({ name, row, suggestions, onChange }: TestRowProps): ReactElement {
  const updateRow = (patch: Partial<EquationRow>): void => onChange({ ...row, ...patch, operand: undefined });
  const suggestion = suggestions.find(({ path }) => path === row.path);
  const options = ["==", "!="].includes(row.operator) ? suggestion?.options : undefined;
  const valueLabel = `Value of ${name}`;

  function selectPath(path: string): void {
    const isBoolean = suggestions.find((other) => other.path === path)?.type === "boolean";
    updateRow(isBoolean && !row.value ? { path, operator: "is_true" } : { path });
  }

  return (
    <div className="grid grid-cols-2 gap-1.5 rounded-lg border bg-ground p-1.5">
      <Select
        aria-label={`Variable of ${name}`}
        placeholder="Variable"
        options={suggestions.map(({ path, description }) => ({ value: path, label: path, description }))}
        value={row.path}
        onChange={selectPath}
      />
      <Select
        aria-label={`Operator of ${name}`}
        options={OPERATOR_OPTIONS}
        value={row.operator}
        onChange={(operator) => updateRow({ operator })}
      />
      {!isTest(row.operator) && (
        <div className="col-span-2">
          {options ? (
            <Select
              aria-label={valueLabel}
              options={options.map((option) => ({ value: option, label: option }))}
              value={row.value}
              onChange={(value) => updateRow({ value })}
            />
          ) : (
            <TemplateInput
              aria-label={valueLabel}
              placeholder={
                row.operator.endsWith("in")
                  ? "Values, with commas between"
                  : (PLACEHOLDERS[suggestion?.type ?? ""] ?? "Value")
              }
              value={row.value}
              onChange={(value) => updateRow({ value })}
            />
          )}
        </div>
      )}
    </div>
  );
}
