import type { CallEvent } from "../../../worker/voice/record.ts";
import { getTranscriptEvents } from "../call-log/replay-state.ts";

/** A replay position: the end of a turn, or an offset into the recording in ms. */
export type ReplayPosition = { turn: number } | { atMs: number };

export function getEventsUpTo(events: CallEvent[], position: ReplayPosition): CallEvent[] {
  if ("turn" in position) return events.filter(({ turn }) => turn <= position.turn);
  return events.filter(({ atMs, turn }) => turn === 0 || atMs <= position.atMs);
}

/**
 * Returns the turn number at `position`. Lines are logged when they end, so the playing line is the first with `atMs`
 * after `position`.
 */
export function getTurnAtPosition(events: CallEvent[], position: ReplayPosition): number | undefined {
  return "turn" in position
    ? position.turn
    : getTranscriptEvents(events).find(({ atMs }) => atMs > position.atMs)?.turn;
}

/** Returns the previous line's end time, which is a lower bound for this line's start time. */
export function getLineStartMs(events: CallEvent[], sequence: number): number {
  return getTranscriptEvents(events).findLast((line) => line.sequence < sequence)?.atMs ?? 0;
}
