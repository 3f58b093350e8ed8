import type { ReactElement } from "react";
import { joinClasses } from "../ui/classes.ts";
import { formatMs } from "../ui/format.ts";
import { DetailSection } from "./disclosure.tsx";
import type { EventOf } from "./replay-state.ts";

const STAGES = [
  { key: "pauseMs", label: "Detecting the pause", color: "bg-faint" },
  { key: "wordsMs", label: "Transcribing", color: "bg-info" },
  { key: "decisionMs", label: "Deciding", color: "bg-warning" },
  { key: "replyMs", label: "Ending the turn and starting the reply", color: "bg-accent" },
] as const;

const PREEMPTIVE_GENERATION_MESSAGES = {
  right: "The reply was generated ahead, while the Director decided.",
  wrong: "A reply was generated ahead, but the call went another way.",
  none: undefined,
};

export function TimingBar({ timing }: { timing: EventOf<"timing"> }): ReactElement {
  // `timing` contains each stage's end offset. Stages can overlap, so each shows only the latency that it added.
  let elapsedMs = 0;
  const stages = STAGES.map((stage) => {
    const ms = Math.max(0, timing[stage.key] - elapsedMs);
    elapsedMs += ms;
    return { ...stage, ms };
  }).filter(({ ms, key }) => ms > 0 || key === "decisionMs");
  return (
    <DetailSection title={`Replied in ${formatMs(timing.replyMs)}`}>
      <div aria-hidden className="flex h-1.5 gap-px overflow-hidden rounded-full bg-sunken">
        {stages.map(({ key, ms, color }) => (
          <span key={key} className={color} style={{ flexGrow: ms }} />
        ))}
      </div>
      {stages.map(({ key, label, ms, color }) => (
        <p key={key} className="flex items-center gap-1.5 text-muted">
          <span className={joinClasses("size-2 rounded-xs", color)} />
          <span className="flex-1">{label}</span>
          <span className="text-ink tabular-nums">{formatMs(ms)}</span>
        </p>
      ))}
      {PREEMPTIVE_GENERATION_MESSAGES[timing.guess] && (
        <p className="text-muted">{PREEMPTIVE_GENERATION_MESSAGES[timing.guess]}</p>
      )}
    </DetailSection>
  );
}
