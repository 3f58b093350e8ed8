import { useMutation } from "@tanstack/react-query";
import { Check, ListChecks } from "lucide-react";
import type { ReactElement } from "react";
import type { StoredScenario } from "../../../worker/api/schemas/scenario.ts";
import { PermissionGate } from "../account/permission-gate.tsx";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { Button } from "../ui/button.tsx";
import { toast } from "../ui/toast.tsx";
import { REPORTS_QUERY_KEY } from "./requests.ts";

/** Saves a call as a scenario. Render with `key={callId}`, so that the mutation state resets for each call. */
export function SaveAsScenario({ callId }: { callId: string }): ReactElement {
  const saveMutation = useMutation({
    mutationFn: () =>
      mutateAndInvalidate<StoredScenario>(
        REPORTS_QUERY_KEY,
        "POST",
        `/api/calls/${encodeURIComponent(callId)}/scenario`,
      ),
    onSuccess: ({ scenario }) => toast.success(`Saved “${scenario.name}”. It is in the workflow's Tests tab.`),
  });
  return (
    <PermissionGate to="edit">
      <Button
        icon={saveMutation.isSuccess ? Check : ListChecks}
        busy={saveMutation.isPending}
        disabled={saveMutation.isSuccess}
        onClick={() => saveMutation.mutate()}
      >
        {saveMutation.isSuccess ? "Saved as scenario" : "Save as scenario"}
      </Button>
    </PermissionGate>
  );
}
