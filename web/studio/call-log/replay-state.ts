import type { JsonObject } from "../../../worker/graph/json.ts";
import type { CallEvent } from "../../../worker/voice/record.ts";
import type { Overlay } from "../canvas/overlay.ts";

export type EventOf<Type extends CallEvent["type"]> = Extract<CallEvent, { type: Type }>;

export function filterEvents<Type extends CallEvent["type"]>(events: CallEvent[], type: Type): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}

export function getTranscriptEvents(events: CallEvent[]): EventOf<"agent" | "caller">[] {
  return events.filter((event) => event.type === "agent" || event.type === "caller");
}

/** The call state derived from a prefix of its event log. */
export interface ReplayState {
  path: string[];
  variables: JsonObject;
  cooldowns: Record<string, number>;
}

export function computeReplayState(events: CallEvent[]): ReplayState {
  const assignments = filterEvents(events, "variables").flatMap(({ values }) => Object.entries(values));
  return {
    path: filterEvents(events, "entered").map(({ nodeId }) => nodeId),
    variables: Object.fromEntries([...new Map(assignments)].filter(([, value]) => value !== null)),
    cooldowns: filterEvents(events, "cooldowns").at(-1)?.turns ?? {},
  };
}

export function buildCallOverlay(events: CallEvent[]): Overlay {
  const enteredEvents = filterEvents(events, "entered");
  const failedEvents = [...filterEvents(events, "tool"), ...filterEvents(events, "transfer")].filter(({ ok }) => !ok);
  return {
    liveNode: enteredEvents.at(-1)?.nodeId,
    highlightedNodes: enteredEvents.map(({ nodeId }) => nodeId),
    highlightedEdges: enteredEvents.flatMap(({ edgeId }) => edgeId ?? []),
    nodes: Object.fromEntries(failedEvents.map(({ nodeId }) => [nodeId, { tone: "failed", badge: "Failed" }])),
  };
}

/**
 * Groups `events` by turn, sorted by turn number: a line is logged after playback, which can end after the next turn
 * starts.
 */
export function groupByTurn(events: CallEvent[]): [turn: number, events: CallEvent[]][] {
  return [...Map.groupBy(events, ({ turn }) => turn)].sort(([first], [second]) => first - second);
}
