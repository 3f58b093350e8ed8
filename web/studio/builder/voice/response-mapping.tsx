import { ArrowRight } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";
import { splitPath } from "../../../../worker/graph/path.ts";
import { RESERVED_NAMES } from "../../../../worker/voice/validator/reserved-names.ts";
import { Input } from "../../ui/input.tsx";
import { Group } from "../fields/group.tsx";
import { Rows } from "../fields/rows.tsx";
import { useEntries } from "../fields/use-entries.ts";
import { generateUniqueName, toId } from "../state/names.ts";
import type { PathPickerProps } from "../tools/response-tree.tsx";
import { ToolTest } from "../tools/tool-test.tsx";
import { useVariables } from "./use-variables.ts";
import { VariableSelect } from "./variable-select.tsx";
import { inferVariableType } from "./variable-types.ts";

interface ResponseMappingProps {
  /** The props for `ToolTest`, or `undefined` if the request cannot be tested. */
  test: ComponentProps<typeof ToolTest> | undefined;
  value: Record<string, string> | undefined;
  onChange(map: Record<string, string> | undefined): void;
}

/** Tests a request, and stores fields of its response in variables. */
export function ResponseMapping({ test, value, onChange }: ResponseMappingProps): ReactElement {
  const { variables, declareVariable } = useVariables();
  const { copy: rows, errorMessage, setCopy } = useEntries(value, onChange);

  const pathPicker: PathPickerProps = {
    getMappedName: (path) => rows.find(([, mappedPath]) => mappedPath === path)?.[0],
    // Always declare a new variable: an existing one with the same name may store caller input.
    onPick(path, sample) {
      if (pathPicker.getMappedName(path)) return;
      const key = splitPath(path)?.findLast((step) => typeof step === "string") ?? "";
      const name = generateUniqueName(
        toId(key),
        new Set([...RESERVED_NAMES, ...variables.map((variable) => variable.name)]),
      );
      declareVariable({ name, type: inferVariableType(sample) });
      setCopy([...rows, [name, path]]);
    },
  };

  return (
    <>
      {test && <ToolTest key={test.tool.name} {...test} pathPicker={pathPicker} />}
      <Group label="Store from the response" error={errorMessage}>
        <Rows<[string, string]> itemLabel="mapping" rows={rows} onChange={setCopy} emptyRow={["", ""]}>
          {([variable, path], updateRow, name) => (
            <div className="grid grid-cols-[1fr_auto_1fr] items-center gap-1">
              <Input
                aria-label={`Path of ${name}`}
                className="font-mono text-xs!"
                placeholder="slots[0].time"
                spellCheck={false}
                value={path}
                onChange={(event) => updateRow([variable, event.target.value])}
              />
              <ArrowRight aria-hidden className="size-3.5 text-muted" />
              <VariableSelect
                aria-label={`Variable of ${name}`}
                value={variable}
                onChange={(next) => updateRow([next, path])}
              />
            </div>
          )}
        </Rows>
      </Group>
    </>
  );
}
