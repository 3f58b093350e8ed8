import { EventEmitter } from "node:events";
import type { JsonObject } from "../../graph/json.ts";
import { formatErrorForLog } from "../../primitives/errors.ts";
import { computeElapsedBackoffMs } from "../../primitives/retry.ts";
import type { CallEvent, CallRecord } from "../record.ts";
import type { CallConfig } from "./call-config.ts";
import { runPostCallTasks } from "./post-call/outbox.ts";
import { type CallContext, CallSession, type SessionOrigin } from "./session/call-session.ts";
import type { CallEmitter } from "./session/events.ts";
import { buildCallRecord, CallLog, EMPTY_SNAPSHOT, filterEvents } from "./storage/call-log.ts";
import type { StoredCallState } from "./storage/call-store.ts";
import type { Channel } from "./transport/channel.ts";
import { CHANNELS } from "./transport/channels.ts";
import { TransportManager } from "./transport/transport-manager.ts";

/** Timeout for an outbound call's first webhook. Long, because a carrier may queue the call before dialing. */
const RINGING_TIMEOUT_MS = 30 * 60_000;
const MIN_RETRY_DELAY_MS = 2_000;
const MAX_RETRY_DELAY_MS = 3_600_000;

export interface ActiveCall {
  session: CallSession;
  transportManager: TransportManager;
  channel: Channel;
}

/** Manages a call's persisted states: ringing (outbound only), active, and ended with pending post-call tasks. */
export class CallLifecycle {
  readonly config: CallConfig;
  readonly log: CallLog;
  /** The input variables of an outbound call that has not been answered yet. */
  ringing?: JsonObject;
  active?: ActiveCall;
  isDelivered = false;
  readonly #context: CallContext;
  #finalSnapshot = EMPTY_SNAPSHOT;
  #delivery?: Promise<void>;

  constructor(options: Omit<CallContext, "log" | "emitter">, events: CallEvent[] = []) {
    const emitter: CallEmitter = new EventEmitter();
    this.config = options.config;
    this.log = new CallLog(options.config.startedAt, emitter, events);
    this.#context = { ...options, log: this.log, emitter };
  }

  get record(): CallRecord {
    return buildCallRecord(this.config, this.log.events, this.active?.session.snapshot ?? this.#finalSnapshot);
  }

  restore(state: StoredCallState): void {
    if ("checkpoint" in state) this.#activate(state);
    else if ("ringing" in state) this.ringing = state.ringing;
    else {
      this.#finalSnapshot = state.finalState;
      if (!filterEvents(this.log.events, "ended").length) this.log.add({ type: "ended", outcome: "error" });
    }
  }

  /** Starts the call. Resolves once its state is durably stored. */
  async start(variables: JsonObject): Promise<void> {
    this.ringing = undefined;
    const { session, transportManager } = this.#activate({ variables });
    await transportManager.scheduleWatchdog();
    await session.flush();
  }

  async startRinging(variables: JsonObject): Promise<void> {
    const { store } = this.#context;
    this.ringing = variables;
    await store.write(this.log.events, { ringing: variables });
    await this.#checkRingingTimeout();
    await store.flush();
  }

  async endUnanswered(outcome: string): Promise<void> {
    if (!this.ringing) return;
    this.ringing = undefined;
    this.log.add({ type: "ended", outcome });
    await this.#context.store.write(this.log.events, { finalState: EMPTY_SNAPSHOT });
    await this.#deliverRecord();
  }

  onAlarm(): Promise<void> {
    return this.#context.store.alarms.handleAlarm({
      "post-call": () => this.#deliverRecord(),
      ringing: () => this.#checkRingingTimeout(),
      watchdog: async () => this.active?.transportManager.onWatchdog(),
    });
  }

  async #checkRingingTimeout(): Promise<void> {
    if (!this.ringing) return;
    const deadline = this.config.startedAt + RINGING_TIMEOUT_MS;
    if (Date.now() >= deadline) await this.endUnanswered("no-answer");
    else await this.#context.store.alarms.schedule("ringing", deadline);
  }

  #activate(origin: SessionOrigin): ActiveCall {
    const context = this.#context;
    const definition = CHANNELS[this.config.channel];
    const session = new CallSession(context, origin, definition.audio);
    const transportManager = new TransportManager(session, context, definition);
    const channel = definition.createChannel({ context, session, transportManager });
    const active = { session, transportManager, channel };
    this.active = active;
    context.emitter.on("transferRequested", (transfer) => channel.startTransfer(transfer));
    context.emitter.on("ended", () => void this.#handleEnd(active));
    session.start();
    return active;
  }

  async #handleEnd({ session, transportManager }: ActiveCall): Promise<void> {
    void transportManager.detach(true);
    await session.save();
    await this.#deliverRecord();
  }

  /**
   * Runs the post-call tasks if the call has ended. Sets the alarm first, so that a failure or a crash is retried with
   * backoff.
   */
  async #deliverRecord(): Promise<void> {
    if (this.ringing || (this.active && !this.active.session.runner.hasEnded)) return;
    const sinceEndMs = Date.now() - this.config.startedAt - this.record.durationMs;
    const delayMs = computeElapsedBackoffMs(sinceEndMs, MIN_RETRY_DELAY_MS, MAX_RETRY_DELAY_MS);
    await this.#context.store.alarms.schedule("post-call", Date.now() + delayMs);
    this.#delivery ??= this.#attemptDelivery()
      .catch((error: unknown) => console.warn(formatErrorForLog(error)))
      .finally(() => {
        this.#delivery = undefined;
      });
    await this.#delivery;
  }

  async #attemptDelivery(): Promise<void> {
    const { env, store, config } = this.#context;
    const session = this.active?.session;
    await session?.runner.waitForBackgroundTasks();
    await session?.save();
    await runPostCallTasks({ env, config, record: this.record, recorder: session?.recorder }, store.completedTasks);
    this.isDelivered = true;
    await store.deleteAll();
  }
}
