import type { ReactElement } from "react";
import type { RunStatus } from "../../../worker/agents/run/events.ts";
import type { Highlight } from "../canvas/overlay.ts";
import { Badge, type Tone } from "../ui/badge.tsx";

/** Display styles by run status. `mark` is the canvas highlight for a node with that status. */
export const STATE_STYLES: Record<RunStatus, { label: string; tone: Tone; mark?: Highlight["tone"] }> = {
  pending: { label: "Queued", tone: "neutral" },
  in_progress: { label: "Running", tone: "accent", mark: "active" },
  waiting: { label: "Waiting", tone: "info", mark: "active" },
  blocked: { label: "Needs approval", tone: "warning", mark: "warning" },
  completed: { label: "Completed", tone: "success", mark: "succeeded" },
  failed: { label: "Failed", tone: "danger", mark: "failed" },
  stopped: { label: "Stopped", tone: "neutral", mark: "uncovered" },
  skipped: { label: "Skipped", tone: "neutral", mark: "uncovered" },
};

export function StateBadge({ state }: { state: RunStatus }): ReactElement {
  return (
    <Badge dot tone={STATE_STYLES[state].tone}>
      {STATE_STYLES[state].label}
    </Badge>
  );
}
