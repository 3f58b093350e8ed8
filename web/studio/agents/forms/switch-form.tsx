import { ArrowUp } from "lucide-react";
import type { ReactElement } from "react";
import type { AgentDocument, AgentNodeOf } from "../../../../worker/agents/document.ts";
import type { FormProps } from "../../builder/editor-definition.ts";
import { EquationField } from "../../builder/fields/equation-field.tsx";
import { Rows } from "../../builder/fields/rows.tsx";
import { Section } from "../../builder/fields/section.tsx";
import { useEditor } from "../../builder/state/context.ts";
import { patchItem, swapItems } from "../../builder/state/graph-edits.ts";
import { generateUniqueName } from "../../builder/state/names.ts";
import { applyPatch } from "../../builder/state/patch.ts";
import { IconButton } from "../../ui/icon-button.tsx";
import { Input } from "../../ui/input.tsx";

type Case = NonNullable<AgentNodeOf<"switch">["cases"]>[number];

export function SwitchForm({ value: node, onChange }: FormProps<AgentNodeOf<"switch">>): ReactElement {
  const editor = useEditor();
  const { cases = [] } = node;

  /** Replaces the cases, and removes a deleted case's edges in the same undo step. */
  function setCases(nextCases: Case[]): void {
    const removedCaseIds = new Set<string | undefined>(cases.map(({ id }) => id));
    for (const { id } of nextCases) removedCaseIds.delete(id);
    if (removedCaseIds.size === 0) onChange({ cases: nextCases });
    else {
      editor.edit<AgentDocument>((draft) =>
        applyPatch(draft, {
          nodes: patchItem(draft.nodes, node.id, { cases: nextCases }),
          edges: draft.edges?.filter((edge) => edge.from !== node.id || !removedCaseIds.has(edge.case)),
        }),
      );
    }
  }

  return (
    <Section title="Cases" description="The first that is true wins. If none is, the run takes the else edge.">
      <Rows<Case>
        itemLabel="case"
        rows={cases}
        emptyRow={{ id: generateUniqueName("case_1", new Set(cases.map(({ id }) => id))) }}
        onChange={setCases}
      >
        {(item, updateCase, name, index) => (
          <div key={item.id} className="grid grid-cols-1 gap-2 rounded-lg border p-2">
            <div className="flex items-center gap-1">
              <Input
                aria-label={`Name of ${name}`}
                placeholder="Name, shown on its edge"
                value={item.label ?? ""}
                onChange={(event) => updateCase(applyPatch(item, { label: event.target.value || undefined }))}
              />
              {index > 0 && (
                <IconButton
                  size="sm"
                  icon={ArrowUp}
                  label={`Try ${name} earlier`}
                  onClick={() => setCases(swapItems(cases, item, cases[index - 1] ?? item))}
                />
              )}
            </div>
            <EquationField
              label="When"
              value={item.condition}
              onChange={(condition) => updateCase(applyPatch(item, { condition }))}
            />
          </div>
        )}
      </Rows>
    </Section>
  );
}
