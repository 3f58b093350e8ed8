import type { AudioFormat } from "../../audio/format.ts";
import type { DecisionRequest } from "../../director/types.ts";
import type { FalseInterruptionReason } from "../../record.ts";
import type { AudioInput } from "../input/audio-input.ts";
import type { EngineRunner } from "../session/engine-runner.ts";
import { describeOverlap, getFalseInterruptionReason, isEcho, type Overlap } from "./interruption.ts";
import type { UserUtterance } from "./user-utterance.ts";

export interface OverlapTrackerOptions {
  user: UserUtterance;
  input: AudioInput;
  runner: EngineRunner;
  audio: { format: AudioFormat };
  getRequest(): DecisionRequest;
}

/** Locates one utterance in the agent's output, and decides whether it is a false interruption. */
export class OverlapTracker {
  /**
   * Whether the current transcript is complete and has no meaningful content. If so, later speech is classified from
   * its own onset.
   */
  isProvisional = false;
  readonly #options: OverlapTrackerOptions;
  /** The current overlap. Cleared when the overlapping speech is classified as a turn. */
  #overlap?: Overlap;
  /**
   * The last observed agent output, at input position `inputMs`. Needed because, in noise, words are reported long
   * after their onset.
   */
  #lastOutput?: Overlap & { inputMs: number };
  #classification?: { text: string; reason: FalseInterruptionReason | undefined };

  constructor(options: OverlapTrackerOptions) {
    this.#options = options;
  }

  get isOverlapping(): boolean {
    return this.#overlap !== undefined;
  }

  get isLinePaused(): boolean {
    const playback = this.#overlap?.active?.playback;
    return Boolean(playback?.hasStarted && playback.isPaused);
  }

  trackOutput(): void {
    const { runner, input, user } = this.#options;
    const { activeLine: active, hasQueuedLines } = runner.speechQueue;
    if (!runner.isIdle) {
      const hasMoreOutput = hasQueuedLines || runner.hasPendingEffect;
      const startMs = active?.playback.positionMs ?? 0;
      this.#lastOutput = { active, startMs, hasMoreOutput, inputMs: input.positionMs };
    } else if (user.isNoisy && this.#lastOutput) {
      user.markPosition(this.#lastOutput.inputMs);
    }
  }

  /** Records the agent's playback position at the user's latest speech onset. */
  handleOnset(): void {
    const { runner, user } = this.#options;
    const output = this.#lastOutput;
    const leadMs = (output?.inputMs ?? 0) - user.speechStartMs;
    this.clear();
    if (output && (!runner.isIdle || (user.isNoisy && leadMs > 0))) {
      this.#overlap = { ...output, startMs: output.startMs - leadMs };
    }
  }

  clear(): void {
    this.isProvisional = false;
    this.#overlap = this.#classification = undefined;
  }

  /** Returns the reason that the current transcript is a false interruption, or `undefined` if it is a turn. */
  classifyText(): FalseInterruptionReason | undefined {
    const { user, audio, runner, getRequest } = this.#options;
    if (this.#classification?.text !== user.normalizedText) {
      const line = this.#overlap && user.hasWords ? describeOverlap(this.#overlap, audio.format) : undefined;
      const reason = getFalseInterruptionReason(user.text, getRequest(), line, runner.options.flow);
      this.#classification = { text: user.normalizedText, reason };
    }
    const { reason } = this.#classification;
    this.isProvisional = user.isTranscribed && (reason === "noise" || reason === "hesitation");
    return reason;
  }

  isEcho(text: string): boolean {
    const { audio, getRequest } = this.#options;
    const line = this.#overlap && describeOverlap(this.#overlap, audio.format);
    return line !== undefined && isEcho(text, getRequest(), line);
  }
}
