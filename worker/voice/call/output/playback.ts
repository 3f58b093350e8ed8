import { Buffer } from "node:buffer";
import type { Transport } from "../../carriers/transport.ts";

export const MARK_INTERVAL_MS = 240;
/**
 * Mark interval before the first `MARK_INTERVAL_MS`. Shorter, because a short line can finish playing before its
 * generation completes.
 */
const INITIAL_MARK_INTERVAL_MS = 60;
/** Timeout for the final mark, measured from the expected end of playback. */
const MARK_TIMEOUT_MS = 2_000;

export interface PlaybackOptions {
  transport: Transport;
  bytesPerMs: number;
  /** Playback ID, unique within the call. */
  id: string;
  onStarted(): void;
}

/**
 * Sends one line's audio and retains it for `resume`. The playback position comes only from the marks that the
 * transport echoes.
 */
export class Playback {
  /** Position of the last echoed mark. `resume` can decrease it. */
  positionMs = 0;
  /** Maximum value that `positionMs` has reached. */
  playedMs = 0;
  hasStarted = false;
  isPaused = false;
  readonly #options: PlaybackOptions;
  readonly #playout = Promise.withResolvers<void>();
  #chunks: Uint8Array[] = [];
  #byteCount = 0;
  #sentByteCount = 0;
  /** Number of pauses, used in the mark prefix to identify stale marks, because a carrier also echoes cleared marks. */
  #pauseCount = 0;
  #hasAllAudio = false;
  #endsAt = 0;
  #markTimer?: ReturnType<typeof setTimeout>;

  constructor(options: PlaybackOptions) {
    this.#options = options;
  }

  get durationMs(): number {
    return this.#byteCount && this.#byteCount / this.#options.bytesPerMs;
  }

  get isPlaying(): boolean {
    return Date.now() < this.#endsAt;
  }

  /**
   * Whether the first `MARK_INTERVAL_MS` or the entire line has played. An earlier interruption started before the
   * line, so it is not a response to it.
   */
  get wasPlayed(): boolean {
    const { playedMs } = this;
    return playedMs >= MARK_INTERVAL_MS || (playedMs > 0 && this.durationMs - playedMs < INITIAL_MARK_INTERVAL_MS);
  }

  getAudio(): Uint8Array {
    const audio = Buffer.concat(this.#chunks);
    this.#chunks = [audio];
    return audio;
  }

  pushAudio(audio: Uint8Array): void {
    this.#chunks.push(audio);
    this.#byteCount += audio.length;
    if (!this.isPaused) this.#sendAudio(audio);
  }

  handleMark(name: string): void {
    if (!name.startsWith(this.#markPrefix)) return;
    const position = name.slice(this.#markPrefix.length);
    this.positionMs = position === "end" ? this.durationMs : Math.min(Number(position) || 0, this.durationMs);
    this.playedMs = Math.max(this.playedMs, this.positionMs);
    if (position === "end") this.#playout.resolve();
  }

  /** Declares the audio complete, and resolves when all of it has played. */
  waitForPlayout(): Promise<void> {
    if (!this.#byteCount) return Promise.resolve();
    this.#hasAllAudio = true;
    if (!this.isPaused) this.#sendFinalMark();
    return this.#playout.promise.finally(() => clearTimeout(this.#markTimer));
  }

  pause(): void {
    if (this.isPaused) return;
    this.isPaused = true;
    this.#pauseCount++;
    this.#endsAt = 0;
    clearTimeout(this.#markTimer);
    if (this.hasStarted) this.#options.transport.clear();
  }

  /** Resumes playback at `positionMs`, which must be an integer. */
  resume(positionMs: number): void {
    this.isPaused = false;
    this.positionMs = positionMs;
    this.#sentByteCount = positionMs * this.#options.bytesPerMs;
    this.#sendAudio(this.getAudio().subarray(this.#sentByteCount));
    if (this.#hasAllAudio) this.#sendFinalMark();
  }

  get #markPrefix(): string {
    return `${this.#options.id}.${this.#pauseCount}:`;
  }

  #sendAudio(audio: Uint8Array): void {
    const { transport, bytesPerMs, onStarted } = this.#options;
    if (!audio.length) return;
    this.#endsAt = Math.max(this.#endsAt, Date.now()) + audio.length / bytesPerMs;
    for (let remaining = audio; remaining.length;) {
      const isInitial = this.#sentByteCount < MARK_INTERVAL_MS * bytesPerMs;
      const stride = (isInitial ? INITIAL_MARK_INTERVAL_MS : MARK_INTERVAL_MS) * bytesPerMs;
      const chunk = remaining.subarray(0, stride - (this.#sentByteCount % stride));
      remaining = remaining.subarray(chunk.length);
      transport.play(chunk);
      this.#sentByteCount += chunk.length;
      if (this.#sentByteCount % stride === 0) transport.mark(`${this.#markPrefix}${this.#sentByteCount / bytesPerMs}`);
    }
    if (this.hasStarted) return;
    this.hasStarted = true;
    onStarted();
  }

  #sendFinalMark(): void {
    this.#options.transport.mark(`${this.#markPrefix}end`);
    const remainingMs = Math.max(0, this.#endsAt - Date.now());
    this.#markTimer = setTimeout(() => this.#playout.resolve(), remainingMs + MARK_TIMEOUT_MS);
  }
}
