import { getErrorMessage } from "../../../primitives/errors.ts";
import { SerialQueue } from "../../../primitives/serial-queue.ts";
import type { DecisionRequest } from "../../director/types.ts";
import type { CallerInput } from "../../history.ts";
import { DtmfCollector } from "../input/dtmf-collector.ts";
import type { EngineRunner } from "../session/engine-runner.ts";
import type { AgentState, UserState } from "../session/events.ts";
import { getInputText } from "../storage/log-writer.ts";
import type { TurnAction } from "./spoken-turn.ts";
import { type DetectorOptions, TurnDetector } from "./turn-detector.ts";
import { planTurn } from "./turn-plan.ts";

export interface TurnControllerOptions {
  runner: EngineRunner;
  /** Returns the current node's `DecisionRequest` for the next turn. */
  getRequest(): DecisionRequest;
  /** Undefined on a call with no audio. */
  detection?: DetectorOptions;
}

/** Manages turn state. No other class pauses, resumes or interrupts the agent, or commits a turn. */
export class TurnController {
  userState: UserState = "silent";
  agentState: AgentState = "thinking";
  /** Serializes typed turns and DTMF entries, which are complete on arrival. */
  readonly typedTurns = new SerialQueue();
  readonly #runner: EngineRunner;
  readonly #dtmf: DtmfCollector;
  readonly #detector?: TurnDetector;
  #isUpdateScheduled = false;

  constructor({ runner, getRequest, detection }: TurnControllerOptions) {
    this.#runner = runner;
    this.#dtmf = new DtmfCollector(getRequest, (digits) => this.enqueueTurn({ digits }));
    this.#detector =
      detection &&
      new TurnDetector(detection, {
        runner,
        getRequest,
        acceptsSpeech: () => runner.isListening && !this.#isTyping,
        onChange: () => this.#update(),
        onError: (error) => this.#fail(error),
      });
    runner.options.emitter.on("checkpointChanged", () => this.#scheduleUpdate());
  }

  /** Whether the user has begun a turn that is not applied yet. */
  get hasOpenTurn(): boolean {
    return this.#isTyping || (this.#detector?.hasOpenTurn ?? false);
  }

  get hasReceivedAudio(): boolean {
    return this.#detector?.input.hasReceivedAudio ?? false;
  }

  handleConnect(): void {
    this.#detector?.start();
    this.#update();
  }

  /**
   * Handles a disconnect. Resolves after any completed user turn is committed; a turn truncated mid-speech is
   * discarded.
   */
  async handleDisconnect(): Promise<void> {
    const detector = this.#detector;
    if (!detector) return;
    detector.stop();
    this.#update();
    await this.#runner.changed.waitUntil(() => !detector.hasEndedUtterance);
  }

  pushAudio(audio: Uint8Array): void {
    this.#detector?.input.pushAudio(audio);
  }

  pushDigits(digits: string): void {
    if (!this.#runner.isListening) return;
    this.#interruptForTyping();
    this.#dtmf.pushDigits(digits);
    this.#emitState();
  }

  enqueueTurn(input: CallerInput): void {
    void this.typedTurns.enqueue(() => this.processTurn(input)).then(() => this.#emitState());
  }

  /** Interrupts the agent, as speech does, and commits `input`. It must run inside `typedTurns`. */
  async processTurn(input: CallerInput): Promise<void> {
    const runner = this.#runner;
    if (!runner.isListening) return;
    const endedAt = Date.now();
    this.#interruptForTyping();
    try {
      await runner.waitUntilReady();
      const plan = runner.isListening && (await planTurn(runner, input));
      if (!plan || !runner.isListening) return;
      const latencies = { pauseMs: 0, wordsMs: 0, decisionMs: Date.now() - endedAt, guess: "none" } as const;
      const text = getInputText(input);
      runner.options.emitter.emit("turnApplied", { id: crypto.randomUUID(), text, endedAt, latencies });
      runner.applyTurn(plan);
      runner.settleTurn();
    } catch (error) {
      runner.fail(getErrorMessage(error));
    } finally {
      runner.speechQueue.resume();
    }
  }

  /** Whether typed or DTMF input is in progress. If so, input audio, including DTMF tones, is ignored. */
  get #isTyping(): boolean {
    return this.typedTurns.pendingCount > 0 || this.#dtmf.hasEntry;
  }

  #interruptForTyping(): void {
    this.#detector?.closeTurn();
    this.#runner.settleTurn();
    this.#runner.speechQueue.interrupt();
  }

  #closeSpokenTurn(): void {
    this.#detector?.closeTurn();
    this.#runner.settleTurn();
    this.#runner.speechQueue.resume();
  }

  #fail(error: unknown): void {
    this.#detector?.closeTurn();
    this.#runner.fail(getErrorMessage(error));
    this.#runner.speechQueue.resume();
  }

  /** Defers `#update` to a microtask, because the runner emits notifications during a step. */
  #scheduleUpdate(): void {
    if (this.#isUpdateScheduled) return;
    this.#isUpdateScheduled = true;
    queueMicrotask(() => {
      this.#isUpdateScheduled = false;
      this.#update();
      if (!this.#runner.isListening && !this.#runner.transaction) this.#runner.speechQueue.resume();
    });
  }

  #update(): void {
    try {
      for (let action = this.#detector?.getNextAction(); action; action = this.#detector?.getNextAction()) {
        this.#runAction(action);
      }
    } catch (error) {
      this.#fail(error);
    }
    this.#emitState();
  }

  #runAction(action: TurnAction): void {
    const runner = this.#runner;
    const { speechQueue, options } = runner;
    switch (action.type) {
      case "pause":
        if (runner.transaction) runner.transaction.continuedTurnId = action.id;
        speechQueue.pause(action.pausesPlayback);
        break;
      case "interrupt":
        speechQueue.interrupt();
        break;
      case "resume":
        if (runner.transaction) runner.transaction.continuedTurnId = undefined;
        options.log.stage({ type: "false-interruption", reason: action.reason, paused: action.wasPaused });
        speechQueue.resume();
        break;
      case "apply":
        options.emitter.emit("turnApplied", action.turn);
        runner.applyTurn(action.plan, action.reply, action.endpointing);
        speechQueue.resume();
        break;
      case "amend":
        runner.amendTurn(action.turn.text);
        options.emitter.emit("turnAmended", action.turn);
        break;
      case "roll-back":
        runner.rollBackTurn(action.id);
        break;
      case "close":
        this.#closeSpokenTurn();
        break;
    }
  }

  #emitState(): void {
    const runner = this.#runner;
    const isUserWaiting = !runner.isIdle || this.typedTurns.pendingCount > 0 || this.#detector?.isAwaitingReply;
    const userState = this.#isTyping ? "typing" : (this.#detector?.userState ?? "silent");
    const agentState = runner.speechQueue.isPlaying ? "speaking" : isUserWaiting ? "thinking" : "listening";
    if (userState === this.userState && agentState === this.agentState) return;
    this.userState = userState;
    this.agentState = agentState;
    runner.options.emitter.emit("turnStateChanged", userState, agentState);
  }
}
