import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { PhoneOutgoing } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { PhoneNumber } from "../../../worker/api/schemas/number.ts";
import { type RequestError, requestJson } from "../api/client.ts";
import { numbersQuery } from "../api/settings.ts";
import { buildWorkflowPath, workflowsQuery } from "../api/workflows.ts";
import { InputVariables, parseInputValues, type RawInputs } from "../test-call/input-variables.tsx";
import { getButtonClasses } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { Field } from "../ui/field.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Input } from "../ui/input.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Select } from "../ui/select.tsx";
import { Textarea } from "../ui/textarea.tsx";
import { useLiveVariables } from "../workflows/use-live-variables.ts";
import { WorkflowSelect } from "../workflows/workflow-select.tsx";

const AMD_ACTIONS = [
  { value: "talk", label: "Run the workflow anyway" },
  { value: "hang-up", label: "Hang up" },
  { value: "message", label: "Leave a message" },
] as const;

/** Generates a random ID without `crypto.randomUUID`, which is unavailable outside secure contexts. */
function generateRandomId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

function CallForm({
  numbers,
  first: defaultNumber,
  onClose,
}: {
  numbers: PhoneNumber[];
  first: PhoneNumber;
  onClose(): void;
}): ReactElement {
  const navigate = useNavigate();
  const [workflowId, setWorkflowId] = useState(defaultNumber.workflowId);
  const [from, setFrom] = useState(defaultNumber.number);
  const [to, setTo] = useState("");
  const [amdAction, setAmdAction] = useState<(typeof AMD_ACTIONS)[number]["value"]>("hang-up");
  const [message, setMessage] = useState("");
  const [rawInputs, setRawInputs] = useState<RawInputs>({});
  const [attemptId, setAttemptId] = useState(generateRandomId);

  const workflow = useQuery(workflowsQuery).data?.find(({ id }) => id === workflowId);
  const inputs = useLiveVariables(workflow).filter(({ input }) => input);

  async function startOutboundCall(): Promise<void> {
    const { callId } = await requestJson<{ callId: string }>("POST", `${buildWorkflowPath(workflowId)}/calls`, {
      channel: "phone",
      to,
      from,
      variables: parseInputValues(inputs, rawInputs),
      machine: { talk: undefined, "hang-up": {}, message: { message } }[amdAction],
      // Prevents a duplicate outbound call when the user retries after a lost response.
      idempotencyKey: `${attemptId} ${to}`,
    }).catch((error: RequestError) => {
      if (error.code === "carrier-refused") setAttemptId(generateRandomId());
      throw error;
    });
    await navigate({ to: "/calls/$callId", params: { callId } });
  }

  return (
    <FormDialog
      title="Place a call"
      description="This rings a real phone, through your carrier."
      action="Call"
      onSubmit={startOutboundCall}
      onClose={onClose}
    >
      <Field label="Number to call" hint="With its country code.">
        <Input
          required
          type="tel"
          placeholder="+1 415 555 0123"
          value={to}
          onChange={(event) => setTo(event.target.value)}
        />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label="From">
          <Select
            value={from}
            onChange={setFrom}
            options={numbers.map(({ number, label }) => ({ value: number, label: number, description: label }))}
          />
        </Field>
        <Field label="Workflow">
          <WorkflowSelect value={workflowId} onChange={setWorkflowId} />
        </Field>
      </div>
      {workflow && !workflow.enabled && (
        <Notice tone="warning">
          This workflow is not enabled, so{" "}
          {workflow.kind === "voice" ? "the call will run its Behavior prompt" : "it cannot take the call"}.
        </Notice>
      )}
      <Field label="If a machine answers">
        <Select value={amdAction} onChange={setAmdAction} options={AMD_ACTIONS} />
      </Field>
      {amdAction === "message" && (
        <Field label="Message">
          <Textarea required value={message} onChange={(event) => setMessage(event.target.value)} />
        </Field>
      )}
      {inputs.length > 0 && <InputVariables inputs={inputs} rawInputs={rawInputs} onChange={setRawInputs} />}
    </FormDialog>
  );
}

export function OutboundCallDialog({ onClose }: { onClose(): void }): ReactElement {
  const numbers = useQuery(numbersQuery);
  if (numbers.data?.[0]) return <CallForm numbers={numbers.data} first={numbers.data[0]} onClose={onClose} />;
  const addNumberLink = (
    <Link to="/settings" search={{ section: "numbers" }} className={getButtonClasses("primary")}>
      Add a phone number
    </Link>
  );
  return (
    <Dialog title="Place a call" onClose={onClose}>
      <QueryBoundary query={numbers}>
        {() => (
          <EmptyState icon={PhoneOutgoing} title="There is no number to call from" action={addNumberLink}>
            Add one that you have bought from Twilio or Telnyx.
          </EmptyState>
        )}
      </QueryBoundary>
    </Dialog>
  );
}
