import type { ToolFailure } from "../../../graph/tool.ts";
import { getErrorMessage } from "../../../primitives/errors.ts";
import { decideTurn } from "../../director/decide-turn.ts";
import { type AsyncEffect, dispatchEffect, type EffectOf } from "../../engine/effects.ts";
import { buildScope } from "../../engine/scope.ts";
import type { StepResult } from "../../engine/state.ts";
import type { EngineEvent } from "../../engine/types.ts";
import type { HistoryEntry } from "../../history.ts";
import type { Checkpoint, ToolRound } from "../storage/checkpoint.ts";
import type { EngineRunner } from "./engine-runner.ts";
import { executeToolCall, sendToolRequest, type ToolInvoker, toHistoryEntry } from "./tool-executor.ts";

const FILLER_DELAY_MS = 700;

/** The private operations of `EngineRunner` that effects need. */
interface RunnerInternals {
  /** Returns the mutable checkpoint. A rollback replaces it, so it must not be held across an `await`. */
  getCurrent(): Omit<Checkpoint, "pendingLines">;
  stepEngine(event: EngineEvent): StepResult;
  applyStep(step: StepResult, options?: { isFirst?: boolean }): void;
  appendHistory(...entries: HistoryEntry[]): void;
  notifyChange(): void;
  endCall(outcome: string): void;
}

/** The result of an effect, for the engine, the models' history and the log. */
interface EffectResult {
  event: EngineEvent;
  historyEntries: HistoryEntry[];
  /** Called after the engine's step, when the sensitive values are known. */
  writeLog(): void;
}

/** Runs a call's asynchronous effects and its model's tool calls, and passes their results to the engine. */
export class EffectExecutor {
  /** The number of running tasks. */
  taskCount = 0;
  readonly #runner: EngineRunner;
  readonly #internals: RunnerInternals;

  constructor(runner: EngineRunner, internals: RunnerInternals) {
    this.#runner = runner;
    this.#internals = internals;
  }

  /** Starts `effect`. `isRestored` is true if it comes from a stored checkpoint and so may already have been sent. */
  startEffect(effect: AsyncEffect, isRestored = false): void {
    this.#trackTask(
      dispatchEffect(effect, {
        decide: (decide) => this.#awaitResult(decide, () => this.#requestDecision(decide)),
        request: (request) => this.#awaitResult(request, () => this.#sendRequestWithFiller(request, isRestored)),
        webhook: (webhook) => this.#sendWebhook(webhook, isRestored),
        transfer: (transfer) => this.#runAfterSpeech(() => this.#requestTransfer(transfer)),
        end: ({ outcome }) => this.#runAfterSpeech(() => this.#internals.endCall(outcome)),
      }),
    );
  }

  /** Restarts the work that was in progress when the checkpoint was stored. */
  restoreEffects(): void {
    const { pendingToolRound, webhooks = [], pendingEffect } = this.#internals.getCurrent();
    if (pendingToolRound)
      this.#trackTask(this.runToolCalls(pendingToolRound, true).then((applyResults) => applyResults()));
    for (const webhook of webhooks) this.startEffect(webhook, true);
    if (pendingEffect) this.startEffect(pendingEffect, true);
  }

  /** Resolves to a function that applies the results, to be called once the line that made the calls has played. */
  async runToolCalls(round: ToolRound, isRestored = false): Promise<() => void> {
    const runner = this.#runner;
    const { line, toolCalls, key } = round;
    this.#internals.getCurrent().pendingToolRound = round;
    const scope = buildScope(runner.options.flow, runner.state, runner.options.getEnvironment());
    const invoker = this.#createInvoker();
    const executions = await Promise.all(
      toolCalls.map((toolCall, index) =>
        executeToolCall(invoker, toolCall, { scope, idempotencyKey: `${key}-${index}` }, isRestored),
      ),
    );
    const results = executions.flatMap(({ tool, result }) => (tool ? [{ tool, result }] : []));
    return () => {
      const nextStep = this.#recordResult({
        event: { type: "tools-returned", line, results },
        historyEntries: executions.map(toHistoryEntry),
        writeLog() {
          for (const execution of executions) runner.logWriter.logToolCall(line.nodeId, execution);
        },
      });
      this.#internals.getCurrent().pendingToolRound = undefined;
      if (!runner.hasEnded) this.#internals.applyStep(nextStep, { isFirst: true });
    };
  }

  handleTransferResult(result: { ok: true } | ToolFailure): void {
    const { pendingEffect } = this.#internals.getCurrent();
    if (pendingEffect?.type !== "transfer") return;
    const { nodeId, to } = pendingEffect;
    const failure = !result.ok && { reason: result.reason };
    this.#runner.logWriter.write({ type: "transfer", nodeId, to, ok: result.ok, ...failure });
    this.#resolveEffect(pendingEffect, this.#internals.stepEngine({ type: "transferred", result }));
  }

  /** Applies the result of `getResult`, unless the turn that caused `effect` is rolled back first. */
  async #awaitResult(effect: AsyncEffect, getResult: () => Promise<EffectResult>): Promise<void> {
    const { transaction, speechQueue } = this.#runner;
    const result = await getResult();
    if (transaction?.isRolledBack) return;
    speechQueue.discardFiller();
    this.#resolveEffect(effect, this.#recordResult(result));
  }

  async #requestDecision({ decisionRequest }: EffectOf<"decide">): Promise<EffectResult> {
    const { options, logWriter } = this.#runner;
    const history = [...this.#runner.history];
    const result = await decideTurn(decisionRequest, undefined, history, options.createClassifier(history));
    return {
      event: { type: "decided", decision: result.decision },
      historyEntries: [],
      writeLog() {
        logWriter.redactUntracedValues(result.decision.values, history);
        logWriter.logDecision(decisionRequest.nodeId, "conversation", result);
      },
    };
  }

  async #sendRequestWithFiller(effect: EffectOf<"request">, isRestored: boolean): Promise<EffectResult> {
    const { speechQueue, logWriter } = this.#runner;
    const { nodeId, invocation, filler } = effect;
    const timer = setTimeout(() => {
      if (filler && this.#internals.getCurrent().pendingEffect === effect)
        speechQueue.enqueueLines([{ line: filler, isFiller: true }]);
    }, FILLER_DELAY_MS);
    const execution = await sendToolRequest(this.#createInvoker(), invocation, isRestored).finally(() =>
      clearTimeout(timer),
    );
    return {
      event: { type: "responded", result: execution.result },
      historyEntries: [toHistoryEntry(execution)],
      writeLog: () => logWriter.logToolCall(nodeId, execution),
    };
  }

  /**
   * Sends a request with `wait: false`. Waits for the commit even for a GET, because the request is assumed to have
   * side effects.
   */
  async #sendWebhook(effect: EffectOf<"request">, isRestored: boolean): Promise<void> {
    const runner = this.#runner;
    const { getCurrent, notifyChange } = this.#internals;
    if (!isRestored) getCurrent().webhooks = [...(getCurrent().webhooks ?? []), effect];
    if (runner.transaction) await runner.transaction.waitForCommit();
    const execution = await sendToolRequest(runner.options, effect.invocation, isRestored);
    // Wait for any open transaction, so that its rollback cannot discard this result.
    while (runner.transaction) await runner.changed.waitUntil(() => !runner.transaction);
    runner.logWriter.logToolCall(effect.nodeId, execution);
    getCurrent().webhooks = getCurrent().webhooks?.filter((webhook) => webhook !== effect);
    notifyChange();
  }

  /** Calls `action` once the queued lines have played and the turn is committed. */
  async #runAfterSpeech(action: () => Promise<void> | void): Promise<void> {
    const { transaction, changed, speechQueue } = this.#runner;
    await changed.waitUntil(() => speechQueue.isIdle || Boolean(transaction?.isRolledBack));
    await transaction?.waitForCommit();
    return action();
  }

  async #requestTransfer(effect: EffectOf<"transfer">): Promise<void> {
    const { options } = this.#runner;
    await options.flush();
    const { pendingEffect, disconnectOutcome } = this.#internals.getCurrent();
    if (pendingEffect === effect && !disconnectOutcome) options.emitter.emit("transferRequested", effect);
  }

  #createInvoker(): ToolInvoker {
    const { transaction, options } = this.#runner;
    return {
      invokeTool: options.invokeTool,
      async flush() {
        await transaction?.waitForCommit();
        await options.flush();
      },
    };
  }

  #recordResult({ event, historyEntries, writeLog }: EffectResult): StepResult {
    const nextStep = this.#internals.stepEngine(event);
    this.#runner.logWriter.trackSensitiveValues(nextStep.state);
    writeLog();
    this.#internals.appendHistory(...historyEntries);
    return nextStep;
  }

  /** Applies the result of `effect`, unless the call has already failed or ended. */
  #resolveEffect(effect: AsyncEffect, nextStep: StepResult): void {
    const current = this.#internals.getCurrent();
    if (current.pendingEffect !== effect || this.#runner.hasEnded) return;
    current.pendingEffect = undefined;
    this.#internals.applyStep(nextStep);
  }

  /** Tracks a background task. If it rejects, the call ends with the error message and still produces a record. */
  #trackTask(task: Promise<void>): void {
    const runner = this.#runner;
    const { transaction } = runner;
    this.taskCount++;
    void task
      .catch((error: unknown) => transaction?.isRolledBack || runner.fail(getErrorMessage(error)))
      .finally(() => {
        this.taskCount--;
        runner.changed.notify();
      });
  }
}
