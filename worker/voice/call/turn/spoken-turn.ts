import type { FalseInterruptionReason, TurnEndpointing } from "../../record.ts";
import type { AudioInput } from "../input/audio-input.ts";
import { MARK_INTERVAL_MS } from "../output/playback.ts";
import type { SpeechHandle } from "../output/speech-handle.ts";
import type { CallEventMap, UserTurnEvent } from "../session/events.ts";
import { classifyUtterance } from "./backchannel.ts";
import { OverlapTracker } from "./overlap-tracker.ts";
import type { PreemptiveGeneration, PreparedTurn } from "./preemptive-generation.ts";
import { TurnEndpointer, type TurnEndpointerOptions } from "./turn-endpointer.ts";
import { hasSameOutcome, type TurnPlan } from "./turn-plan.ts";
import type { UserUtterance } from "./user-utterance.ts";

/** Minimum silence before an irreversible effect, so that a continuation such as "yes… but" can prevent it. */
const SIDE_EFFECT_DELAY_MS = 700;
/** Rollback window of a turn, measured from the start of its reply. */
const ROLLBACK_WINDOW_MS = 1_000;
/** Rollback window of a turn whose reply has not started, for example because of a slow request. */
const MAX_TRANSACTION_MS = 2_000;
/** Silence before playback resumes, per false interruption reason. Allows for a continuation such as "okay… but". */
const RESUME_DELAY_MS: Record<FalseInterruptionReason, number> = {
  noise: 300,
  echo: 300,
  backchannel: 500,
  "premature-answer": 500,
  hesitation: 1_200,
};
/** Number of false interruptions after which a line pauses only on a transcript, and no longer on VAD activity. */
const MAX_RESUME_COUNT = 2;
/** Maximum number of pauses per turn that start audio-based predictions, which are billed. */
const MAX_AUDIO_PREDICTION_COUNT = 3;
/** Transcription latency above which the delay is attributed to the agent. */
const SLOW_TRANSCRIPT_MS = 1_000;

/** The next action for the `TurnController` to execute. */
export type TurnAction =
  | { type: "pause"; id: string; pausesPlayback: boolean }
  | { type: "interrupt" }
  | { type: "resume"; reason: FalseInterruptionReason; wasPaused: boolean }
  | {
      type: "apply";
      turn: CallEventMap["turnApplied"][0];
      plan: TurnPlan;
      reply?: SpeechHandle;
      endpointing: TurnEndpointing;
    }
  | { type: "amend"; turn: UserTurnEvent }
  | { type: "roll-back"; id: string }
  /** Settles the turn if it is applied, and otherwise discards it. */
  | { type: "close" };

export interface SpokenTurnOptions extends TurnEndpointerOptions {
  generation: PreemptiveGeneration;
  input: AudioInput;
  onChange(): void;
  onError(error: unknown): void;
}

interface AppliedTurn {
  plan: TurnPlan;
  normalizedText: string;
  /** Input audio position at which the turn was applied. */
  appliedMs: number;
  replyStartMs?: number;
  /** Classification of the audio after the turn, if it did not extend the turn. */
  continuation?: FalseInterruptionReason;
}

/**
 * State machine of one spoken turn, from speech onset to commit. `getNextAction` compares the utterance with the
 * actions already taken, and assumes that the returned action is executed.
 */
export class SpokenTurn {
  readonly user: UserUtterance;
  /** Whether the speech queue is paused for this turn. */
  isBlockingAgent = false;
  readonly #options: SpokenTurnOptions;
  readonly #overlap: OverlapTracker;
  readonly #endpointer: TurnEndpointer;
  /** The pause for which preemptive generation runs. `endedAt` is the timestamp of `speechEndMs`. */
  #pause?: { speechEndMs: number; endedAt: number; detectedAt: number };
  #applied?: AppliedTurn;
  #audioPredictionCount = 0;
  #rollbackCount = 0;
  #isFinished = false;
  /** Whether the audio ended mid-speech, in which case the transcript may be incomplete. */
  #isTruncated = false;

  constructor(options: SpokenTurnOptions) {
    this.#options = options;
    this.user = options.user;
    this.#overlap = new OverlapTracker(options);
    this.#endpointer = new TurnEndpointer(options);
  }

  get isAwaitingReply(): boolean {
    const { user } = this;
    if (!this.isBlockingAgent || user.isSpeaking) return false;
    if (!user.isTranscribed) return user.silenceMs > SLOW_TRANSCRIPT_MS;
    return !this.#overlap.isOverlapping && user.hasWords && user.silenceMs >= this.#endpointer.getDecision().delayMs;
  }

  handleDisconnect(): void {
    this.#isTruncated = this.user.isSpeaking;
    this.#isFinished ||= this.#isTruncated && !this.#applied;
    this.user.end();
  }

  close(): void {
    this.#options.generation.cancel();
    this.user.close();
  }

  getNextAction(): TurnAction | undefined {
    const { user } = this;
    const { runner } = this.#options;
    const isObsolete = this.#applied ? !runner.transaction : !runner.isListening;
    if (this.#isFinished || isObsolete) return { type: "close" };
    this.#overlap.trackOutput();
    if (user.isNoisy && !user.hasWords) return this.#handleNoise();
    const isNewOnset = user.isSpeaking && (!this.isBlockingAgent || this.#overlap.isProvisional);
    if (isNewOnset || (!this.isBlockingAgent && !this.#applied)) return this.#blockAgent();
    if (this.#applied) return this.#handleApplied(this.#applied);
    this.#trackPause();
    return this.#overlap.isOverlapping ? this.#handleOverlap() : this.#handleEndpointing();
  }

  /** Resumes playback during VAD activity without a transcript. The STT stream stays open for later speech. */
  #handleNoise(): TurnAction | undefined {
    this.#options.generation.cancel();
    if (!this.isBlockingAgent) return this.user.shouldClose ? { type: "close" } : undefined;
    this.#isFinished = true;
    return this.#overlap.isOverlapping ? this.#resumeAgent("noise") : { type: "close" };
  }

  #blockAgent(): TurnAction {
    const { runner } = this.#options;
    const { activeLine: active, isFinishing } = runner.speechQueue;
    this.isBlockingAgent = true;
    this.#overlap.handleOnset();
    // Do not pause a line that is finishing: it has no benefit, and a false interruption would replay the last clause.
    const isEnding = isFinishing && active?.reply.isComplete;
    const isInterruptible = active?.line.bargeIn === true && active.resumeCount < MAX_RESUME_COUNT && !isEnding;
    return { type: "pause", id: this.user.id, pausesPlayback: isInterruptible || this.#applied !== undefined };
  }

  #resumeAgent(reason: FalseInterruptionReason): TurnAction {
    this.#isFinished = true;
    return { type: "resume", reason, wasPaused: this.#overlap.isLinePaused };
  }

  /** Discards preemptive work when the user has spoken since it began. */
  #trackPause(): void {
    const { user } = this;
    if (!user.isSpeaking && this.#pause?.speechEndMs === user.speechEndMs) return;
    const { generation, input } = this.#options;
    const now = Date.now();
    const endedAt = now - Math.max(0, input.positionMs - user.speechEndMs);
    generation.cancel();
    this.#pause = user.isSpeaking ? undefined : { speechEndMs: user.speechEndMs, endedAt, detectedAt: now };
  }

  #handleOverlap(): TurnAction | undefined {
    const { user, runner } = this.#options;
    const reason = this.#overlap.classifyText();
    if (reason) {
      const isOver = user.isTranscribed && !user.isOnsetPending && user.silenceMs >= RESUME_DELAY_MS[reason];
      return isOver ? this.#resumeAgent(reason) : undefined;
    }
    // Do not interrupt on an incomplete transcript, which may still become an early answer: "I… agree".
    if (user.isTranscribed && !this.#endpointer.isUnfinished()) {
      this.#overlap.clear();
      this.#endpointer.clearCache();
      return { type: "interrupt" };
    }
    const { activeLine: active } = runner.speechQueue;
    const isPlaying = active?.line.bargeIn && !active.playback.isPaused;
    return isPlaying ? { type: "pause", id: user.id, pausesPlayback: true } : undefined;
  }

  #handleEndpointing(): TurnAction | undefined {
    const { user } = this;
    const { generation, onChange, onError } = this.#options;
    if (user.isSpeaking) return undefined;
    if (!user.isTranscribed) return void this.#predictFromAudio();
    if (!user.hasWords) return user.isOnsetPending ? undefined : { type: "close" };
    const { completeness, delayMs } = this.#endpointer.getDecision();
    const hasTimedOut = user.silenceMs >= delayMs;
    if (completeness === "incomplete" && this.#isTruncated) return { type: "close" };
    if (completeness === "incomplete" && !hasTimedOut) return void generation.cancel();
    generation.prepareTurn(user.normalizedText, user.text, user.classifier)?.then(onChange, onError);
    const prepared = hasTimedOut && !user.isOnsetPending && generation.prepared && generation.takePrepared();
    return prepared ? this.#applyTurn(prepared) : undefined;
  }

  /** Starts predictions from the audio, which a realtime model can process before the transcript is complete. */
  #predictFromAudio(): void {
    const { generation, runner, audio } = this.#options;
    if (generation.hasAudioPredictions || this.#audioPredictionCount >= MAX_AUDIO_PREDICTION_COUNT) return;
    if (!audio.speech.provider.supportsAudioClassification || !runner.isReady || this.user.hasEnded) return;
    if (!this.#endpointer.mayBeComplete()) return;
    this.#audioPredictionCount++;
    generation.startPredictions({ history: runner.history, utterance: this.user.utterance });
  }

  #applyTurn({ plan, reply, prediction, transcribedAt, decidedAt }: PreparedTurn): TurnAction {
    const { id, text, normalizedText } = this.user;
    const decision = this.#endpointer.getDecision();
    const { endedAt = transcribedAt, detectedAt = transcribedAt } = this.#pause ?? {};
    const latencies = {
      pauseMs: (decision.completeness === "incomplete" ? transcribedAt : detectedAt) - endedAt,
      wordsMs: transcribedAt - endedAt,
      decisionMs: decidedAt - endedAt,
      guess: prediction,
    };
    const endpointing = { ...decision, ...(this.#rollbackCount > 0 && { rollbackCount: this.#rollbackCount }) };
    this.#applied = { plan, normalizedText, appliedMs: this.#options.input.positionMs };
    this.isBlockingAgent = false;
    return { type: "apply", turn: { id, text, endedAt, latencies }, plan, reply, endpointing };
  }

  #handleApplied(applied: AppliedTurn): TurnAction | undefined {
    const { user, isBlockingAgent: hasContinued } = this;
    const { runner, input } = this.#options;
    if (runner.speechQueue.isPlaying) applied.replyStartMs ??= input.positionMs;
    if (hasContinued && !user.isTranscribed) return undefined;
    if (user.normalizedText !== applied.normalizedText) return this.#reviseTurn(applied);
    // Speech that begins in the last `MARK_INTERVAL_MS` of a reply answers that reply, and does not continue this turn.
    const isReplyOver = runner.speechQueue.remainingMs <= MARK_INTERVAL_MS && !runner.hasPendingEffect;
    if (isReplyOver && !hasContinued && runner.isListening && !runner.transaction?.hasBlockedEffect) {
      return { type: "close" };
    }
    if (user.isOnsetPending) return undefined;
    if (hasContinued || runner.transaction?.hasBlockedEffect || user.hasEnded) {
      if (user.silenceMs < SIDE_EFFECT_DELAY_MS) return undefined;
      const isUnknown = this.#isTruncated && !applied.continuation;
      return hasContinued && !isUnknown ? this.#resumeAgent(applied.continuation ?? "noise") : { type: "close" };
    }
    const { replyStartMs, appliedMs } = applied;
    const deadlineMs = replyStartMs === undefined ? appliedMs + MAX_TRANSACTION_MS : replyStartMs + ROLLBACK_WINDOW_MS;
    return runner.isIdle || input.positionMs >= deadlineMs ? { type: "close" } : undefined;
  }

  /** Handles words received after the turn was applied: a user continuation, an echo or a late STT result. */
  #reviseTurn(applied: AppliedTurn): TurnAction | undefined {
    const { user, isBlockingAgent: hasContinued } = this;
    const { runner, getRequest } = this.#options;
    const addedText = user.normalizedText.split(" ").slice(applied.normalizedText.split(" ").length).join(" ");
    const kind = classifyUtterance(addedText, getRequest().locale.language);
    applied.normalizedText = user.normalizedText;
    if (this.#overlap.isEcho(addedText)) {
      applied.continuation = "echo";
      return this.#handleApplied(applied);
    }
    const mayBeRedundant = !hasContinued || kind === "yes-no";
    const isRedundant =
      (hasContinued && kind === "backchannel") ||
      (mayBeRedundant && hasSameOutcome(runner.options, runner.checkpoint, applied.plan, user.text));
    if (isRedundant) {
      applied.continuation = "backchannel";
      return { type: "amend", turn: { id: user.id, text: user.text } };
    }
    this.#overlap.clear();
    this.#applied = this.#pause = undefined;
    this.#rollbackCount++;
    this.isBlockingAgent = true;
    return { type: "roll-back", id: user.id };
  }
}
