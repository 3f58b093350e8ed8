import type { EventPage } from "../sse.ts";
import { toChatMessage, toPublicEvent } from "./audience.ts";
import type { ChatEvent, ChatEventData } from "./record.ts";
import type { Audience, MessagePage } from "./stub.ts";

const EVENTS_PER_READ = 200;

/** Values of the `listed` column, which selects the audiences whose message history includes an event. */
const VISIBILITY_LEVELS = { nobody: 0, team: 1, visitor: 2 } as const;

/** Schema of the chat log. AUTOINCREMENT makes `sequence` monotonic across `clear`, so a client can always resume. */
export const LOG_TABLES = `
  CREATE TABLE IF NOT EXISTS log (sequence INTEGER PRIMARY KEY AUTOINCREMENT, listed INTEGER, event TEXT);
  CREATE INDEX IF NOT EXISTS log_messages ON log (sequence) WHERE listed > 0;`;

type Row = { sequence: number; event: string };

/** The chat's event log, which backs both its SSE stream and its message history. */
export class LogTable {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** Returns the sequence number of the appended event. */
  append(runId: string, eventData: ChatEventData & { at: number }): number {
    const event = { ...eventData, runId, sequence: 0 };
    const audience = toPublicEvent(event) ? "visitor" : "team";
    const visibility = VISIBILITY_LEVELS[toChatMessage(event) ? audience : "nobody"];
    const insert = "INSERT INTO log (listed, event) VALUES (?, ?) RETURNING sequence";
    return this.#sql.exec<Row>(insert, visibility, JSON.stringify(event)).one().sequence;
  }

  getLatestSequence(): number {
    return this.#sql.exec<Row>("SELECT coalesce(max(sequence), 0) AS sequence FROM log").one().sequence;
  }

  read(audience: Audience, after: number): Omit<EventPage, "isLast"> {
    const query = "SELECT sequence, event FROM log WHERE sequence > ? ORDER BY sequence LIMIT ?";
    const events = this.#sql.exec<Row>(query, after, EVENTS_PER_READ).toArray().map(parseEventRow);
    const visibleEvents = audience === "team" ? events : events.flatMap((event) => toPublicEvent(event) ?? []);
    return { events: visibleEvents, after: events.at(-1)?.sequence ?? after };
  }

  listMessages(audience: Audience, limit: number, before = Number.MAX_SAFE_INTEGER): MessagePage {
    const query = `SELECT sequence, event FROM log INDEXED BY log_messages
      WHERE listed > 0 AND listed >= ? AND sequence < ? ORDER BY sequence DESC LIMIT ?`;
    const rows = this.#sql.exec<Row>(query, VISIBILITY_LEVELS[audience], before, limit + 1).toArray();
    const items = rows
      .slice(0, limit)
      .flatMap((row) => toChatMessage(parseEventRow(row)) ?? [])
      .reverse();
    return {
      items,
      cursor: rows.length > limit ? String(items[0]?.sequence) : null,
      sequence: this.getLatestSequence(),
    };
  }

  clear(): void {
    this.#sql.exec("DELETE FROM log");
  }
}

function parseEventRow({ sequence, event }: Row): ChatEvent {
  return { ...JSON.parse(event), sequence };
}
