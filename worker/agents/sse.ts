import type { Condition } from "../primitives/condition.ts";

const HEARTBEAT_INTERVAL_MS = 15_000;

/** A page of events for an SSE stream. `isLast` ends the stream after these events. */
export interface EventPage {
  events: { sequence: number }[];
  /** The cursor for the next read. It may skip events that are filtered out for this client. */
  after: number;
  isLast: boolean;
}

/** Streams the log as server-sent events, with backpressure. A heartbeat detects disconnected clients. */
export function createSseStream(
  initialCursor: number,
  readPage: (after: number) => EventPage,
  condition: Condition,
): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  let after = initialCursor;
  return new ReadableStream({
    type: "bytes",
    start: (controller) => controller.enqueue(encoder.encode(": open\n\n")),
    async pull(controller) {
      let page = readPage(after);
      if (page.after === after && !page.isLast) {
        await condition.wait(HEARTBEAT_INTERVAL_MS);
        page = readPage(after);
      }
      after = page.after;
      const text = page.events.map((event) => `id: ${event.sequence}\ndata: ${JSON.stringify(event)}\n\n`).join("");
      controller.enqueue(encoder.encode(text || ":\n\n"));
      if (page.isLast) controller.close();
    },
  });
}
