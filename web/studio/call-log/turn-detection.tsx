import type { ReactElement } from "react";
import type { EndpointingReason } from "../../../worker/voice/endpointing-reasons.ts";
import type { FalseInterruptionReason, TurnEndpointing } from "../../../worker/voice/record.ts";
import { formatMs } from "../ui/format.ts";
import { DetailSection } from "./disclosure.tsx";
import type { EventOf } from "./replay-state.ts";

const ENDPOINTING_DESCRIPTIONS: Record<EndpointingReason, string> = {
  empty: "There were no words yet.",
  "complete-value": "The answer was complete.",
  "yes-no": "It was a plain yes or no.",
  "matched-example": "It matched an example of an edge or a global.",
  "value-may-continue": "The value could have continued.",
  "partial-value": "The value was unfinished.",
  "missing-variable": "A required value was still missing.",
  "correction-expected": "A correction was likely to follow.",
  hesitation: "It ended in a hesitation.",
  "unfinished-phrase": "It ended in the middle of a phrase.",
  "lead-in": "It led up to a value without giving one.",
  introduction: "It was only a greeting or an introduction.",
  "hold-request": "The caller asked for a moment.",
  "no-value": "It did not contain the expected value.",
  "free-speech": "The words did not show whether more would follow.",
  "stt-confidence": "The speech-to-text service judged whether the turn was over.",
};

const FALSE_INTERRUPTION_DESCRIPTIONS: Record<FalseInterruptionReason, string> = {
  noise: "Sound with no words",
  hesitation: "A hesitation",
  backchannel: "An acknowledgement",
  echo: "An echo of the agent",
  "premature-answer": "A yes or no before the question",
};

export function EndpointingDetails({ endpointing }: { endpointing: TurnEndpointing }): ReactElement {
  const { reason, delayMs, rollbackCount } = endpointing;
  return (
    <DetailSection title={`The turn ended after ${formatMs(delayMs)} of silence`}>
      <p>{ENDPOINTING_DESCRIPTIONS[reason]}</p>
      {rollbackCount && (
        <p className="text-muted">
          The caller continued after a pause, so the turn was rolled back{" "}
          {rollbackCount === 1 ? "once" : `${rollbackCount} times`}.
        </p>
      )}
    </DetailSection>
  );
}

export function FalseInterruptions({ events }: { events: EventOf<"false-interruption">[] }): ReactElement {
  return (
    <DetailSection title="Not taken as a turn">
      {events.map(({ sequence, reason, paused }) => (
        <p key={sequence}>
          {FALSE_INTERRUPTION_DESCRIPTIONS[reason]}.{" "}
          <span className="text-muted">{paused ? "The line paused, and then resumed." : "The agent kept going."}</span>
        </p>
      ))}
    </DetailSection>
  );
}
