import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { PhoneOff, Rocket } from "lucide-react";
import type { ReactElement } from "react";
import type { Replay } from "../../../worker/api/schemas/scenario.ts";
import type { ReplayResult } from "../../../worker/voice/scenarios/result.ts";
import { requestJson } from "../api/client.ts";
import { buildWorkflowPath } from "../api/workflows.ts";
import { useAutosaver, useEditorState } from "../builder/state/context.ts";
import { useCommands } from "../builder/surface/use-commands.ts";
import { useRelease } from "../builder/toolbar/use-release.ts";
import { Badge, type Tone } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatCount, formatTimestamp } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { DifferenceText } from "./difference-text.tsx";
import { runScenarios } from "./requests.ts";

/** Replay verdicts and their labels, in descending order of severity. */
const VERDICTS: { verdict: ReplayResult["verdict"]; label: string; tone: Tone }[] = [
  { verdict: "different", label: "Different", tone: "danger" },
  { verdict: "unsettled", label: "Cannot tell", tone: "warning" },
  { verdict: "reworded", label: "Reworded", tone: "info" },
  { verdict: "skipped", label: "Skipped", tone: "neutral" },
  { verdict: "same", label: "The same", tone: "success" },
];

export function ReplayDialog({ onClose }: { onClose(): void }): ReactElement {
  const [autosaver, release] = [useAutosaver(), useRelease()];
  const { id, draftDiffers } = useEditorState((state) => state.workflow);
  const replay = useQuery({
    queryKey: ["replay", id],
    gcTime: 0,
    async queryFn() {
      if (!(await autosaver.save())) throw new Error("The draft is not saved yet, so nothing can be replayed on it.");
      const [{ calls }, { failed: failedCount, unsettled: inconclusiveCount }] = await Promise.all([
        requestJson<Replay>("POST", `${buildWorkflowPath(id)}/replay`),
        runScenarios(id, {}),
      ]);
      return { calls, notPassingCount: failedCount + inconclusiveCount };
    },
  });
  const footer = (
    <>
      <Button onClick={onClose}>Keep editing</Button>
      <Button
        variant="primary"
        icon={Rocket}
        disabled={!draftDiffers}
        busy={release.isPending}
        onClick={() => release.mutate({ type: "publish" }, { onSettled: onClose })}
      >
        Publish
      </Button>
    </>
  );
  return (
    <Dialog
      size="lg"
      title="Replay before publishing"
      description="How the last 100 real calls would have gone on the draft. Nothing is sent or dialled."
      footer={footer}
      onClose={onClose}
    >
      <QueryBoundary query={replay}>
        {({ calls, notPassingCount }) => (
          <div className="grid grid-cols-1 gap-3">
            {notPassingCount > 0 && (
              <Notice tone="warning">{formatCount(notPassingCount, "scenario")} in Tests did not pass.</Notice>
            )}
            <Verdicts calls={calls} onLeave={onClose} />
          </div>
        )}
      </QueryBoundary>
    </Dialog>
  );
}

function Verdicts({ calls, onLeave }: { calls: ReplayResult[]; onLeave(): void }): ReactElement {
  const commands = useCommands();
  if (calls.length === 0) {
    return (
      <EmptyState icon={PhoneOff} title="No calls to replay">
        Calls appear here once a published version has taken some.
      </EmptyState>
    );
  }
  const groups = VERDICTS.map((style) => ({
    ...style,
    calls: calls.filter(({ verdict }) => verdict === style.verdict),
  }));
  const listedCalls = groups.flatMap((group) =>
    group.verdict === "same" ? [] : group.calls.map((call) => ({ ...group, ...call })),
  );
  return (
    <>
      <dl className="grid grid-cols-5 gap-2">
        {groups.map(({ label, calls: { length } }) => (
          <div key={label} className="rounded-lg border px-3 py-2">
            <dt className="text-xs text-muted">{label}</dt>
            <dd className={length ? "text-xl font-semibold tabular-nums" : "text-xl text-muted"}>{length}</dd>
          </div>
        ))}
      </dl>
      {listedCalls.length === 0 && (
        <Notice tone="success">Every call would have taken the same path, in the same fixed lines.</Notice>
      )}
      <ul aria-label="Calls" className="divide-y empty:hidden">
        {listedCalls.map(({ callId, startedAt, label, tone, difference, words: userText, reason }) => (
          <li key={callId} className="flex items-start gap-3 py-2.5">
            <div className="grid w-36 shrink-0 justify-items-start gap-1">
              <Badge tone={tone}>{label}</Badge>
              <Link to="/calls/$callId" params={{ callId }} className="text-xs text-accent hover:underline">
                {formatTimestamp(startedAt)}
              </Link>
            </div>
            <div className="min-w-0 flex-1 text-xs text-muted">
              {difference ? <DifferenceText difference={difference} words={userText} /> : reason}
            </div>
            {difference?.nodeId && (
              <Button
                size="sm"
                onClick={() => {
                  onLeave();
                  commands.navigateTo({
                    nodeId: difference.nodeId,
                    edgeId: difference.expectedEdgeId ?? difference.edgeId,
                  });
                }}
              >
                Show on canvas
              </Button>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}
