import type { JsonObject } from "../../../graph/json.ts";
import type { CallEvent, CallEventData, CallRecord } from "../../record.ts";
import type { CallConfig } from "../call-config.ts";
import type { CallEmitter } from "../session/events.ts";

/** A call's current node and variables, with sensitive values redacted. */
export interface CallSnapshot {
  node: string | null;
  variables: JsonObject;
}

export const EMPTY_SNAPSHOT: CallSnapshot = { node: null, variables: {} };

/** An event before it has a sequence number. */
type StagedEvent = CallEventData & Pick<CallEvent, "turn" | "atMs">;

/** The call's events, from which the live view, the record and analytics are derived. */
export class CallLog {
  readonly events: CallEvent[];
  /** The turn that new events belong to. */
  turn: number;
  readonly #startedAt: number;
  readonly #emitter: CallEmitter;
  /** Events staged by the open transaction. Undefined outside a transaction. */
  #staged?: StagedEvent[];

  constructor(startedAt: number, emitter: CallEmitter, events: CallEvent[] = []) {
    this.#startedAt = startedAt;
    this.#emitter = emitter;
    this.events = events;
    this.turn = events.at(-1)?.turn ?? 0;
  }

  /** Logs an event that is retained even if the current turn is rolled back, such as usage. */
  add(data: CallEventData): void {
    this.#publish(this.#addTimestamp(data));
  }

  addNotice(code: string, message: string): void {
    this.add({ type: "notice", code, message });
  }

  /** Logs an event when the open transaction commits, or immediately if none is open. */
  stage(data: CallEventData): void {
    if (this.#staged) this.#staged.push(this.#addTimestamp(data));
    else this.add(data);
  }

  beginTransaction(): void {
    this.#staged = [];
  }

  commitTransaction(): void {
    const staged = this.#staged ?? [];
    this.#staged = undefined;
    for (const event of staged) this.#publish(event);
  }

  rollBackTransaction(): void {
    this.#staged = undefined;
  }

  /**
   * Applies `rewrite` to each event. A changed event becomes a new object, so `CallStore` detects it by identity and
   * rewrites it.
   */
  rewriteEvents(rewrite: (event: CallEventData) => CallEventData): void {
    this.rewriteStagedEvents(rewrite);
    for (const [index, event] of this.events.entries()) {
      const data = rewrite(event);
      if (data === event) continue;
      const rewritten = { ...event, ...data };
      this.events[index] = rewritten;
      this.#emitter.emit("eventRewritten", rewritten);
    }
  }

  rewriteStagedEvents(rewrite: (event: CallEventData) => CallEventData): void {
    this.#staged &&= this.#staged.map((event) => ({ ...event, ...rewrite(event) }));
  }

  #addTimestamp(data: CallEventData): StagedEvent {
    return { turn: this.turn, atMs: Date.now() - this.#startedAt, ...data };
  }

  #publish(staged: StagedEvent): void {
    const event = { sequence: this.events.length, ...staged };
    this.events.push(event);
    this.#emitter.emit("eventLogged", event);
  }
}

export function filterEvents<Type extends CallEvent["type"]>(
  events: CallEvent[],
  ...types: Type[]
): Extract<CallEvent, { type: Type }>[] {
  return events.filter((event): event is Extract<CallEvent, { type: Type }> => types.includes(event.type as Type));
}

export function buildCallRecord(config: CallConfig, events: CallEvent[], snapshot: CallSnapshot): CallRecord {
  const [ended] = filterEvents(events, "ended");
  const lines = filterEvents(events, "agent", "caller");
  return {
    format: 1,
    id: config.id,
    workflowId: config.workflowId,
    ran: config.ran,
    version: config.version,
    channel: config.channel,
    from: config.from ?? null,
    to: config.to ?? null,
    status: ended ? "ended" : "live",
    outcome: ended?.outcome ?? null,
    startedAt: new Date(config.startedAt).toISOString(),
    ...(config.now !== undefined && { now: new Date(config.now).toISOString() }),
    durationMs: ended?.atMs ?? Date.now() - config.startedAt,
    ...snapshot,
    transcript: lines.map(({ type, text }) => ({ role: type, text })),
    path: filterEvents(events, "entered").map(({ nodeId }) => nodeId),
    timings: filterEvents(events, "timing").map(
      ({ type: _type, sequence: _sequence, atMs: _atMs, ...timing }) => timing,
    ),
    replayable: !lines.some(({ masked }) => masked),
    recorded: filterEvents(events, "recording").length > 0,
    events,
  };
}
