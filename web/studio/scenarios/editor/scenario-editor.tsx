import { useMutation } from "@tanstack/react-query";
import { CheckCheck, Download } from "lucide-react";
import { type ReactElement, useState } from "react";
import { snapshotExpectations } from "../../../../worker/voice/scenarios/expectations.ts";
import { removeFingerprints } from "../../../../worker/voice/scenarios/overrides.ts";
import type { Scenario } from "../../../../worker/voice/scenarios/scenario.ts";
import { mutateAndInvalidate } from "../../api/mutate.ts";
import { useEditorState } from "../../builder/state/context.ts";
import { isJsonEqual } from "../../builder/state/same-json.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { DeleteButton } from "../../ui/delete-button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { downloadJson } from "../../ui/download.ts";
import { IconButton } from "../../ui/icon-button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { buildScenariosPath, type EditableScenario, REPORTS_QUERY_KEY, saveScenario } from "../requests.ts";
import { ScenarioConfigForm } from "./config-form.tsx";
import { Steps } from "./steps.tsx";
import { usePreview } from "./use-preview.ts";

const STATUSES = {
  passed: { tone: "success", text: "Passes" },
  failed: { tone: "danger", text: "Fails" },
  unsettled: { tone: "warning", text: "Unsettled" },
} as const;

export function ScenarioEditor({ original, onClose }: { original: EditableScenario; onClose(): void }): ReactElement {
  const workflowId = useEditorState((state) => state.workflow.id);
  const [scenario, setScenario] = useState(original.scenario);
  const [isConfirmingDiscard, setIsConfirmingDiscard] = useState(false);
  const updateScenario = (changes: Partial<Scenario>): void => setScenario({ ...scenario, ...changes });
  const { row, error, isCurrent } = usePreview(workflowId, scenario);
  const saveMutation = useMutation({
    mutationFn: () => saveScenario(workflowId, { ...original, scenario }),
    onSuccess: onClose,
  });
  const requestClose = (): void => (scenario === original.scenario ? onClose() : setIsConfirmingDiscard(true));
  const turnResults = isCurrent && row?.status !== "unsettled" && row?.turns?.length ? row.turns : undefined;
  const inconclusiveDifference = isCurrent ? row?.differences.find(({ kind }) => kind === "unsettled") : undefined;
  const overriddenScenario = inconclusiveDifference && removeFingerprints(scenario, inconclusiveDifference.turn);

  const footer = (
    <>
      {original.id && (
        <DeleteButton
          name="this scenario"
          consequence="The call that it came from is kept."
          onDelete={() =>
            mutateAndInvalidate(REPORTS_QUERY_KEY, "DELETE", buildScenariosPath(workflowId, original.id)).then(onClose)
          }
        />
      )}
      <IconButton
        icon={Download}
        label="Download as a file"
        onClick={() => downloadJson(`${scenario.name}.json`, scenario)}
      />
      <span role="status" aria-label="Result" className="mr-auto">
        {row && (
          <Badge dot tone={STATUSES[row.status].tone}>
            {STATUSES[row.status].text}
          </Badge>
        )}
      </span>
      {overriddenScenario && !isJsonEqual(overriddenScenario, scenario) && (
        <Button onClick={() => setScenario(overriddenScenario)}>Use the recording anyway</Button>
      )}
      <Button
        icon={CheckCheck}
        disabled={!turnResults}
        onClick={() => turnResults && setScenario(snapshotExpectations(scenario, turnResults))}
      >
        Expect what happens now
      </Button>
      <Button onClick={requestClose}>Cancel</Button>
      <Button
        variant="primary"
        busy={saveMutation.isPending}
        disabled={!scenario.name.trim()}
        onClick={() => saveMutation.mutate()}
      >
        Save scenario
      </Button>
    </>
  );
  return (
    <Dialog size="xl" title={original.id ? "Edit scenario" : "New scenario"} footer={footer} onClose={requestClose}>
      <div className="grid min-h-[76dvh] grid-cols-[minmax(0,5fr)_minmax(0,3fr)] gap-4">
        <div className="grid grid-cols-1 content-start gap-2">
          {error && <Notice tone="danger">{error.message}</Notice>}
          <Steps scenario={scenario} row={row} onChange={updateScenario} />
        </div>
        <ScenarioConfigForm value={scenario} onChange={updateScenario} />
      </div>
      {isConfirmingDiscard && (
        <ConfirmDialog
          title="Discard your changes?"
          description="The scenario has edits that are not saved."
          action="Discard"
          onConfirm={async () => onClose()}
          onClose={() => setIsConfirmingDiscard(false)}
        />
      )}
    </Dialog>
  );
}
