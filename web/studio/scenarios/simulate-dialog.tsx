import { useMutation } from "@tanstack/react-query";
import { ListChecks, Play } from "lucide-react";
import { Fragment, type ReactElement, useState } from "react";
import type { Simulation, SimulationRequest, StoredScenario } from "../../../worker/api/schemas/scenario.ts";
import { toReusableMocks } from "../../../worker/voice/scenarios/overrides.ts";
import { requestJson } from "../api/client.ts";
import { buildWorkflowPath } from "../api/workflows.ts";
import { createFieldBinder } from "../builder/fields/field-props.ts";
import { NumberField } from "../builder/fields/number-field.tsx";
import { SelectField } from "../builder/fields/select-field.tsx";
import { TextField } from "../builder/fields/text-field.tsx";
import { useAutosaver, useEditorState } from "../builder/state/context.ts";
import { Bubble } from "../call-log/bubble.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import type { ResultRow } from "./report-overlay.ts";
import { buildScenariosPath, type EditableScenario, saveScenario } from "./requests.ts";
import { TurnResultView } from "./turn-result-view.tsx";

type Form = Partial<Pick<SimulationRequest, "persona" | "goal" | "maxTurns">> & { mockScenarioId?: string };

const STOP_REASON_MESSAGES = {
  ended: "The workflow ended the call.",
  "hung-up": "The caller hung up.",
  "turn-limit": "The call was stopped at its limit of turns.",
  "time-limit": "The call was stopped at its limit of time.",
  unsettled: "The call could not go on.",
};

interface SimulateDialogProps {
  /** The scenarios whose mocks can be reused. */
  rows: ResultRow[];
  onEdit(editable: EditableScenario): void;
  onClose(): void;
}

export function SimulateDialog({ rows, onEdit, onClose }: SimulateDialogProps): ReactElement {
  const autosaver = useAutosaver();
  const workflowId = useEditorState((state) => state.workflow.id);
  const [form, setForm] = useState<Form>({});
  const bindField = createFieldBinder({ value: form, onChange: (patch) => setForm({ ...form, ...patch }) });
  const simulation = useMutation({
    meta: { quiet: true },
    async mutationFn({ mockScenarioId, ...simulatedUser }: Form): Promise<Simulation> {
      if (!(await autosaver.save())) throw new Error("The draft is not saved yet, so it cannot be called.");
      const mockSource = mockScenarioId
        ? await requestJson<StoredScenario>("GET", buildScenariosPath(workflowId, mockScenarioId))
        : undefined;
      return requestJson("POST", `${buildWorkflowPath(workflowId)}/simulate`, {
        ...simulatedUser,
        ...toReusableMocks(mockSource?.scenario),
      });
    },
  });
  const result = simulation.data;
  const saveMutation = useMutation({
    mutationFn: (editable: EditableScenario) => saveScenario(workflowId, editable),
    onSuccess: onClose,
  });
  const footer = (
    <>
      {result && (
        <Button
          icon={ListChecks}
          busy={saveMutation.isPending}
          onClick={() => (result.stopped === "unsettled" ? onEdit : saveMutation.mutate)({ scenario: result.scenario })}
        >
          {result.stopped === "unsettled" ? "Edit as scenario" : "Save as scenario"}
        </Button>
      )}
      <Button
        type="submit"
        variant="primary"
        icon={Play}
        busy={simulation.isPending}
        disabled={!form.persona || !form.goal}
      >
        {result ? "Call again" : "Start the call"}
      </Button>
    </>
  );
  return (
    <Dialog
      size="xl"
      title="Simulate a caller"
      description="A model plays the caller on the draft. Tools are mocked, so nothing is sent or dialled."
      footer={footer}
      onSubmit={() => simulation.mutate(form)}
      onClose={onClose}
    >
      <div className="grid grid-cols-[2fr_3fr] gap-5">
        <div className="sticky top-0 grid grid-cols-1 content-start gap-4 self-start">
          <TextField
            multiline
            label="Persona"
            placeholder="A parent in a hurry, who changes their mind once"
            {...bindField("persona")}
          />
          <TextField
            multiline
            label="Goal"
            placeholder="Book a check-up for next Tuesday afternoon"
            {...bindField("goal")}
          />
          <SelectField
            label="Mocks and inputs"
            hint="Borrowed from a scenario. A request with no mock stops the call."
            emptyLabel="None"
            options={rows.map(({ id = "", name }) => ({ value: id, label: name }))}
            {...bindField("mockScenarioId")}
          />
          <NumberField integer label="Most turns" placeholder="12" min={1} max={30} {...bindField("maxTurns")} />
        </div>
        <div
          role="log"
          aria-label="Simulated call"
          className="grid grid-cols-1 content-start gap-2 rounded-lg border bg-surface p-3"
        >
          {result?.turns.map((turnResult, index) => (
            <Fragment key={index}>
              {index > 0 && <Bubble speaker="caller" text={result.scenario.turns[index - 1]?.text ?? ""} />}
              <TurnResultView turnResult={turnResult} />
            </Fragment>
          ))}
          {result && (
            <Notice
              tone={result.message ? "warning" : "neutral"}
            >{`${STOP_REASON_MESSAGES[result.stopped]} ${result.message ?? ""}`}</Notice>
          )}
          {simulation.error && <Notice tone="danger">{simulation.error.message}</Notice>}
          {!result && !simulation.error && (
            <p className="py-24 text-center text-muted">
              {simulation.isPending ? "The call is under way…" : "The call appears here."}
            </p>
          )}
        </div>
      </div>
    </Dialog>
  );
}
