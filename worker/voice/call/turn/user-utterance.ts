import type { Classifier } from "../../director/decide-turn.ts";
import { tokenizeWords } from "../../director/nlu/tokens.ts";
import type { StreamingStt, SttStream } from "../../speech/stt/types.ts";
import type { Utterance } from "../../speech/types.ts";
import { type AudioInput, FRAME_MS } from "../input/audio-input.ts";
import type { TranscriptionResult } from "./transcription.ts";

/** Audio after the end of speech that a transcript must cover to be considered current. */
const COVERAGE_MARGIN_MS = 100;
/** A transcript is also current if its last word ends at most this many ms before the end of speech. */
const LAST_WORD_TOLERANCE_MS = 160;
/** Coverage margin for an empty transcript. Larger than `COVERAGE_MARGIN_MS` because STT can delay the first word. */
const EMPTY_COVERAGE_MARGIN_MS = 300;
/** Maximum offset between the end of a word and the position at which a streaming STT reports it. */
const WORD_POSITION_ERROR_MS = 240;
/**
 * Duration of VAD activity without a transcript after which the input is classified as noise and the VAD is ignored.
 */
const MAX_WORDLESS_SOUND_MS = 1_500;
/** Assumed word duration, for estimating a word's onset. Without the VAD, a word is detected only after it ends. */
const WORD_DURATION_MS = 400;
const MAX_NOISE_MS = 10_000;
const MAX_UTTERANCE_MS = 60_000;
/** Trailing silence sent to the STT, which requires it to finalize the last word. */
const FINAL_PADDING_MS = 700;

/**
 * Batch transcription limits. Each request is billed for the entire utterance, so `laterPauseMs` applies after
 * `eagerCount` requests.
 */
const BATCH = { pauseMs: 200, laterPauseMs: 360, eagerCount: 3, maxConcurrency: 3, pollIntervalMs: 2_500 };

export interface UserUtteranceOptions {
  input: AudioInput;
  stt: StreamingStt;
  /** Position of the utterance's first frame in the audio of `input`. */
  startMs: number;
  keywords: string[];
  /** Whether noise is known to trigger the VAD. */
  isNoisy: boolean;
  transcribeBatch(utterance: Utterance, signal: AbortSignal): Promise<TranscriptionResult>;
  onTranscript(): void;
  onError(error: unknown): void;
}

/**
 * Tracks an open utterance's audio, transcript and trailing silence, which is derived from both. Falls back to batch
 * transcription of all its audio if streaming STT is unavailable or fails.
 */
export class UserUtterance {
  readonly id = crypto.randomUUID();
  readonly utterance: Utterance;
  readonly startMs: number;
  text = "";
  /** The words of `text` without case or punctuation, which an STT may revise. */
  normalizedText = "";
  endOfTurnConfidence?: number;
  /** The Director's decision on `text`, if a batch request returned one. */
  classifier?: Classifier;
  /** Input audio position up to which the utterance is transcribed. */
  transcribedMs: number;
  isNoisy: boolean;
  /** Whether the utterance has stopped accepting audio. */
  hasEnded = false;
  readonly #options: UserUtteranceOptions;
  readonly #closed = new AbortController();
  /** Cumulative duration of VAD activity, indexed by frame. */
  readonly #soundMsByFrame: number[] = [];
  readonly #batch = { count: 0, inFlightCount: 0, requestedMs: 0 };
  #stream?: SttStream;
  #lastWordMs: number;
  /** Earliest possible onset of the latest words, estimated from transcripts only. */
  #wordsStartMs = 0;
  #vadEndMs: number;
  #isVadSpeaking = true;

  constructor(options: UserUtteranceOptions) {
    const { input, stt, keywords } = options;
    const frames = input.getFramesSince(options.startMs);
    this.#options = options;
    this.isNoisy = options.isNoisy;
    this.utterance = { audio: [], keywords };
    this.startMs = input.positionMs - frames.length * FRAME_MS;
    this.transcribedMs = this.#lastWordMs = this.#batch.requestedMs = this.startMs;
    this.#vadEndMs = input.vadState.speechEndMs;
    this.#stream = stt.openStream({
      keywords,
      onTranscript: ({ text, transcribedMs, endOfTurnConfidence }) => {
        this.endOfTurnConfidence = endOfTurnConfidence;
        this.#setTranscript({ text }, this.startMs + transcribedMs, this.startMs + transcribedMs);
      },
      onError: () => {
        this.#stream = undefined;
        this.endOfTurnConfidence = undefined;
        this.#requestBatchIfDue();
      },
    });
    for (const frame of frames) this.#appendFrame(frame, false);
  }

  get hasWords(): boolean {
    return this.normalizedText !== "";
  }

  get isSpeaking(): boolean {
    return this.#isVadSpeaking && !this.isNoisy;
  }

  /** Whether the VAD has an unconfirmed speech onset. */
  get isOnsetPending(): boolean {
    return !this.hasEnded && !this.isNoisy && this.#options.input.vadState.isOnsetPending;
  }

  /** End position of the speech, including transcribed words that the VAD did not detect. */
  get speechEndMs(): number {
    return this.isNoisy ? this.#lastWordMs : Math.max(this.#vadEndMs, this.#lastWordMs - WORD_POSITION_ERROR_MS);
  }

  get silenceMs(): number {
    if (this.hasEnded) return Number.POSITIVE_INFINITY;
    if (this.isNoisy) return Math.max(0, this.transcribedMs - this.#lastWordMs - WORD_DURATION_MS);
    return this.isSpeaking ? 0 : this.#positionMs - this.speechEndMs;
  }

  /** Whether the user has paused and `text` covers all speech before the pause. */
  get isTranscribed(): boolean {
    if (this.isSpeaking) return false;
    if (this.isNoisy && !this.hasEnded) return this.silenceMs > 0;
    const hasLastWord = this.hasWords && this.#stream && this.#lastWordMs >= this.#vadEndMs - LAST_WORD_TOLERANCE_MS;
    return hasLastWord || !this.hasUntranscribedSound;
  }

  get speechStartMs(): number {
    return this.isNoisy ? this.#wordsStartMs : this.#options.input.vadState.speechStartMs;
  }

  /** Earliest start position for the next utterance's audio. In noise, it allows for a word in progress. */
  get consumedMs(): number {
    if (this.isNoisy && !this.hasWords) return this.transcribedMs - 2 * WORD_DURATION_MS;
    return this.speechEndMs + COVERAGE_MARGIN_MS;
  }

  get hasUntranscribedSound(): boolean {
    return this.#isVadSpeaking || this.transcribedMs < this.#vadEndMs + this.#coverageMarginMs;
  }

  /** Whether an utterance of noise should be closed, because the noise has stopped or to bound its audio. */
  get shouldClose(): boolean {
    return !this.hasUntranscribedSound || this.#durationMs >= MAX_NOISE_MS;
  }

  get #coverageMarginMs(): number {
    return this.hasWords || !this.#stream ? COVERAGE_MARGIN_MS : EMPTY_COVERAGE_MARGIN_MS;
  }

  get #durationMs(): number {
    return this.utterance.audio.length * FRAME_MS;
  }

  pushFrame(frame: Uint8Array): void {
    if (this.hasEnded) return;
    const { isSpeaking, speechEndMs } = this.#options.input.vadState;
    const hasPaused = this.#isVadSpeaking && !isSpeaking;
    this.#isVadSpeaking = isSpeaking;
    this.#vadEndMs = speechEndMs;
    this.#appendFrame(frame, isSpeaking);
    if (hasPaused) this.#stream?.flush();
    if (this.#durationMs >= MAX_UTTERANCE_MS) this.end();
    else this.#requestBatchIfDue();
  }

  /** Forces the end of the turn. The transcript is still completed. */
  end(): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.#isVadSpeaking = false;
    for (let ms = 0; ms < FINAL_PADDING_MS; ms += FRAME_MS) this.#appendFrame(this.#options.input.silentFrame, false);
    this.#stream?.flush();
    this.#requestBatchIfDue();
  }

  /** Ensures a batch request at `positionMs` or just after, so that later words are known to have begun after it. */
  markPosition(positionMs: number): void {
    this.#requestBatchIfDue(this.#batch.requestedMs < positionMs);
  }

  close(): void {
    this.#closed.abort();
    this.#stream?.close();
  }

  get #positionMs(): number {
    return this.startMs + this.#durationMs;
  }

  #appendFrame(frame: Uint8Array, isSound: boolean): void {
    this.utterance.audio.push(frame);
    this.utterance.endsInSpeech = isSound;
    this.#soundMsByFrame.push((this.#soundMsByFrame.at(-1) ?? 0) + (isSound ? FRAME_MS : 0));
    this.#stream?.pushAudio(frame);
  }

  #getSoundMs(untilMs: number): number {
    const index = Math.floor((Math.min(untilMs, this.#positionMs) - this.startMs) / FRAME_MS) - 1;
    return this.#soundMsByFrame[index] ?? 0;
  }

  #setTranscript({ text, classifier }: TranscriptionResult, transcribedMs: number, lastWordMs: number): void {
    if (this.#closed.signal.aborted) return;
    const normalizedText = /[\p{L}\p{N}]/u.test(text) ? tokenizeWords(text).join(" ") : "";
    const previousMs = this.transcribedMs;
    this.transcribedMs = Math.max(previousMs, transcribedMs);
    // An empty result does not overwrite the existing transcript.
    if (normalizedText) {
      if (normalizedText !== this.normalizedText) {
        this.#lastWordMs = lastWordMs;
        this.#wordsStartMs = this.#stream ? lastWordMs - WORD_DURATION_MS : previousMs;
      }
      this.text = text.trim();
      this.normalizedText = normalizedText;
      this.classifier = classifier;
    }
    this.isNoisy ||= this.#getSoundMs(this.transcribedMs) - this.#getSoundMs(this.#lastWordMs) > MAX_WORDLESS_SOUND_MS;
    this.#options.onTranscript();
  }

  /** Requests a batch transcript at each pause, and every `BATCH.pollIntervalMs` during continuous VAD activity. */
  #requestBatchIfDue(isForced = false): void {
    const batch = this.#batch;
    if (this.#stream || this.#closed.signal.aborted) return;
    const [positionMs, speechEndMs] = [this.#positionMs, this.#vadEndMs];
    const isRequested = batch.requestedMs >= speechEndMs + COVERAGE_MARGIN_MS;
    if (isRequested && !this.isNoisy) return;
    const pauseMs = batch.count < BATCH.eagerCount ? BATCH.pauseMs : BATCH.laterPauseMs;
    const isPaused = !this.#isVadSpeaking && !isRequested && positionMs - speechEndMs >= pauseMs;
    const isDue = isForced || isPaused || positionMs - batch.requestedMs >= BATCH.pollIntervalMs;
    if (!this.hasEnded && (!isDue || batch.inFlightCount >= BATCH.maxConcurrency)) return;
    batch.requestedMs = positionMs;
    batch.count++;
    batch.inFlightCount++;
    this.#options
      .transcribeBatch(this.utterance, this.#closed.signal)
      .then((result) => {
        if (positionMs > this.transcribedMs) this.#setTranscript(result, positionMs, Math.min(speechEndMs, positionMs));
      })
      .catch((error: unknown) => this.#closed.signal.aborted || this.#options.onError(error))
      .finally(() => batch.inFlightCount--);
  }
}
