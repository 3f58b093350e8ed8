import { type ReactElement, useState } from "react";
import { getAppearance } from "../../canvas/appearances.ts";
import { type GraphDocument, getNodeDisplayName } from "../../canvas/graph.ts";
import { Select, type SelectOption } from "../../ui/select.tsx";
import { useEditor } from "../state/context.ts";

interface TargetSelectProps {
  value?: string;
  placeholder?: string;
  "aria-label"?: string;
  isValidTarget(to: string): boolean;
  onChange(to: string): void;
}

function getTargetOptions({ kind, nodes }: GraphDocument): SelectOption[] {
  const terminals = [...(getAppearance(kind).terminals ?? [])].map(([value, label]) => ({ value, label }));
  return [...nodes.map((node) => ({ value: node.id, label: getNodeDisplayName(node) })), ...terminals];
}

export function getTargetName(document: GraphDocument, to: string): string {
  const node = document.nodes.find(({ id }) => id === to);
  return node ? getNodeDisplayName(node) : (getAppearance(document.kind).terminals?.get(to) ?? to);
}

/**
 * Selects an edge's target. A closed `Select` still renders every option, so options are loaded only on interaction.
 */
export function TargetSelect({ isValidTarget, value, ...rest }: TargetSelectProps): ReactElement {
  const editor = useEditor();
  const [options, setOptions] = useState<SelectOption[]>();
  const loadOptions = (): void =>
    setOptions(options ?? getTargetOptions(editor.getDraft()).filter((target) => isValidTarget(target.value)));
  const current = value === undefined ? [] : [{ value, label: getTargetName(editor.getDraft(), value) }];
  return (
    <div
      onPointerDownCapture={loadOptions}
      onKeyDownCapture={(event) => ["Tab", "Shift"].includes(event.key) || loadOptions()}
      onBlurCapture={(event) => event.target.ariaExpanded === "false" && setOptions(undefined)}
    >
      <Select {...rest} value={value} options={options ?? current} />
    </div>
  );
}
