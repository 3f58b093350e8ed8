import { type ReactElement, useMemo, useRef, useState } from "react";
import type { VoiceDocument } from "../../../worker/voice/document.ts";
import type { CallRecord } from "../../../worker/voice/record.ts";
import { CallState } from "../call-log/call-state.tsx";
import { createNameResolver } from "../call-log/names.ts";
import { buildCallOverlay, computeReplayState } from "../call-log/replay-state.ts";
import { Timeline } from "../call-log/timeline.tsx";
import { FlowViewer } from "../canvas/flow-viewer.tsx";
import { toast } from "../ui/toast.tsx";
import { Recording } from "./recording.tsx";
import { getEventsUpTo, getLineStartMs, getTurnAtPosition, type ReplayPosition } from "./replay-position.ts";
import { TurnStepper } from "./turn-stepper.tsx";

/**
 * Renders a call's timeline and graph. With no `position` selected it shows the latest state, so it tracks a live call.
 */
export function CallReplay({ call, document }: { call: CallRecord; document: VoiceDocument }): ReactElement {
  const { id, events, recorded } = call;
  const audioRef = useRef<HTMLAudioElement>(null);
  const [position, setPosition] = useState<ReplayPosition>();
  const lastTurn = events.reduce((latest, event) => Math.max(latest, event.turn), 0);
  const selectedTurn = position && getTurnAtPosition(events, position);
  const replayedEvents = useMemo(() => (position ? getEventsUpTo(events, position) : events), [events, position]);
  const overlay = useMemo(() => buildCallOverlay(replayedEvents), [replayedEvents]);
  const names = useMemo(() => createNameResolver(document), [document]);
  const isPlayable = recorded && call.status === "ended";

  function playLine(sequence: number): void {
    if (!audioRef.current) return;
    audioRef.current.currentTime = getLineStartMs(events, sequence) / 1000;
    // `play()` rejects with `AbortError` if the element is paused before playback starts.
    audioRef.current.play().catch((error: Error) => error.name !== "AbortError" && toast.error(error));
  }

  return (
    <div className="flex min-h-0 flex-1">
      <div className="relative min-w-0 flex-1 border-r bg-ground max-md:hidden">
        <FlowViewer document={document} overlay={overlay} />
      </div>
      <section aria-label="Conversation" className="flex w-full flex-col md:w-96 2xl:w-md">
        <CallState progress={computeReplayState(replayedEvents)} document={document} names={names} />
        <div className="relative min-h-0 flex-1 overflow-y-auto p-3">
          <Timeline
            events={events}
            names={names}
            selectedTurn={selectedTurn}
            onPlay={isPlayable ? playLine : undefined}
          />
        </div>
        {isPlayable && <Recording ref={audioRef} callId={id} onPositionChange={setPosition} />}
        {!isPlayable && lastTurn > 0 && (
          <TurnStepper
            turn={selectedTurn ?? lastTurn}
            lastTurn={lastTurn}
            onChange={(turn) => setPosition(turn < lastTurn ? { turn } : undefined)}
          />
        )}
      </section>
    </div>
  );
}
