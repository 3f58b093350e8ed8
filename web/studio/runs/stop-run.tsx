import { useMutation } from "@tanstack/react-query";
import { Square } from "lucide-react";
import type { ReactElement } from "react";
import { isTerminal } from "../../../worker/agents/run/events.ts";
import type { RunSummary } from "../../../worker/agents/run/record.ts";
import { PermissionGate } from "../account/permission-gate.tsx";
import { Button } from "../ui/button.tsx";
import { stopRun } from "./queries.ts";

export function StopRun({ run }: { run: RunSummary }): ReactElement | null {
  const stopMutation = useMutation({ mutationFn: () => stopRun(run.id) });
  if (isTerminal(run.status)) return null;
  return (
    <PermissionGate to="run">
      <Button size="sm" icon={Square} busy={stopMutation.isPending} onClick={() => stopMutation.mutate()}>
        Stop
      </Button>
    </PermissionGate>
  );
}
