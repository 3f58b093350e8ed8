import { DurableObject } from "cloudflare:workers";
import type { Env } from "../../env.ts";
import type { JsonObject } from "../../graph/json.ts";
import type { CallInstruction, CarrierWebhook, OutboundCallOptions } from "../carriers/carrier.ts";
import { rejectBrowserSocket } from "../carriers/web/socket.ts";
import type { VoiceDocument } from "../document.ts";
import type { CallerInput } from "../history.ts";
import type { CallEvent, CallRecord, TurnResponse } from "../record.ts";
import type { CallConfig } from "./call-config.ts";
import { CallLifecycle } from "./lifecycle.ts";
import { emitCallStarted } from "./post-call/tasks.ts";
import { createAudioServices } from "./session/audio-services.ts";
import { CallStore } from "./storage/call-store.ts";
import { dialOutboundCall, handleOutboundAnswer, toOutcome } from "./transport/outbound-call.ts";
import { TelephonyController } from "./transport/telephony-controller.ts";
import { TextChannel } from "./transport/text-channel.ts";

const HANG_UP: CallInstruction = { type: "hang-up" };

/**
 * The Durable Object of one call. It only loads the call and dispatches requests. Live calls can span a deploy, so its
 * RPC method names must not change.
 */
export class Call extends DurableObject<Env> {
  readonly #store = new CallStore(this.ctx.storage, this.env);
  #call?: CallLifecycle;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    void ctx.blockConcurrencyWhile(async () => {
      const stored = await this.#store.read();
      if (stored) this.#createLifecycle(stored.config, stored.events).restore(stored.state);
    });
  }

  /** Creates and starts the call. Idempotent, because a carrier can deliver a webhook more than once. */
  async open(config: CallConfig, variables: JsonObject): Promise<{ token: string; turn?: TurnResponse }> {
    const isNew = !this.#call;
    const call = this.#call ?? this.#createCall(config);
    if (isNew) await call.start(variables);
    return { token: call.config.token, turn: await this.#textChannel?.getGreetingTurn() };
  }

  /** Creates and dials an outbound call. Idempotent: does nothing if the call already exists. */
  async place(config: CallConfig, variables: JsonObject, options: OutboundCallOptions): Promise<{ refusal?: string }> {
    if (this.#call || !config.telephony) return {};
    const call = this.#createCall(config);
    const { callId, carrierError } = await dialOutboundCall(this.env, call, config.telephony, options, variables);
    if (callId) this.#findByCarrierId(callId);
    return { refusal: carrierError };
  }

  async turn(input: CallerInput): Promise<TurnResponse | "ended" | "not-text" | undefined> {
    if (this.#call?.config.channel !== "text") return this.#call && "not-text";
    return (await this.#textChannel?.submitTurn(input)) ?? "ended";
  }

  /**
   * Returns the call record, or `undefined` after delivery to the archive, so that deletion from the archive is
   * permanent.
   */
  record(): CallRecord | undefined {
    return this.#call?.isDelivered ? undefined : this.#call?.record;
  }

  document(): VoiceDocument | undefined {
    return this.#call?.isDelivered ? undefined : this.#call?.config.document;
  }

  async hangUp(): Promise<void> {
    await this.#call?.endUnanswered("canceled");
    await this.#call?.active?.transportManager.hangUp("hang-up");
    await this.#call?.active?.session.runner.waitUntilIdle();
  }

  async next(webhook: CarrierWebhook, leg?: number): Promise<CallInstruction> {
    const call = this.#findByCarrierId(webhook.callId);
    if (call?.ringing) return handleOutboundAnswer(call, call.ringing, webhook, call.config.telephony?.voicemail);
    return (call && this.#telephonyController?.getNextInstruction(webhook, leg)) ?? HANG_UP;
  }

  briefing(): CallInstruction {
    return this.#telephonyController?.getBriefing() ?? HANG_UP;
  }

  async verdict(webhook: CarrierWebhook): Promise<CallInstruction> {
    return (await this.#telephonyController?.handleBriefingResult(webhook)) ?? HANG_UP;
  }

  /**
   * Handles a status webhook. Only the first final status is applied, because webhooks can be duplicated or reordered.
   */
  async status({ callId, finished }: CarrierWebhook): Promise<void> {
    const call = finished ? this.#findByCarrierId(callId) : undefined;
    if (!call) return;
    await call.endUnanswered(toOutcome(finished));
    await this.#telephonyController?.handleFinalStatus();
  }

  override fetch(request: Request): Response {
    const { 0: client, 1: socket } = new WebSocketPair();
    const active = this.#call?.active;
    if (!active || active.session.runner.hasEnded) rejectBrowserSocket(socket);
    else if (!active.channel.acceptSocket(socket, request)) {
      const message = `Invalid token for call ${this.#call?.config.id}`;
      return Response.json({ error: { code: "forbidden", message } }, { status: 403 });
    }
    return new Response(null, { status: 101, webSocket: client });
  }

  override async alarm(): Promise<void> {
    await this.#call?.onAlarm();
  }

  get #textChannel(): TextChannel | undefined {
    const channel = this.#call?.active?.channel;
    return channel instanceof TextChannel ? channel : undefined;
  }

  get #telephonyController(): TelephonyController | undefined {
    const channel = this.#call?.active?.channel;
    return channel instanceof TelephonyController ? channel : undefined;
  }

  #createLifecycle(config: CallConfig, events?: CallEvent[]): CallLifecycle {
    this.#call = new CallLifecycle({ env: this.env, store: this.#store, config, createAudioServices }, events);
    return this.#call;
  }

  #createCall(config: CallConfig): CallLifecycle {
    this.#store.writeConfig(config);
    const call = this.#createLifecycle(config);
    // Errors are ignored, because the post-call tasks emit this event again.
    emitCallStarted(this.env, call.record).catch(() => undefined);
    return call;
  }

  /**
   * Returns the call if `callId` matches its carrier call ID. An outbound call with no ID stores the first `callId`
   * received.
   */
  #findByCarrierId(callId: string): CallLifecycle | undefined {
    const config = this.#call?.config;
    if (config?.telephony && !config.telephony.callId && this.#call?.ringing) {
      config.telephony.callId = callId;
      this.#store.writeConfig(config);
    }
    return config?.telephony?.callId === callId ? this.#call : undefined;
  }
}
