import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useCanGoBack, useParams, useRouter } from "@tanstack/react-router";
import { ArrowLeft, Download, PhoneOff } from "lucide-react";
import type { ReactElement } from "react";
import type { CallRecord } from "../../../worker/voice/record.ts";
import { PermissionGate } from "../account/permission-gate.tsx";
import { createCallDocumentQuery, createCallQuery, hangUpCall } from "../api/calls.ts";
import { createWorkflowQuery } from "../api/workflows.ts";
import { describeExecutedVersion } from "../call-log/names.ts";
import { OutcomeBadge } from "../call-log/outcome-badge.tsx";
import { SaveAsScenario } from "../scenarios/save-as-scenario.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { downloadJson } from "../ui/download.ts";
import { formatDuration, formatTimestamp } from "../ui/format.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { usePageTitle } from "../ui/page.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { CallReplay } from "./call-replay.tsx";
import { CHANNELS } from "./channels.ts";
import { DeleteCall } from "./delete-call.tsx";

const LIVE_POLL_INTERVAL_MS = 1000;

function CallHeader({ call }: { call: CallRecord }): ReactElement {
  const router = useRouter();
  const canGoBack = useCanGoBack();
  const workflow = useQuery(createWorkflowQuery(call.workflowId));
  const hangUpMutation = useMutation({ mutationFn: hangUpCall });
  const navigateToCalls = (): void => void router.navigate({ to: "/calls" });
  const metadata = [
    formatTimestamp(call.startedAt),
    formatDuration(call.durationMs),
    CHANNELS[call.channel].label,
    call.from && `from ${call.from}`,
    call.to && `to ${call.to}`,
  ];
  return (
    <header className="flex items-center gap-2 border-b px-3 py-2.5">
      <IconButton icon={ArrowLeft} label="Back" onClick={canGoBack ? () => router.history.back() : navigateToCalls} />
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <h1 className="truncate text-[15px] font-semibold">
            {workflow.data ? (
              <Link to="/workflows/$workflowId" params={{ workflowId: call.workflowId }} className="hover:underline">
                {workflow.data.name}
              </Link>
            ) : (
              "Call"
            )}
          </h1>
          <Badge>{describeExecutedVersion(call)}</Badge>
          <OutcomeBadge outcome={call.outcome} />
        </div>
        <p className="text-xs text-muted">{metadata.filter(Boolean).join(" · ")}</p>
      </div>
      {call.status === "ended" && call.ran !== "behavior" && workflow.data?.kind === "voice" && (
        <SaveAsScenario key={call.id} callId={call.id} />
      )}
      <IconButton
        icon={Download}
        label="Download the record"
        onClick={() => downloadJson(`call-${call.id}.json`, call)}
      />
      {call.status === "ended" ? (
        <DeleteCall callId={call.id} onDeleted={navigateToCalls} />
      ) : (
        <PermissionGate to="run">
          <Button
            variant="danger"
            icon={PhoneOff}
            busy={hangUpMutation.isPending}
            onClick={() => hangUpMutation.mutate(call.id)}
          >
            Hang up
          </Button>
        </PermissionGate>
      )}
    </header>
  );
}

export function CallPage(): ReactElement {
  const { callId } = useParams({ from: "/frame/calls/$callId" });
  const recordQuery = useQuery({
    ...createCallQuery(callId),
    refetchInterval: ({ state }) => state.data?.status === "live" && LIVE_POLL_INTERVAL_MS,
  });
  const documentQuery = useQuery(createCallDocumentQuery(callId));
  usePageTitle("Call");
  return (
    <div className="flex h-full flex-col *:[[role=alert]]:m-6">
      <QueryBoundary query={recordQuery}>
        {(call) => (
          <>
            <CallHeader call={call} />
            <QueryBoundary query={documentQuery}>
              {(document) => <CallReplay key={callId} call={call} document={document} />}
            </QueryBoundary>
          </>
        )}
      </QueryBoundary>
    </div>
  );
}
