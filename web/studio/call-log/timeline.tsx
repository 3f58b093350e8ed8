import type { ReactElement } from "react";
import type { CallEvent } from "../../../worker/voice/record.ts";
import { Notice } from "../ui/notice.tsx";
import { Bubble } from "./bubble.tsx";
import type { NameResolver } from "./names.ts";
import { OutcomeBadge } from "./outcome-badge.tsx";
import { filterEvents, groupByTurn } from "./replay-state.ts";
import { ToolCall } from "./tool-call.tsx";
import { TurnDetails } from "./turn-details.tsx";

const BRIEFING_MESSAGES = {
  accepted: "The person heard the briefing and took the call.",
  declined: "The person heard the briefing and declined the call.",
  voicemail: "The briefing reached voicemail, or no key was pressed.",
};

function Entry({
  event,
  names,
  onPlay,
}: {
  event: CallEvent;
  names: NameResolver;
  onPlay?(): void;
}): ReactElement | null {
  switch (event.type) {
    case "caller": {
      const note = event.keypad ? "Keypad" : event.early ? "Said before the question" : undefined;
      return <Bubble speaker="caller" text={event.text} note={note} onPlay={onPlay} />;
    }
    case "agent":
      return event.text ? (
        <Bubble
          speaker="agent"
          text={event.text}
          note={event.interrupted ? "Interrupted" : undefined}
          onPlay={onPlay}
        />
      ) : null;
    case "tool":
      return <ToolCall call={event} />;
    case "transfer":
      return (
        <Notice tone={event.ok ? "info" : "warning"}>
          {event.ok ? `Transferred to ${event.to}.` : `The transfer to ${event.to} failed (${event.reason}).`}
        </Notice>
      );
    case "briefed":
      return <Notice tone="neutral">{BRIEFING_MESSAGES[event.verdict]}</Notice>;
    case "notice":
      return (
        <Notice tone="warning" title={event.nodeId && names.getNodeName(event.nodeId)}>
          {event.message}
        </Notice>
      );
    default:
      return null;
  }
}

/** Returns the turn's events without user input. Omits agent lines that duplicate a notice. */
function getResponseEvents(turnEvents: CallEvent[]): CallEvent[] {
  const notices = new Set(filterEvents(turnEvents, "notice").map(({ message }) => message));
  return turnEvents.filter((event) => event.type !== "caller" && !(event.type === "agent" && notices.has(event.text)));
}

function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

interface TimelineProps {
  events: CallEvent[];
  names: NameResolver;
  /** The turn to highlight and scroll into view. */
  selectedTurn?: number;
  onPlay?(sequence: number): void;
}

/** Renders each turn's user input, routing details and response events. */
export function Timeline({ events, names, selectedTurn, onPlay }: TimelineProps): ReactElement {
  const [endedEvent] = filterEvents(events, "ended");
  const renderEntry = (event: CallEvent): ReactElement => (
    <Entry key={event.sequence} event={event} names={names} onPlay={onPlay && (() => onPlay(event.sequence))} />
  );
  return (
    <ol className="grid grid-cols-1 gap-3">
      {groupByTurn(events).map(([turn, turnEvents]) => (
        <li
          key={turn}
          ref={turn === selectedTurn ? scrollIntoView : undefined}
          aria-current={turn === selectedTurn}
          className="grid scroll-m-3 grid-cols-1 gap-1.5 rounded-lg outline-offset-4 outline-accent aria-current:outline"
        >
          {filterEvents(turnEvents, "caller").map(renderEntry)}
          <TurnDetails events={turnEvents} names={names} />
          {getResponseEvents(turnEvents).map(renderEntry)}
        </li>
      ))}
      {endedEvent && (
        <li className="flex items-center gap-2 text-xs text-muted before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
          Ended as <OutcomeBadge outcome={endedEvent.outcome} />
        </li>
      )}
    </ol>
  );
}
