import type { VoiceDocument } from "../../worker/voice/document.ts";
import type { CallEventData, CallRecord } from "../../worker/voice/record.ts";

/** Creates a document that asks one question and ends after any reply. */
export function createGreeterDocument(firstMessage = "Hello?"): VoiceDocument {
  return {
    format: 1,
    kind: "voice",
    start: "ask",
    nodes: [
      { id: "ask", type: "conversation", firstMessage },
      { id: "bye", type: "end", message: "Bye." },
    ],
    edges: [{ from: "ask", to: "bye", type: "else" }],
  };
}

/** Creates the record of an ended call. `turns` contains each turn's events, starting with the greeting. */
export function createCallRecord(overrides: Partial<CallRecord> = {}, turns: CallEventData[][] = []): CallRecord {
  const events = turns
    .flatMap((turnEvents, turn) => turnEvents.map((eventData) => ({ ...eventData, turn, atMs: 0 })))
    .map((event, sequence) => ({ ...event, sequence }));
  return {
    format: 1,
    id: crypto.randomUUID(),
    workflowId: "workflow",
    ran: "version",
    version: 1,
    channel: "phone",
    from: null,
    to: null,
    status: "ended",
    outcome: "completed",
    startedAt: new Date().toISOString(),
    durationMs: 60_000,
    node: "bye",
    variables: {},
    transcript: events.flatMap((event) =>
      event.type === "caller" || event.type === "agent" ? { role: event.type, text: event.text } : [],
    ),
    path: [],
    timings: events.flatMap((event) => (event.type === "timing" ? event : [])),
    replayable: true,
    events,
    ...overrides,
  };
}

export const createCallerEvent = (text: string): CallEventData => ({ type: "caller", text });

export function createTimingEvent(replyMs: number): CallEventData {
  return { type: "timing", pauseMs: 0, wordsMs: 0, decisionMs: 0, replyMs, guess: "none" };
}

export function createDecisionEvent(director: "none" | "rules" | "model"): CallEventData {
  return { type: "decided", nodeId: "ask", scope: "turn", director, decision: { values: {} } };
}
