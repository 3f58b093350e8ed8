import { AlarmScheduler } from "../../durable/alarm-scheduler.ts";
import type { Env } from "../../env.ts";
import { Condition } from "../../primitives/condition.ts";
import { computeElapsedBackoffMs } from "../../primitives/retry.ts";
import { createSseStream } from "../sse.ts";
import { getNextDeadline } from "./derived-events.ts";
import { isTerminal, type RunEvent } from "./events.ts";
import { executeNodeRun } from "./execute-node.ts";
import { Execution } from "./execution.ts";
import { createLiveServices } from "./live-services.ts";
import { RunOutbox } from "./outbox.ts";
import type { RunLog } from "./run-log.ts";
import { isSettled, type RunHeader } from "./state.ts";

const WATCHDOG_INTERVAL_MS = 5_000;
const MAX_RETRY_DELAY_MS = 60 * 60_000;
const DELIVERY_DEBOUNCE_MS = 20;
const EVENTS_PER_READ = 500;

const DELIVERY_EVENT_TYPES = new Set<RunEvent["type"]>(["run", "approval", "decision"]);

/** The storage key that is set when the run has settled and its outbox is empty. */
const CLOSED_KEY = "closed";

/** Connects an `Execution` to a Durable Object's storage and alarm. */
export class RunHost {
  readonly execution: Execution;
  readonly outbox: RunOutbox;
  readonly #storage: DurableObjectStorage;
  readonly #runLog: RunLog;
  readonly #condition = new Condition();
  readonly #alarms = new AlarmScheduler<"resume">((timestamp) => this.#storage.setAlarm(timestamp));
  #delivery: Promise<void> | undefined;

  constructor(env: Env, storage: DurableObjectStorage, runLog: RunLog, header: RunHeader, events: RunEvent[]) {
    this.#storage = storage;
    this.#runLog = runLog;
    const services = createLiveServices(env, header, (newEvents) => this.#storeEvents(newEvents));
    this.execution = new Execution(header, events, services, executeNodeRun);
    this.outbox = new RunOutbox(env, this.execution);
  }

  /** Starts the run. A chat's run remains pending until it reaches the head of the chat's queue. */
  start(): void {
    if (this.execution.state.header.chatId === null) this.execution.start();
    else this.resume();
  }

  /** Resumes the run after a restart, at a deadline, or to retry a pending delivery. */
  resume(): void {
    if (this.#storage.kv.get(CLOSED_KEY)) return;
    this.#alarms.reset();
    this.execution.processTimeouts();
    void this.outbox.forwardToChat();
    this.#scheduleDelivery();
    this.#scheduleAlarm();
  }

  /** Stops the run and flushes the outbox. No writes occur afterwards. */
  async close(): Promise<void> {
    if (this.#storage.kv.get(CLOSED_KEY)) return;
    await this.execution.stop();
    await this.#delivery;
    await this.#flushOutbox();
    await this.outbox.flushWebhooks();
  }

  streamEvents(after: number): ReadableStream<Uint8Array> {
    const { events, state } = this.execution;
    return createSseStream(
      after,
      (from) => {
        const page = events.slice(from, from + EVENTS_PER_READ);
        const nextCursor = from + page.length;
        return { events: page, after: nextCursor, isLast: isTerminal(state.status) && nextCursor >= events.length };
      },
      this.#condition,
    );
  }

  #storeEvents(events: RunEvent[]): void {
    this.#runLog.append(events);
    this.#condition.notify();
    const needsDelivery = isSettled(this.execution.state) || events.some(({ type }) => DELIVERY_EVENT_TYPES.has(type));
    void this.outbox.forwardToChat();
    if (needsDelivery) this.#scheduleDelivery();
    this.#scheduleAlarm();
  }

  /**
   * Schedules a debounced outbox delivery, so that pending requests receive their responses first and a short run's two
   * history writes are coalesced.
   */
  #scheduleDelivery(): void {
    this.outbox.captureApprovals();
    this.#delivery ??= this.#storage.sync().then(async () => {
      await scheduler.wait(DELIVERY_DEBOUNCE_MS);
      this.#delivery = undefined;
      await this.#flushOutbox();
    });
  }

  async #flushOutbox(): Promise<void> {
    await this.outbox.deliver();
    if (!isSettled(this.execution.state) || this.#delivery || !this.outbox.isEmpty) return;
    this.#storage.kv.put(CLOSED_KEY, true);
    await this.#storage.deleteAlarm();
  }

  /**
   * Sets a watchdog alarm while the run is active. Otherwise the alarm delay increases with the time since the last
   * event.
   */
  #scheduleAlarm(): void {
    const { state, events } = this.execution;
    const now = Date.now();
    const isWorking = state.status === "pending" || (state.active.size > 0 && state.clockStartedAt !== undefined);
    const idleMs = now - (events.at(-1)?.at ?? now);
    const retryMs = computeElapsedBackoffMs(idleMs / 2, WATCHDOG_INTERVAL_MS, MAX_RETRY_DELAY_MS);
    const checkAt = now + (isWorking ? WATCHDOG_INTERVAL_MS : retryMs);
    void this.#alarms.schedule("resume", Math.ceil(Math.min(checkAt, getNextDeadline(state))));
  }
}
