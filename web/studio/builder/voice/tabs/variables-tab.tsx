import { Braces, Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { VoiceDocument } from "../../../../../worker/voice/document.ts";
import type { Variable } from "../../../../../worker/voice/variable.ts";
import { Badge } from "../../../ui/badge.tsx";
import { Button } from "../../../ui/button.tsx";
import { EmptyState } from "../../../ui/empty-state.tsx";
import { Declarations } from "../../fields/declarations.tsx";
import { NameField } from "../../fields/name-field.tsx";
import { Section } from "../../fields/section.tsx";
import { useEditor } from "../../state/context.ts";
import { applyPatch, omitIfEmpty } from "../../state/patch.ts";
import { NewVariableDialog } from "../new-variable-dialog.tsx";
import { renameVariable } from "../rename.ts";
import { useVariables } from "../use-variables.ts";
import { TYPE_TITLES } from "../variable-types.ts";
import { VariableForm } from "./variable-form.tsx";

export function VariablesTab(): ReactElement {
  const editor = useEditor();
  const { variables, validateName } = useVariables();
  const [expandedIndex, setExpandedIndex] = useState<number>();
  const [isCreating, setIsCreating] = useState(false);

  function editVariables(update: (variables: Variable[]) => Variable[], field?: string): void {
    editor.edit<VoiceDocument>(
      (draft) => applyPatch(draft, { variables: omitIfEmpty(update(draft.variables ?? [])) }),
      field,
    );
  }

  const addButton = (
    <Button size="sm" icon={Plus} onClick={() => setIsCreating(true)}>
      Add variable
    </Button>
  );
  return (
    <>
      <Section title="Variables" description="What a call finds out and remembers." action={addButton} />
      {variables.length === 0 && (
        <EmptyState icon={Braces} title="No variables yet">
          Add one for each thing to ask the caller, or to keep from a request.
        </EmptyState>
      )}
      <Declarations
        itemLabel="variable"
        items={variables}
        expandedIndex={expandedIndex}
        onOpen={setExpandedIndex}
        onRemove={(index) => editVariables((currentVariables) => currentVariables.toSpliced(index, 1))}
        renderBadges={({ type, input, sensitive }) => (
          <>
            {sensitive && <Badge tone="warning">Sensitive</Badge>}
            {input && <Badge tone="info">Input</Badge>}
            <Badge>{TYPE_TITLES[type]}</Badge>
          </>
        )}
      >
        {(variable, index) => (
          <>
            <NameField
              label="Name"
              hint="Renaming it rewrites every use."
              value={variable.name}
              check={validateName}
              onRename={(to) => editor.edit<VoiceDocument>((draft) => renameVariable(draft, variable.name, to))}
            />
            <VariableForm
              value={variable}
              onChange={(patch) =>
                editVariables(
                  (currentVariables) =>
                    currentVariables.with(index, applyPatch(currentVariables[index] ?? variable, patch)),
                  `variable ${index} ${Object.keys(patch)}`,
                )
              }
            />
          </>
        )}
      </Declarations>
      {isCreating && (
        <NewVariableDialog onCreated={() => setExpandedIndex(variables.length)} onClose={() => setIsCreating(false)} />
      )}
    </>
  );
}
