import type { ToolFailure } from "../../../graph/tool.ts";
import { Condition } from "../../../primitives/condition.ts";
import { getErrorMessage } from "../../../primitives/errors.ts";
import type { AudioFormat } from "../../audio/format.ts";
import { expectsSensitiveInput } from "../../engine/decision-request.ts";
import { groupEffects } from "../../engine/effects.ts";
import type { CallState, StepResult } from "../../engine/state.ts";
import { stepEngine } from "../../engine/step.ts";
import type { EngineEvent, Line } from "../../engine/types.ts";
import type { HistoryEntry } from "../../history.ts";
import type { TurnEndpointing } from "../../record.ts";
import type { SpeechHandle } from "../output/speech-handle.ts";
import { SpeechQueue } from "../output/speech-queue.ts";
import type { CallLog } from "../storage/call-log.ts";
import type { Checkpoint, TransferEffect } from "../storage/checkpoint.ts";
import { CallLogWriter } from "../storage/log-writer.ts";
import type { PlanContext, TurnPlan } from "../turn/turn-plan.ts";
import { EffectExecutor } from "./effect-executor.ts";
import type { CallEmitter } from "./events.ts";
import type { ToolInvoker } from "./tool-executor.ts";
import { TurnTransaction } from "./turn-transaction.ts";

export interface EngineRunnerOptions extends PlanContext, ToolInvoker {
  log: CallLog;
  emitter: CallEmitter;
  /** Undefined on a call with no audio. */
  format: AudioFormat | undefined;
  generateReply(line: Line, history: HistoryEntry[]): SpeechHandle;
}

/** Applies engine steps, with one transaction per turn. Independent of the channel. */
export class EngineRunner {
  readonly options: EngineRunnerOptions;
  readonly changed = new Condition();
  readonly speechQueue: SpeechQueue;
  readonly logWriter: CallLogWriter;
  /** The applied turn that is not committed yet. */
  transaction?: TurnTransaction;
  hasEnded = false;
  #current: Omit<Checkpoint, "pendingLines">;
  readonly #executor: EffectExecutor;
  /**
   * Whether to redact the next turn. Set after a rollback at a node that collects a sensitive value, which the merged
   * turn may contain.
   */
  #masksNextTurn = false;

  constructor(options: EngineRunnerOptions, state: CallState) {
    const { flow, log, emitter, format, generateReply } = options;
    this.options = options;
    this.logWriter = new CallLogWriter(flow, log);
    this.#current = { format: 2, state, history: [] };
    this.#executor = new EffectExecutor(this, {
      getCurrent: () => this.#current,
      stepEngine: (event) => this.#stepEngine(event),
      applyStep: (step, stepOptions) => this.#applyStep(step, stepOptions),
      appendHistory: (...entries) => this.#appendHistory(...entries),
      notifyChange: () => this.#notifyChange(),
      endCall: (outcome) => this.#endCall(outcome),
    });
    this.speechQueue = new SpeechQueue(format, this.changed, {
      generateReply: (line, previous) => generateReply(line, this.history.concat(previous ?? [])),
      runToolCalls: (line, toolCalls) => this.#executor.runToolCalls({ line, toolCalls, key: crypto.randomUUID() }),
      onPlaybackStarted: (isFiller) => emitter.emit("playbackStarted", isFiller),
      onLinePlayed: (line, entry, isInterrupted) => this.#recordLine(line, entry, isInterrupted),
      onError: (line, error) => this.#handleLineError(line, error),
    });
  }

  get state(): CallState {
    return this.#current.state;
  }

  get history(): readonly HistoryEntry[] {
    return this.#current.history;
  }

  /** The last committed checkpoint. Like the log, it excludes an uncommitted turn. */
  get checkpoint(): Checkpoint {
    return this.transaction?.savepoint ?? { ...this.#current, pendingLines: this.speechQueue.pendingLines };
  }

  /** False during a final message or a transfer, which accept no further turn. */
  get isListening(): boolean {
    return (
      !this.hasEnded &&
      !this.#current.disconnectOutcome &&
      this.state.phase !== "ended" &&
      this.state.phase !== "transfer"
    );
  }

  get hasNoMoreOutput(): boolean {
    return (
      this.hasEnded ||
      Boolean(this.#current.disconnectOutcome) ||
      (this.state.phase === "ended" && this.speechQueue.isIdle)
    );
  }

  /** Whether the engine is waiting for a request, a tool, a transfer or the Director. */
  get hasPendingEffect(): boolean {
    return this.#current.pendingEffect !== undefined || this.#current.pendingToolRound !== undefined;
  }

  /** Whether a turn can be planned now. The speech queue must be paused for this to stay true. */
  get isReady(): boolean {
    return !this.hasPendingEffect && !this.speechQueue.activeLine;
  }

  get isIdle(): boolean {
    return !this.hasPendingEffect && this.speechQueue.isIdle;
  }

  /**
   * Whether the user's input may contain a sensitive value. During a transaction, checks the nodes before and after the
   * turn.
   */
  get expectsSensitiveInput(): boolean {
    const states = [this.state, this.transaction?.savepoint.state];
    return this.#masksNextTurn || states.some((state) => state && expectsSensitiveInput(this.options.flow, state));
  }

  /** The transfer whose message has played, and which the carrier should now dial. */
  get pendingTransfer(): TransferEffect | undefined {
    const { pendingEffect } = this.#current;
    return pendingEffect?.type === "transfer" && this.speechQueue.isIdle && !this.transaction
      ? pendingEffect
      : undefined;
  }

  start(firstStep: StepResult, initialHistory: HistoryEntry[] = []): void {
    this.#current.history = initialHistory;
    this.#applyStep(firstStep);
  }

  restore({ pendingLines, ...stored }: Checkpoint): void {
    this.#current = stored;
    this.logWriter.trackSensitiveValues(stored.state);
    if (!stored.disconnectOutcome) this.speechQueue.enqueueLines(pendingLines.map((line) => ({ line })));
    this.#executor.restoreEffects();
    this.#notifyChange();
  }

  waitUntilReady(): Promise<void> {
    return this.changed.waitUntil(() => !this.isListening || this.isReady);
  }

  waitUntilIdle(): Promise<void> {
    return this.changed.waitUntil(() => this.hasEnded || this.isIdle);
  }

  /** Resolves when the results of requests with `wait: false` are in the log too. */
  waitForBackgroundTasks(): Promise<void> {
    return this.changed.waitUntil(() => this.#executor.taskCount === 0);
  }

  /** Opens a transaction and applies `plan`. `reply` is the plan's first line, if it is already being generated. */
  applyTurn(plan: TurnPlan, reply?: SpeechHandle, endpointing?: TurnEndpointing): void {
    const { state, logWriter } = this;
    this.transaction = new TurnTransaction(this.checkpoint);
    this.options.log.beginTransaction();
    logWriter.trackSensitiveValues(plan.step.state, plan.decision.values);
    const masked = this.expectsSensitiveInput;
    logWriter.logUserTurn(plan.input, { early: plan.isEarly, masked, endpointing });
    logWriter.logDecision(state.node, "turn", plan);
    this.#appendHistory(plan.entry);
    // Discard the exited node's queued lines, except for a notice with `bargeIn: false` that is not a prompt.
    if (plan.step.state !== state) this.speechQueue.discardLines(({ line }) => line.bargeIn || line.isPrompt);
    this.#applyStep(plan.step, { reply });
  }

  /** Replaces the uncommitted turn's transcript with `text`, which must produce the same step. */
  amendTurn(text: string): void {
    if (!this.transaction) return;
    this.#current.history = this.history.with(this.transaction.savepoint.history.length, { role: "caller", text });
    this.logWriter.amendUserTurn(text);
  }

  /** Commits the turn, unless that would start an effect while the user's continuation is unresolved. */
  settleTurn(): void {
    const { transaction } = this;
    if (!transaction) return;
    const { continuedTurnId, hasBlockedEffect } = transaction;
    if (continuedTurnId && (hasBlockedEffect || this.hasPendingEffect)) {
      this.rollBackTurn(continuedTurnId);
      return;
    }
    this.transaction = undefined;
    this.#masksNextTurn = false;
    this.options.log.commitTransaction();
    transaction.settle("committed");
    this.#notifyChange();
  }

  rollBackTurn(turnId: string): void {
    const { transaction } = this;
    if (!transaction) return;
    const { pendingLines, state, ...stored } = transaction.savepoint;
    this.#masksNextTurn = this.expectsSensitiveInput;
    this.transaction = undefined;
    transaction.settle("rolled-back");
    // A GET may have been sent, so its idempotency key is not used again.
    this.#current = { ...stored, state: { ...state, requestCount: this.state.requestCount } };
    this.speechQueue.reset(pendingLines);
    this.options.log.rollBackTransaction();
    this.logWriter.trackSensitiveValues(state);
    this.options.emitter.emit("turnRolledBack", turnId);
    this.#notifyChange();
  }

  dispatchEvent(event: EngineEvent): void {
    if (!this.hasEnded) this.#applyStep(this.#stepEngine(event));
  }

  /** Replaces the queued lines with the error message, and ends the call. */
  fail(message: string): void {
    this.settleTurn();
    this.speechQueue.discardLines(() => true);
    if (this.state.phase === "ended") this.#endCall(this.state.outcome ?? "error");
    else this.dispatchEvent({ type: "failed", message });
  }

  handleTransferResult(result: { ok: true } | ToolFailure): void {
    this.#executor.handleTransferResult(result);
  }

  /** Handles a disconnect: pending effects complete, and speech output is discarded. */
  handleDisconnect(outcome: string): void {
    if (this.hasEnded || this.#current.disconnectOutcome) return;
    this.settleTurn();
    this.#current.disconnectOutcome = outcome;
    this.speechQueue.close();
    this.#notifyChange();
  }

  #stepEngine(event: EngineEvent): StepResult {
    return stepEngine(this.options.flow, this.state, event, this.options.getEnvironment());
  }

  #applyStep(
    { state, effects }: StepResult,
    { reply, isFirst }: { reply?: SpeechHandle; isFirst?: boolean } = {},
  ): void {
    const current = this.#current;
    current.state = state;
    this.logWriter.trackSensitiveValues(state);
    const { traces, lines, asyncEffects, blockingEffect } = groupEffects(effects);
    for (const trace of traces) this.logWriter.write(trace);
    current.pendingEffect = blockingEffect ?? current.pendingEffect;
    const queuedLines = lines.map((line, index) => ({ line, reply: index === 0 ? reply : undefined }));
    this.speechQueue.enqueueLines(queuedLines, isFirst);
    for (const effect of asyncEffects) this.#executor.startEffect(effect);
    this.#notifyChange();
  }

  #recordLine(line: Line, entry: HistoryEntry & { role: "agent" }, isInterrupted: boolean): void {
    this.#appendHistory(entry);
    this.logWriter.logAgentTurn(line, entry.text, isInterrupted);
    this.#notifyChange();
  }

  /** Appends `entries` to a copy of the history, because a savepoint may reference the current array. */
  #appendHistory(...entries: HistoryEntry[]): void {
    this.#current.history = [...this.history, ...entries];
  }

  #handleLineError(line: Line, error: unknown): void {
    if (this.state.phase === "ended" && line.kind === "fixed") {
      this.options.emitter.emit("synthesisFailed", line.ttsText);
      this.#recordLine(line, { role: "agent", text: line.text }, false);
    } else this.fail(getErrorMessage(error));
  }

  #notifyChange(): void {
    if (this.#current.disconnectOutcome) queueMicrotask(() => this.#endIfDisconnected());
    this.options.emitter.emit("checkpointChanged");
    this.changed.notify();
  }

  #endIfDisconnected(): void {
    const { disconnectOutcome: outcome, pendingEffect, pendingToolRound } = this.#current;
    if (outcome && !pendingToolRound && (!pendingEffect || pendingEffect.type === "transfer")) this.#endCall(outcome);
  }

  #endCall(outcome: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.speechQueue.close();
    this.logWriter.write({ type: "ended", outcome });
    this.options.emitter.emit("ended");
  }
}
