import { DurableObject } from "cloudflare:workers";
import type { Env } from "../../env.ts";
import { assertSupportedFormat, FORMAT_VERSION } from "../../graph/format.ts";
import { Condition } from "../../primitives/condition.ts";
import {
  dumpChunk,
  type ExportableObject,
  restoreChunk,
  type StorageChunk,
  type StorageCursor,
} from "../../store/backup/object-storage.ts";
import {
  type Exchange,
  type MemoryQuery,
  type MemoryWindow,
  type Summary,
  splitIntoExchanges,
  toTranscript,
} from "../memory/exchange.ts";
import { createSseStream } from "../sse.ts";
import { LOG_TABLES, LogTable } from "./log-table.ts";
import { MEMORY_TABLES, MemoryTable } from "./memory-table.ts";
import type { ChatFile } from "./record.ts";
import type { Audience, ForwardedEvent, MessagePage, TranscriptMessage } from "./stub.ts";

/**
 * Schema of the run queue. `position` is the log sequence of the run's user message. `published` is the sequence of the
 * run's last forwarded event.
 */
const QUEUE_TABLE =
  "CREATE TABLE IF NOT EXISTS queue (position INTEGER PRIMARY KEY, run TEXT UNIQUE, published INTEGER);";

type QueueEntry = { position: number; run: string; published: number };

/** Stores the state shared by a chat's runs: memory, the run queue, handoff targets and the event log. */
export class Chat extends DurableObject<Env> implements ExportableObject {
  readonly #sql = this.ctx.storage.sql;
  readonly #kv = this.ctx.storage.kv;
  readonly #memory = new MemoryTable(this.#sql);
  readonly #log = new LogTable(this.#sql);
  readonly #condition = new Condition();
  /** Stream generation counter per audience. Incrementing it closes that audience's open streams. */
  readonly #streamGenerations = { team: 0, visitor: 0 };

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    this.#createTables();
  }

  /** Enqueues a run (idempotent). Returns the chat's handoff targets if the run is at the head of the queue. */
  async join(runId: string, message: ForwardedEvent): Promise<{ handedTo: Record<string, string> } | undefined> {
    if (!this.#findQueueEntry(runId)) {
      this.#sql.exec("INSERT INTO queue VALUES (?, ?, 0)", this.#log.append(runId, message), runId);
      this.#condition.notify();
    }
    return this.#getQueueHead()?.run === runId ? { handedTo: this.#kv.get("handedTo") ?? {} } : undefined;
  }

  /** Appends a queued run's events to the chat log, skipping duplicates. */
  async publish(runId: string, events: ForwardedEvent[]): Promise<void> {
    const entry = this.#findQueueEntry(runId);
    const newEvents = entry ? events.filter(({ sequence }) => sequence > entry.published) : [];
    if (newEvents.length === 0) return;
    for (const event of newEvents) this.#log.append(runId, event);
    this.#sql.exec("UPDATE queue SET published = ? WHERE run = ?", newEvents.at(-1)?.sequence, runId);
    this.#condition.notify();
  }

  /** Dequeues a run, and returns the id of the run now at the head of the queue. */
  async leave(runId: string, handedTo: Record<string, string>): Promise<string | undefined> {
    if (this.#findQueueEntry(runId) && Object.keys(handedTo).length > 0) {
      this.#kv.put("handedTo", { ...this.#kv.get<object>("handedTo"), ...handedTo });
    }
    this.#sql.exec("DELETE FROM queue WHERE run = ?", runId);
    return this.#getQueueHead()?.run;
  }

  async queue(): Promise<string[]> {
    return [...this.#sql.exec<QueueEntry>("SELECT run FROM queue ORDER BY position")].map(({ run }) => run);
  }

  /** Returns the page of messages before `before`, oldest first. `sequence` is the cursor for resuming the stream. */
  async messages(audience: Audience, limit: number, before?: number): Promise<MessagePage> {
    return this.#log.listMessages(audience, limit, before);
  }

  /**
   * Streams the chat's events. If `after` is undefined, the stream starts at the user message of the oldest unfinished
   * run.
   */
  async events(audience: Audience, after?: number): Promise<ReadableStream<Uint8Array>> {
    const head = this.#getQueueHead();
    const generation = this.#streamGenerations[audience];
    return createSseStream(
      after ?? (head ? head.position - 1 : this.#log.getLatestSequence()),
      (from) =>
        this.#streamGenerations[audience] === generation
          ? { ...this.#log.read(audience, from), isLast: false }
          : { events: [], after: from, isLast: true },
      this.#condition,
    );
  }

  async dismissVisitors(): Promise<void> {
    this.#streamGenerations.visitor++;
    this.#condition.notify();
  }

  async addFile(file: ChatFile): Promise<void> {
    this.#kv.put(`file:${file.id}`, file);
  }

  async files(): Promise<ChatFile[]> {
    return [...this.#kv.list<ChatFile>({ prefix: "file:" })].map(([, file]) => file);
  }

  /** Deletes the messages, memory, handoff targets and file records. */
  async clear(): Promise<void> {
    this.#memory.clear();
    this.#log.clear();
    this.#sql.exec("DELETE FROM queue");
    for (const [key] of [...this.#kv.list()]) if (key !== "format") this.#kv.delete(key);
    this.#log.append("", { type: "cleared", at: Date.now() });
    this.#condition.notify();
  }

  /** Closes all streams and deletes all storage. */
  async destroy(): Promise<void> {
    this.#streamGenerations.team++;
    await this.dismissVisitors();
    await this.ctx.storage.deleteAll();
    this.#createTables();
  }

  async recall(nodeId: string, request: MemoryQuery): Promise<MemoryWindow> {
    return this.#memory.loadWindow(nodeId, request);
  }

  async remember(nodeId: string, exchange: Exchange, chatId?: string): Promise<void> {
    this.#memory.saveExchange(nodeId, exchange, chatId);
  }

  /** Deletes the exchanges that `chatId` added to this possibly shared memory. */
  async forget(chatId: string): Promise<void> {
    this.#memory.deleteChatExchanges(chatId);
  }

  async keepSummary(nodeId: string, summary: Summary): Promise<void> {
    this.#memory.saveSummary(nodeId, summary);
  }

  /** Returns a node's memory as text messages, trimmed by its `memory` settings, for a voice call's initial history. */
  async readMemory(nodeId: string, request: MemoryQuery): Promise<TranscriptMessage[]> {
    return toTranscript(this.#memory.loadWindow(nodeId, request));
  }

  /** Appends a call's transcript to a node's memory. A repeat with the same `callId` adds only new messages. */
  async appendMemory(nodeId: string, callId: string, turns: TranscriptMessage[]): Promise<void> {
    for (const exchange of splitIntoExchanges(callId, turns)) this.#memory.saveExchange(nodeId, exchange);
  }

  async dump(after?: StorageCursor): ReturnType<ExportableObject["dump"]> {
    return dumpChunk(this.ctx.storage, after);
  }

  async restore(chunk: StorageChunk): Promise<boolean> {
    return restoreChunk(this.ctx.storage, chunk);
  }

  #createTables(): void {
    const format = this.#kv.get("format");
    assertSupportedFormat("The chat", { format });
    if (!format) this.#kv.put("format", FORMAT_VERSION);
    this.#sql.exec(MEMORY_TABLES + LOG_TABLES + QUEUE_TABLE);
  }

  #findQueueEntry(runId: string): QueueEntry | undefined {
    return this.#sql.exec<QueueEntry>("SELECT * FROM queue WHERE run = ?", runId).toArray()[0];
  }

  #getQueueHead(): QueueEntry | undefined {
    return this.#sql.exec<QueueEntry>("SELECT * FROM queue ORDER BY position LIMIT 1").toArray()[0];
  }
}
