import { Buffer } from "node:buffer";
import { encodeFromPcm } from "../../audio/codec.ts";
import type { AudioFormat } from "../../audio/format.ts";
import type { Vad, VadContext, VadState } from "./vad.ts";

export const FRAME_MS = 20;
/** Number of recent frames to buffer, because an utterance starts before the VAD detects it. */
const HISTORY_FRAME_COUNT = 6_000 / FRAME_MS;
/** Maximum number of frames queued while the VAD loads. The oldest frames are dropped first. */
const MAX_BACKLOG_FRAME_COUNT = 10_000 / FRAME_MS;
const TICK_INTERVAL_MS = 200;
/**
 * Number of ticks without audio after which the input is stalled. Elapsed time is not used, because it includes periods
 * in which the event loop could not read audio.
 */
const STALL_TICK_COUNT = 8;

export interface AudioInputHandlers {
  getVadContext(): VadContext;
  onFrame(frame: Uint8Array): void;
  onTick(): void;
  onError(error: unknown): void;
}

/**
 * Splits the user's audio into frames and runs the VAD on them. Positions measure audio received, not wall-clock time.
 */
export class AudioInput {
  positionMs = 0;
  vadState: VadState = { isSpeaking: false, isOnsetPending: false, speechStartMs: 0, speechEndMs: 0 };
  readonly silentFrame: Uint8Array;
  readonly #handlers: AudioInputHandlers;
  readonly #history: Uint8Array[] = [];
  readonly #backlog: Uint8Array[] = [];
  #vad?: Vad;
  #remainder: Uint8Array = new Uint8Array();
  #tickTimer?: ReturnType<typeof setInterval>;
  #ticksSinceAudio?: number;

  constructor(format: AudioFormat, vad: Promise<Vad>, handlers: AudioInputHandlers) {
    this.#handlers = handlers;
    this.silentFrame = encodeFromPcm(new Int16Array((format.rate * FRAME_MS) / 1000), format.encoding);
    vad
      .then((loadedVad) => {
        this.#vad = loadedVad;
        for (const frame of this.#backlog.splice(0)) this.#processFrame(frame);
      })
      .catch(handlers.onError);
  }

  /** Whether any audio was received. False for a web user who sends only text. */
  get hasReceivedAudio(): boolean {
    return this.#ticksSinceAudio !== undefined;
  }

  start(): void {
    this.#tickTimer ??= setInterval(() => this.#handleTick(), TICK_INTERVAL_MS);
  }

  stop(): void {
    clearInterval(this.#tickTimer);
    this.#tickTimer = undefined;
    this.#remainder = new Uint8Array();
    this.#pushSilence(TICK_INTERVAL_MS);
  }

  pushAudio(audio: Uint8Array): void {
    this.#ticksSinceAudio = 0;
    const frameBytes = this.silentFrame.length;
    let bytes = this.#remainder.length ? Buffer.concat([this.#remainder, audio]) : audio;
    for (; bytes.length >= frameBytes; bytes = bytes.subarray(frameBytes)) {
      this.#processFrame(bytes.subarray(0, frameBytes));
    }
    this.#remainder = bytes;
  }

  /** Returns the retained frames from `startMs` up to `positionMs`. */
  getFramesSince(startMs: number): Uint8Array[] {
    return this.#history.slice(Math.max(0, this.#history.length - Math.ceil((this.positionMs - startMs) / FRAME_MS)));
  }

  /** Inserts silent frames after `STALL_TICK_COUNT` ticks without audio, because a muted connection may send none. */
  #handleTick(): void {
    if (this.#ticksSinceAudio !== undefined && ++this.#ticksSinceAudio >= STALL_TICK_COUNT) {
      this.#pushSilence(TICK_INTERVAL_MS * (this.#ticksSinceAudio === STALL_TICK_COUNT ? STALL_TICK_COUNT : 1));
    }
    this.#handlers.onTick();
  }

  #pushSilence(durationMs: number): void {
    for (let ms = 0; ms < durationMs; ms += FRAME_MS) this.#processFrame(this.silentFrame);
  }

  #processFrame(frame: Uint8Array): void {
    if (!this.#vad) {
      if (this.#backlog.push(frame) > MAX_BACKLOG_FRAME_COUNT) this.#backlog.shift();
      return;
    }
    this.positionMs += FRAME_MS;
    if (this.#history.push(frame) > HISTORY_FRAME_COUNT) this.#history.shift();
    this.vadState = this.#vad.push(frame, this.#handlers.getVadContext());
    this.#handlers.onFrame(frame);
  }
}
