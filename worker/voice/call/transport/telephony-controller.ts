import type { ToolFailure } from "../../../graph/tool.ts";
import { getErrorMessage } from "../../../primitives/errors.ts";
import { selectTransferCallerId } from "../../carriers/caller-id.ts";
import {
  buildCallUrls,
  type CallInstruction,
  type CarrierWebhook,
  type StreamAuthorizer,
} from "../../carriers/carrier.ts";
import { CARRIERS } from "../../carriers/carriers.ts";
import type { Transport } from "../../carriers/transport.ts";
import { DEFAULT_SETTINGS } from "../../document.ts";
import { isValidToken, type TelephonyConfig } from "../call-config.ts";
import type { CallContext, CallSession } from "../session/call-session.ts";
import { filterEvents } from "../storage/call-log.ts";
import type { Channel, ChannelOptions } from "./channel.ts";
import type { TransportManager } from "./transport-manager.ts";

const MAX_RECONNECTS_PER_TURN = 4;
/** Timeout for a transfer's result, measured from the call's final status. */
const DIAL_RESULT_TIMEOUT_MS = 3_000;
const ACCEPT_DIGIT = "1";

/** Handles a phone call's carrier webhooks. Idempotent: a duplicate webhook receives the same response. */
export class TelephonyController implements Channel {
  readonly #session: CallSession;
  readonly #transportManager: TransportManager;
  readonly #context: CallContext;
  readonly #telephony: TelephonyConfig;
  /** Final messages that could not be synthesized, which the carrier speaks instead. */
  readonly #unsynthesizedLines: string[] = [];
  #reconnects = { turn: 0, count: 0 };

  constructor({ context, session, transportManager }: ChannelOptions) {
    const { id, telephony } = context.config;
    if (!telephony) throw new Error(`Phone call ${id} has no telephony configuration`);
    this.#session = session;
    this.#transportManager = transportManager;
    this.#context = context;
    this.#telephony = telephony;
    context.emitter.on("synthesisFailed", (text) => this.#unsynthesizedLines.push(text));
  }

  /**
   * Accepts `socket`. Authorization is deferred to `#authorizeStream`, because the token is in the stream's first
   * message.
   */
  acceptSocket(socket: WebSocket): boolean {
    CARRIERS[this.#telephony.name].acceptStream(socket, this.#authorizeStream);
    return true;
  }

  /** Disconnects the providers and detaches the transport. The carrier dials the transfer after the stream closes. */
  startTransfer(): void {
    this.#session.disconnectProviders();
    void this.#transportManager.detach(false);
  }

  /** Handles the end of the stream, or of the transfer numbered `leg`. */
  getNextInstruction({ finished, dialed }: CarrierWebhook, leg?: number): CallInstruction {
    const { runner } = this.#session;
    const { log, config } = this.#context;
    if (dialed && leg === this.#leg && runner.pendingTransfer) {
      const result = this.#toTransferResult(dialed);
      if (finished) runner.handleDisconnect(result.ok ? "transferred" : "hang-up");
      if (result.ok || !finished) runner.handleTransferResult(result);
    }
    void (finished ? this.#transportManager.hangUp("hang-up") : this.#transportManager.detach(false));
    if (finished) return { type: "hang-up" };
    const instruction = this.#getPendingInstruction();
    if (instruction) return instruction;

    const { turn } = runner.state;
    this.#reconnects = { turn, count: this.#reconnects.turn === turn ? this.#reconnects.count + 1 : 1 };
    if (this.#reconnects.count <= MAX_RECONNECTS_PER_TURN) return { type: "stream", token: config.token };
    log.addNotice(
      "stream-failed",
      `The carrier's audio stream disconnected more than ${MAX_RECONNECTS_PER_TURN} times in one turn.`,
    );
    runner.handleDisconnect("error");
    return { type: "hang-up", say: config.document.settings?.errorMessage || DEFAULT_SETTINGS.errorMessage };
  }

  /** Returns the briefing instruction that is played to the recipient of a warm transfer. */
  getBriefing(): CallInstruction {
    const { pendingTransfer, hasNoMoreOutput } = this.#session.runner;
    if (!pendingTransfer || hasNoMoreOutput) return { type: "hang-up", say: "The caller has hung up." };
    const briefing = pendingTransfer.briefing || "You have a call.";
    return { type: "brief", text: `${briefing} Press ${ACCEPT_DIGIT} to take it.` };
  }

  /** Handles the recipient's DTMF response to a briefing. Empty `digits` is treated as voicemail. */
  async handleBriefingResult({ digits }: CarrierWebhook): Promise<CallInstruction> {
    const briefing = this.getBriefing();
    if (briefing.type !== "brief") return briefing;
    const verdict = digits === ACCEPT_DIGIT ? "accepted" : digits ? "declined" : "voicemail";
    this.#context.log.add({ type: "briefed", verdict });
    await this.#session.flush();
    return verdict === "accepted" ? { type: "bridge" } : { type: "hang-up" };
  }

  async handleFinalStatus(): Promise<void> {
    const { runner } = this.#session;
    await runner.changed.waitWithTimeout(() => !runner.pendingTransfer, DIAL_RESULT_TIMEOUT_MS);
    await this.#transportManager.hangUp("hang-up");
  }

  /** Authorizes a media stream. `token` is accepted only while the call is waiting for a stream. */
  readonly #authorizeStream: StreamAuthorizer = ({ token, callId }, transport) => {
    const { runner } = this.#session;
    const isExpected = !this.#session.transport && !runner.hasEnded && !runner.pendingTransfer;
    const isSameCall = callId === undefined || callId === this.#telephony.callId;
    if (!isExpected || !isSameCall || !isValidToken(this.#context.config, token)) return;
    let hasUserHungUp = false;
    const handlers = this.#transportManager.attach({
      ...transport,
      close: (hasEnded) => void (hasUserHungUp ? transport.close(hasEnded) : this.#closeStream(transport, hasEnded)),
    });
    return {
      ...handlers,
      onHangup() {
        hasUserHungUp = true;
        handlers.onHangup();
      },
    };
  };

  get #leg(): number {
    return filterEvents(this.#context.log.events, "transfer").length;
  }

  #getPendingInstruction(): CallInstruction | undefined {
    const { hasNoMoreOutput, pendingTransfer: transfer } = this.#session.runner;
    if (hasNoMoreOutput) return { type: "hang-up", say: this.#unsynthesizedLines.join(" ") };
    const callerId = selectTransferCallerId(this.#context.env, this.#context.config.from, this.#telephony.dialedNumber);
    return transfer && { type: "dial", to: transfer.to, leg: this.#leg, isWarm: transfer.mode === "warm", callerId };
  }

  /**
   * Maps `dialStatus` to a transfer result. Uses the briefing verdict, because the carrier reports an answered warm
   * transfer as `completed` even if it was declined.
   */
  #toTransferResult(dialStatus: string): { ok: true } | ToolFailure {
    const lastEvent = filterEvents(this.#context.log.events, "briefed", "transfer").at(-1);
    const verdict = lastEvent?.type === "briefed" ? lastEvent.verdict : undefined;
    const isWarm = this.#session.runner.pendingTransfer?.mode === "warm";
    const reason = verdict ?? (dialStatus === "completed" && isWarm ? "declined" : dialStatus);
    if (reason === "accepted" || reason === "completed") return { ok: true };
    return { ok: false, reason, message: `The transfer ended with status ${reason}.` };
  }

  /**
   * Closes the media stream. Even if the call update fails, closing it causes most carriers to request the next
   * instruction.
   */
  async #closeStream(transport: Transport, hasEnded: boolean): Promise<void> {
    const { env, config, log } = this.#context;
    const { name, origin, callId } = this.#telephony;
    const instruction = this.#getPendingInstruction() ?? (hasEnded ? ({ type: "hang-up" } as const) : undefined);
    if (instruction && callId) {
      const update = CARRIERS[name].updateCall?.(env, callId, instruction, buildCallUrls(origin, name, config.id));
      await update?.catch((error: unknown) => log.addNotice("carrier-failed", getErrorMessage(error)));
    }
    transport.close(hasEnded);
  }
}
