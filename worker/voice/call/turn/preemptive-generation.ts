import { raceWithAbort } from "../../../primitives/abortable.ts";
import type { Classifier } from "../../director/decide-turn.ts";
import type { GeneratedLine, Line } from "../../engine/types.ts";
import type { HistoryEntry } from "../../history.ts";
import type { Timing } from "../../record.ts";
import type { SpeechFallbackAdapter } from "../../speech/fallback-adapter.ts";
import type { ReplyContext, ReplyGenerator } from "../output/reply-generator.ts";
import type { SpeechHandle } from "../output/speech-handle.ts";
import type { EngineRunner } from "../session/engine-runner.ts";
import { getFirstLine, planTurn, type TurnPlan } from "./turn-plan.ts";

export interface PreemptiveGenerationOptions {
  runner: EngineRunner;
  speech: SpeechFallbackAdapter;
  replyGenerator: ReplyGenerator;
  /** Returns up to `speech.guesses` predicted replies, in descending order of probability. */
  predictReplies(): GeneratedLine[];
}

export interface PreparedTurn {
  plan: TurnPlan;
  reply?: SpeechHandle;
  prediction: Timing["guess"];
  /** Timestamp at which the transcript was available. */
  transcribedAt: number;
  decidedAt: number;
}

/** Cancelable work for one candidate end of turn: predicted replies, the turn plan and its reply. */
export class PreemptiveGeneration {
  /** Set once the turn can be applied with no further wait. */
  prepared?: PreparedTurn;
  readonly #options: PreemptiveGenerationOptions;
  #predictions: { line: GeneratedLine; reply: SpeechHandle }[] = [];
  /** Whether predictions were generated from the audio. These remain valid when its transcript changes. */
  hasAudioPredictions = false;
  #attempt?: { key: string; controller: AbortController; reply?: SpeechHandle };

  constructor(options: PreemptiveGenerationOptions) {
    this.#options = options;
  }

  get #hasPredictions(): boolean {
    return this.#predictions.length > 0;
  }

  /** Starts generating the predicted replies to `context`, unless they are already started. */
  startPredictions(context: ReplyContext): void {
    const { runner, speech, replyGenerator, predictReplies } = this.#options;
    if (this.#hasPredictions || !speech.isFeatureEnabled("preemptive replies")) return;
    if (runner.speechQueue.hasUnplayedPrompt) return;
    this.hasAudioPredictions = context.utterance !== undefined;
    this.#predictions = predictReplies()
      .slice(0, speech.provider.maxPreemptiveReplies)
      .map((line) => ({ line, reply: replyGenerator.generatePreemptiveReply(line, context, speech) }));
  }

  /**
   * Plans the turn for `text` and generates its reply. Returns `undefined` if that was already started for `key`, and
   * otherwise a promise that resolves when `prepared` is set or the work is canceled.
   */
  prepareTurn(key: string, text: string, classifier: Classifier | undefined): Promise<void> | undefined {
    if (this.#attempt?.key === key) return undefined;
    this.#cancelAttempt();
    const attempt = { key, controller: new AbortController() };
    this.#attempt = attempt;
    return this.#runAttempt(attempt, text, classifier).catch((error: unknown) => {
      if (!attempt.controller.signal.aborted) throw error;
    });
  }

  /** Returns the prepared turn, transfers ownership of its reply, and cancels all other work. */
  takePrepared(): PreparedTurn | undefined {
    const { prepared } = this;
    this.#predictions = this.#predictions.filter(({ reply }) => reply !== prepared?.reply);
    this.#attempt = undefined;
    this.cancel();
    return prepared;
  }

  cancel(): void {
    this.hasAudioPredictions = false;
    this.#cancelAttempt();
  }

  #cancelAttempt(): void {
    const { controller, reply } = this.#attempt ?? {};
    controller?.abort();
    if (!this.hasAudioPredictions) this.#cancelPredictions();
    if (!this.#predictions.some((prediction) => prediction.reply === reply)) reply?.cancel();
    this.#attempt = undefined;
    this.prepared = undefined;
  }

  #cancelPredictions(except?: SpeechHandle): void {
    for (const { reply } of this.#predictions) if (reply !== except) reply.cancel();
    this.#predictions = this.#predictions.filter(({ reply }) => reply === except);
  }

  async #runAttempt(
    attempt: { controller: AbortController; reply?: SpeechHandle },
    text: string,
    audioClassifier: Classifier | undefined,
  ): Promise<void> {
    const { runner, replyGenerator } = this.#options;
    const { signal } = attempt.controller;
    const transcribedAt = Date.now();
    await raceWithAbort(runner.waitUntilReady(), signal);
    signal.throwIfAborted();
    const createClassifier = (history: HistoryEntry[]): Classifier | undefined => {
      const classifier = runner.options.createClassifier(history);
      // Start predictions only when the classifier runs. A rule-based decision determines the reply immediately.
      const classifyAndPredict: Classifier | undefined =
        classifier &&
        ((prompt, timeoutSignal) => {
          const response = classifier(prompt, AbortSignal.any([timeoutSignal, signal]));
          this.startPredictions({ history });
          return response;
        });
      return audioClassifier ?? classifyAndPredict;
    };
    const plan = await planTurn(runner, { text }, createClassifier);
    signal.throwIfAborted();
    const decidedAt = Date.now();

    const line = getFirstLine(plan);
    const hit =
      line && this.#predictions.find(({ line: predicted, reply }) => isSameReply(predicted, line) && !reply.hasFailed);
    const prediction = hit ? "right" : this.#hasPredictions && line?.kind === "generated" ? "wrong" : "none";
    const generateReply = (): SpeechHandle | undefined =>
      line && replyGenerator.generateReply(line, [...runner.history, plan.entry]);
    attempt.reply = hit?.reply ?? generateReply();
    this.#cancelPredictions(hit?.reply);
    // A request does not wait for the reply's audio, so that the two run in parallel.
    if (attempt.reply && !plan.step.effects.some(({ type }) => type === "request")) await attempt.reply.firstAudio;
    signal.throwIfAborted();
    if (hit?.reply.hasFailed) attempt.reply = generateReply();
    this.prepared = { plan, reply: attempt.reply, prediction, transcribedAt, decidedAt };
  }
}

/**
 * Whether `predicted` matches `line`. Compares the rendered prompt and the tools, because an equal node is
 * insufficient.
 */
function isSameReply(predicted: GeneratedLine, line: Line): boolean {
  return (
    line.kind === "generated" &&
    line.instructions === predicted.instructions &&
    JSON.stringify(line.tools) === JSON.stringify(predicted.tools)
  );
}
