import { useQuery } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import type { PhoneNumber } from "../../../worker/api/schemas/number.ts";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { buildNumberPath, numbersQuery, settingsQuery } from "../api/settings.ts";
import { Field } from "../ui/field.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Input } from "../ui/input.tsx";
import { Select } from "../ui/select.tsx";
import { WorkflowSelect } from "../workflows/workflow-select.tsx";

export function NumberDialog({ phoneNumber, onClose }: { phoneNumber?: PhoneNumber; onClose(): void }): ReactElement {
  const carriers = useQuery(settingsQuery).data?.carriers ?? [];
  const [number, setNumber] = useState(phoneNumber?.number ?? "");
  const [carrier, setCarrier] = useState<string>(phoneNumber?.carrier ?? "twilio");
  const [workflowId, setWorkflowId] = useState(phoneNumber?.workflowId);
  const [label, setLabel] = useState(phoneNumber?.label ?? "");

  async function saveNumber(): Promise<void> {
    if (!workflowId) throw new Error("Choose the workflow that answers this number.");
    await mutateAndInvalidate(numbersQuery.queryKey, "PUT", buildNumberPath(number), { workflowId, carrier, label });
  }

  return (
    <FormDialog
      title={phoneNumber ? `Edit ${phoneNumber.number}` : "Add a phone number"}
      action="Save number"
      onSubmit={saveNumber}
      onClose={onClose}
    >
      {!phoneNumber && (
        <Field label="Number" hint="One that you have bought from the carrier, with its country code.">
          <Input
            required
            type="tel"
            placeholder="+1 415 555 0123"
            value={number}
            onChange={(event) => setNumber(event.target.value)}
          />
        </Field>
      )}
      <div className="grid grid-cols-2 gap-3">
        <Field label="Carrier">
          <Select
            value={carrier}
            onChange={setCarrier}
            options={carriers.map(({ id, name }) => ({ value: id, label: name }))}
          />
        </Field>
        <Field label="Answered by">
          <WorkflowSelect value={workflowId} onChange={setWorkflowId} />
        </Field>
      </div>
      <Field label="Label" hint="Optional, for your own use.">
        <Input placeholder="Front desk" value={label} onChange={(event) => setLabel(event.target.value)} />
      </Field>
    </FormDialog>
  );
}
