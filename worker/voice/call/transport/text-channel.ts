import { TextTransport } from "../../carriers/text.ts";
import type { DecisionSource } from "../../director/types.ts";
import type { CallerInput } from "../../history.ts";
import type { TurnResponse } from "../../record.ts";
import type { CallContext, CallSession } from "../session/call-session.ts";
import { filterEvents } from "../storage/call-log.ts";
import type { TransferEffect } from "../storage/checkpoint.ts";
import { type Channel, type ChannelOptions, showTransferNumber } from "./channel.ts";

const DECISION_SOURCES_BY_COST: DecisionSource[] = ["model", "rules"];

/** A call over HTTP. A turn's response is sent once its effects are complete and the checkpoint is durable. */
export class TextChannel implements Channel {
  readonly #transport = new TextTransport();
  readonly #session: CallSession;
  readonly #context: CallContext;

  constructor({ context, session, transportManager }: ChannelOptions) {
    this.#session = session;
    this.#context = context;
    transportManager.attach(this.#transport);
  }

  acceptSocket(): boolean {
    return false;
  }

  startTransfer(transfer: TransferEffect): void {
    showTransferNumber(this.#session, transfer);
  }

  getGreetingTurn(): Promise<TurnResponse> {
    return this.#session.turnController.typedTurns.enqueue(() => this.#buildResponse(0));
  }

  /** Queues `input` and returns its response, or `undefined` if the call ended while the turn was queued. */
  submitTurn(input: CallerInput): Promise<TurnResponse | undefined> {
    const { runner, turnController } = this.#session;
    return turnController.typedTurns.enqueue(async () => {
      await runner.waitUntilIdle();
      if (!runner.isListening) return;
      const firstSequence = this.#context.log.events.length;
      await turnController.processTurn(input);
      return this.#buildResponse(firstSequence);
    });
  }

  async #buildResponse(firstSequence: number): Promise<TurnResponse> {
    const session = this.#session;
    const { log, config } = this.#context;
    await session.runner.waitUntilIdle();
    await session.flush();
    const events = log.events.slice(firstSequence);
    const sources = filterEvents(events, "decided").map(({ director }) => director);
    const [ended] = filterEvents(events, "ended");
    return {
      callId: config.id,
      node: session.runner.state.node,
      path: filterEvents(events, "entered").map(({ nodeId }) => nodeId),
      ...this.#transport.drainOutput(),
      variables: session.snapshot.variables,
      director: DECISION_SOURCES_BY_COST.find((source) => sources.includes(source)) ?? "none",
      ended: ended !== undefined,
      outcome: ended?.outcome ?? null,
      notices: filterEvents(events, "notice").map(({ message }) => message),
    };
  }
}
