import type { DecisionRequest } from "../../director/types.ts";
import type { SpeechSettings } from "../../speech/settings.ts";
import type { Utterance } from "../../speech/types.ts";
import { AudioInput } from "../input/audio-input.ts";
import { getTurnKeywords } from "../input/keywords.ts";
import type { AudioServices } from "../session/audio-services.ts";
import type { EngineRunner } from "../session/engine-runner.ts";
import type { UserState } from "../session/events.ts";
import { PreemptiveGeneration, type PreemptiveGenerationOptions } from "./preemptive-generation.ts";
import { SpokenTurn, type TurnAction } from "./spoken-turn.ts";
import { type TranscriptionResult, transcribeTurn } from "./transcription.ts";
import { UserUtterance } from "./user-utterance.ts";

/** Audio included before the detected onset, because VAD detection lags and speech starts at a low level. */
const PREFIX_PADDING_MS = 400;
/** VAD inactivity after which `#isNoisy` is reset. */
const NOISE_TIMEOUT_MS = 1_500;

export interface DetectorOptions extends Pick<PreemptiveGenerationOptions, "replyGenerator" | "predictReplies"> {
  audio: AudioServices;
  settings: SpeechSettings;
}

export interface DetectorContext {
  runner: EngineRunner;
  getRequest(): DecisionRequest;
  acceptsSpeech(): boolean;
  /** Called when `getNextAction` may return a new action. */
  onChange(): void;
  onError(error: unknown): void;
}

/** Opens a `SpokenTurn` when the VAD detects speech, and forwards input audio to it until it is closed. */
export class TurnDetector {
  readonly input: AudioInput;
  readonly #options: DetectorOptions;
  readonly #context: DetectorContext;
  #turn?: SpokenTurn;
  /** End position of the input audio that was consumed by an earlier utterance or ignored. */
  #consumedMs = 0;
  /** Whether noise triggered the VAD during the last utterance and is still present. */
  #isNoisy = false;
  /** Whether the last utterance was closed as noise with untranscribed audio, which the next utterance must include. */
  #hasPendingAudio = false;
  #isRunning = false;

  constructor(options: DetectorOptions, context: DetectorContext) {
    const { speechQueue } = context.runner;
    this.#options = options;
    this.#context = context;
    this.input = new AudioInput(options.audio.format, options.audio.vad, {
      getVadContext: () => ({
        isAgentSpeaking: speechQueue.isPlaying,
        isSpeechExpected: this.#turn?.user.hasWords || speechQueue.isFinishing,
      }),
      onFrame: (frame) => this.#handleFrame(frame),
      onTick: context.onChange,
      onError: context.onError,
    });
  }

  get hasOpenTurn(): boolean {
    return this.#turn?.isBlockingAgent ?? false;
  }

  /** Whether an utterance that accepts no more audio is still being processed. */
  get hasEndedUtterance(): boolean {
    return this.#turn?.user.hasEnded ?? false;
  }

  get isAwaitingReply(): boolean {
    return this.#turn?.isAwaitingReply ?? false;
  }

  get userState(): UserState {
    if (!this.hasOpenTurn || this.isAwaitingReply) return "silent";
    return this.#turn?.user.isSpeaking ? "speaking" : "paused";
  }

  start(): void {
    this.#isRunning = true;
    this.input.start();
  }

  stop(): void {
    this.#isRunning = false;
    this.#turn?.handleDisconnect();
    this.input.stop();
  }

  getNextAction(): TurnAction | undefined {
    return this.#turn?.getNextAction();
  }

  closeTurn(): void {
    const turn = this.#turn;
    if (!turn) return;
    this.#turn = undefined;
    this.#consumedMs = turn.user.consumedMs;
    this.#isNoisy = turn.user.isNoisy;
    this.#hasPendingAudio = turn.user.isNoisy && !turn.user.hasWords && turn.user.hasUntranscribedSound;
    turn.close();
  }

  #handleFrame(frame: Uint8Array): void {
    const { positionMs, vadState } = this.input;
    if (this.#turn) this.#turn.user.pushFrame(frame);
    else if (!this.#isRunning || !this.#context.acceptsSpeech()) this.#consumedMs = positionMs;
    else if (vadState.isSpeaking || this.#hasPendingAudio) this.#openTurn();
    this.#hasPendingAudio = false;
    if (positionMs - vadState.speechEndMs > NOISE_TIMEOUT_MS) this.#isNoisy = false;
    this.#context.onChange();
  }

  #openTurn(): void {
    const { audio, settings, replyGenerator, predictReplies } = this.#options;
    const { runner, getRequest, onChange, onError } = this.#context;
    const { input } = this;
    const user = new UserUtterance({
      input,
      stt: audio.stt,
      startMs: Math.max(this.#consumedMs, this.#hasPendingAudio ? 0 : input.vadState.speechStartMs - PREFIX_PADDING_MS),
      keywords: getTurnKeywords(getRequest(), settings),
      isNoisy: this.#isNoisy,
      transcribeBatch: (utterance, signal) => this.#transcribeBatch(utterance, signal),
      onTranscript: onChange,
      onError,
    });
    const generation = new PreemptiveGeneration({ runner, speech: audio.speech, replyGenerator, predictReplies });
    this.#turn = new SpokenTurn({ user, generation, input, audio, settings, runner, getRequest, onChange, onError });
    audio.speech.openSession?.pushAudio(user.utterance, runner.history);
  }

  /**
   * Batch-transcribes `utterance`. A decision in the response is valid only for the engine state at the time of the
   * request.
   */
  async #transcribeBatch(utterance: Utterance, signal: AbortSignal): Promise<TranscriptionResult> {
    const { runner, getRequest } = this.#context;
    const { history, options } = runner;
    const acceptsDecision = runner.isIdle && !runner.transaction && !options.flow.settings.director?.model;
    return transcribeTurn(
      this.#options.audio.speech,
      { utterance, history, request: getRequest(), acceptsDecision },
      signal,
    );
  }
}
