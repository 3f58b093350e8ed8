import { LIMITS } from "../../../graph/limits.ts";
import type { Transport, TransportHandlers } from "../../carriers/transport.ts";
import { DEFAULT_SETTINGS } from "../../document.ts";
import type { CallContext, CallSession } from "../session/call-session.ts";
import type { UserTurnEvent } from "../session/events.ts";
import type { ChannelDefinition } from "./channel.ts";

const WATCHDOG_INTERVAL_MS = 30_000;
/** Reconnect timeout, measured from when the watchdog detects that the call has no transport. */
const RECONNECT_TIMEOUT_MS = 10_000;
const WATCHDOG_DELAY_AFTER_DISCONNECT_MS = 5_000;
/** Maximum duration of a transferred call. Exceeds the carriers' four-hour call limit. */
const MAX_TRANSFER_MS = 4.5 * 3_600_000;
const MAX_QUEUED_TURNS = 8;

/** Manages a call's transport across reconnects, and ends the call if the user does not reconnect. */
export class TransportManager {
  readonly #session: CallSession;
  readonly #context: CallContext;
  readonly #channel: ChannelDefinition;
  #hasReportedMalformedFrame = false;

  constructor(session: CallSession, context: CallContext, channel: ChannelDefinition) {
    const { emitter } = context;
    this.#session = session;
    this.#context = context;
    this.#channel = channel;
    const sendUserCaption = ({ id, text }: UserTurnEvent): void =>
      session.transport?.caption?.({ id, role: "caller", text });
    emitter.on("turnApplied", sendUserCaption);
    emitter.on("turnAmended", sendUserCaption);
    emitter.on("turnRolledBack", (id) => sendUserCaption({ id, text: "" }));
    emitter.on("synthesisFailed", (text) =>
      session.transport?.caption?.({ id: crypto.randomUUID(), role: "agent", text, unvoiced: true }),
    );
    emitter.on("eventLogged", (event) => session.transport?.event?.(event));
  }

  /** Replaces the current transport, whose disconnect may not have been detected. */
  attach(newTransport: Transport): TransportHandlers {
    const session = this.#session;
    const { runner, turnController, recorder } = session;
    const { log, emitter, store } = this.#context;
    const isSensitive = (): boolean => runner.speechQueue.activeLine?.line.sensitive ?? false;
    const transport = recorder?.wrapTransport(newTransport, isSensitive) ?? newTransport;
    if (session.transport) void this.detach(false);
    for (const event of log.events) transport.event?.(event);
    void session.setTransport(transport);

    const guardHandler =
      <Args extends unknown[]>(handler: (...args: Args) => void) =>
      (...args: Args): void => {
        if (session.transport === transport) handler(...args);
      };
    return {
      onAudio: guardHandler((audio) => {
        turnController.pushAudio(audio);
        emitter.emit("userAudio", audio);
      }),
      onMark: guardHandler((name) => runner.speechQueue.activeLine?.playback.handleMark(name)),
      onDtmf: guardHandler((digits) => {
        emitter.emit("dtmf");
        if (this.#checkTypingLimits()) turnController.pushDigits(digits);
      }),
      onText: guardHandler((text) => {
        if (this.#checkTypingLimits()) turnController.enqueueTurn({ text });
      }),
      onMalformedFrame: guardHandler((message) => {
        if (!this.#hasReportedMalformedFrame) log.addNotice("malformed-frame", message);
        this.#hasReportedMalformedFrame = true;
      }),
      onHangup: guardHandler(() => void this.hangUp("hang-up")),
      onDisconnect: guardHandler(() => {
        void this.detach(false);
        // Repeated disconnects must not postpone the time limit.
        void store.alarms.schedule(
          "watchdog",
          Math.min(Date.now() + WATCHDOG_DELAY_AFTER_DISCONNECT_MS, this.#deadline),
        );
      }),
    };
  }

  /**
   * Detaches the transport, and resolves after any completed user turn is committed. `hasEnded` is false if the user
   * may reconnect.
   */
  detach(hasEnded: boolean): Promise<void> {
    const { transport } = this.#session;
    const committed = this.#session.setTransport(undefined);
    transport?.close(hasEnded);
    return committed;
  }

  async hangUp(outcome: string): Promise<void> {
    await this.detach(true);
    this.#session.runner.handleDisconnect(outcome);
  }

  /** Schedules the watchdog alarm, which enforces the call's time limit and detects a crashed call. */
  async scheduleWatchdog(): Promise<void> {
    const { alarms } = this.#context.store;
    const { pendingTransfer, hasNoMoreOutput } = this.#session.runner;
    const nextCheck = Date.now() + WATCHDOG_INTERVAL_MS;
    // A transfer or pending request can outlive `maxMinutes`. An alarm set in the past would fire in a loop.
    if (pendingTransfer || hasNoMoreOutput) return alarms.schedule("watchdog", nextCheck);
    return alarms.schedule(
      "watchdog",
      this.#channel.isConnectionOriented ? Math.min(nextCheck, this.#deadline) : this.#deadline,
    );
  }

  async onWatchdog(): Promise<void> {
    const session = this.#session;
    const { runner } = session;
    if (runner.hasEnded) return;
    if (runner.pendingTransfer) {
      if (Date.now() > this.#context.config.startedAt + MAX_TRANSFER_MS) runner.handleDisconnect("transferred");
    } else if (Date.now() >= this.#deadline) {
      await this.hangUp(this.#channel.timeLimitOutcome);
    } else {
      const isResolved = (): boolean => Boolean(session.transport || runner.pendingTransfer || runner.hasEnded);
      if (!(await runner.changed.waitWithTimeout(isResolved, RECONNECT_TIMEOUT_MS))) await this.hangUp("dropped");
    }
    if (!runner.hasEnded) await this.scheduleWatchdog();
  }

  /**
   * Limits typed turns, which a client can send with no delay and so at unbounded cost. Returns whether to accept one.
   */
  #checkTypingLimits(): boolean {
    const { runner, turnController } = this.#session;
    if (runner.state.turn < LIMITS.keyedTurnsOnSocket) return turnController.typedTurns.pendingCount < MAX_QUEUED_TURNS;
    if (runner.isListening)
      runner.fail(`The call reached the maximum of ${LIMITS.keyedTurnsOnSocket} typed turns on a socket.`);
    return false;
  }

  get #deadline(): number {
    const { startedAt, document } = this.#context.config;
    return startedAt + 60_000 * (document.settings?.maxMinutes ?? DEFAULT_SETTINGS.maxMinutes);
  }
}
