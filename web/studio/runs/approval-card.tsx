import { useMutation } from "@tanstack/react-query";
import { Check, ShieldCheck, X } from "lucide-react";
import type { ReactElement } from "react";
import type { JsonObject } from "../../../worker/graph/json.ts";
import { PermissionGate } from "../account/permission-gate.tsx";
import { Payload } from "../call-log/payload.tsx";
import { Button } from "../ui/button.tsx";
import { formatTimestamp } from "../ui/format.ts";
import { submitApprovalDecision } from "./queries.ts";

export interface PendingApproval {
  id: string;
  tool: string;
  args: JsonObject;
  expiresAt: string | number;
}

export function ApprovalCard({ runId, approval }: { runId: string; approval: PendingApproval }): ReactElement {
  const { id, tool, args, expiresAt } = approval;
  const decision = useMutation({ mutationFn: (approve: boolean) => submitApprovalDecision(runId, id, approve) });
  const isDecided = decision.isPending || decision.isSuccess;
  return (
    <section
      aria-label={`Approval of ${tool}`}
      className="grid grid-cols-1 gap-2.5 rounded-xl border border-warning/40 bg-warning-soft p-3 wrap-anywhere"
    >
      <p className="flex items-start gap-2 font-semibold">
        <ShieldCheck aria-hidden className="mt-0.5 size-4 shrink-0 text-warning" />
        Allow this call to {tool}?
      </p>
      <div className="rounded-lg bg-surface p-2.5 text-xs">
        <Payload title="Arguments" value={args} />
      </div>
      <PermissionGate to="run">
        <div className="flex gap-2">
          <Button variant="primary" icon={Check} disabled={isDecided} onClick={() => decision.mutate(true)}>
            Approve
          </Button>
          <Button icon={X} disabled={isDecided} onClick={() => decision.mutate(false)}>
            Reject
          </Button>
        </div>
      </PermissionGate>
      <p className="text-xs text-muted">With no answer by {formatTimestamp(expiresAt)}, it is rejected.</p>
    </section>
  );
}
