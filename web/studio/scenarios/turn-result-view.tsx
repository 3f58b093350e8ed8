import { CornerDownRight } from "lucide-react";
import type { ReactElement } from "react";
import type { TurnResult } from "../../../worker/voice/scenarios/result.ts";
import { Bubble } from "../call-log/bubble.tsx";
import { OutcomeBadge } from "../call-log/outcome-badge.tsx";
import { useDraftNames } from "./use-draft-names.ts";

/** Renders one turn's node path, outcome and agent lines. */
export function TurnResultView({ turnResult: { path, lines, outcome } }: { turnResult: TurnResult }): ReactElement {
  const names = useDraftNames();
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <p className="flex items-center gap-1.5 text-xs text-muted">
        <CornerDownRight aria-hidden className="size-3 shrink-0" />
        <span className="min-w-0 wrap-anywhere">{path.map(names.getNodeName).join(" → ") || "Stays"}</span>
        {outcome !== null && <OutcomeBadge outcome={outcome} />}
      </p>
      {lines.map(({ text, generated }, index) => (
        <Bubble key={index} speaker="agent" text={text || "…"} note={generated ? "Written by a model" : undefined} />
      ))}
    </div>
  );
}
