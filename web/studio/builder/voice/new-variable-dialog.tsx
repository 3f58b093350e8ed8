import { type ReactElement, useState } from "react";
import type { Variable } from "../../../../worker/voice/variable.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Field } from "../../ui/field.tsx";
import { Input } from "../../ui/input.tsx";
import { Select } from "../../ui/select.tsx";
import { TextField } from "../fields/text-field.tsx";
import { applyPatch } from "../state/patch.ts";
import { useVariables } from "./use-variables.ts";
import { TYPE_OPTIONS } from "./variable-types.ts";

interface NewVariableDialogProps {
  onCreated(name: string): void;
  onClose(): void;
}

export function NewVariableDialog({ onCreated, onClose }: NewVariableDialogProps): ReactElement {
  const { declareVariable, validateName } = useVariables();
  const [variable, setVariable] = useState<Variable>({ name: "", type: "string" });
  const updateVariable = (patch: Partial<Variable>): void => setVariable(applyPatch(variable, patch));
  const errorMessage = validateName(variable.name);

  function createVariable(): void {
    if (errorMessage) return;
    declareVariable(variable);
    onCreated(variable.name);
    onClose();
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={Boolean(errorMessage)}>
        Create variable
      </Button>
    </>
  );
  return (
    <Dialog size="sm" title="New variable" footer={footer} onSubmit={createVariable} onClose={onClose}>
      <div className="grid grid-cols-2 gap-4">
        <Field label="Name" error={variable.name && errorMessage}>
          <Input
            className="font-mono"
            placeholder="party_size"
            spellCheck={false}
            value={variable.name}
            onChange={(event) => updateVariable({ name: event.target.value.trimStart().replace(/[\s-]/g, "_") })}
          />
        </Field>
        <Field label="Type">
          <Select options={TYPE_OPTIONS} value={variable.type} onChange={(type) => updateVariable({ type })} />
        </Field>
        <div className="col-span-2">
          <TextField
            label="Description"
            hint="Tells the Director what to listen for."
            placeholder="How many people are coming"
            value={variable.description}
            onChange={(description) => updateVariable({ description })}
          />
        </div>
      </div>
    </Dialog>
  );
}
