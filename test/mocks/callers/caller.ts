import { encodeFromPcm } from "../../../worker/voice/audio/codec.ts";
import { type AudioFormat, getBytesPerMs } from "../../../worker/voice/audio/format.ts";
import { waitUntil } from "../../support/wait-until.ts";
import { type Script, synthesizeScript, type Voice } from "../audio/utterance.ts";
import { MockAudioPlayer, type PlayedLine } from "./audio-player.ts";

export const FRAME_MS = 20;

export interface CallerOptions {
  voice?: Voice;
  /** Speed of sending and playback, as a multiple of real time. */
  speed?: number;
  /** Timeout of each `waitFor` method. */
  timeoutMs?: number;
}

/** Send times of an utterance's first and last frames, as `performance.now()`. */
export interface UtteranceTiming {
  startedAt: number;
  lastSoundAt: number;
  /** Delay of the last frame behind its scheduled time, for example under CPU load. */
  lateMs: number;
}

export interface Playback {
  frameCount: number;
  /** Send time of each frame sent, as `performance.now()`. */
  frameTimes: number[];
  /** Delay of the latest frame behind its scheduled time. */
  lateMs: number;
}

/** A transport-independent simulated caller. */
export abstract class MockCaller {
  /** The played lines, in order. The last line is updated during playback. */
  readonly playedLines: PlayedLine[] = [];
  /** Carrier protocol violations by the server. Any entry fails the next wait. */
  readonly violations: string[] = [];
  readonly startedAt = performance.now();
  endedAt?: number;
  endedBy?: "caller" | "agent";
  /** Times at which the server cleared the playback queue, as `performance.now()`. */
  readonly clearTimes: number[] = [];
  /** The intervals of silence in the agent's audio. */
  readonly agentGaps: { from: number; to: number }[] = [];
  protected readonly player: MockAudioPlayer;
  readonly #format: AudioFormat;
  readonly #options: CallerOptions;
  readonly #frameMs: number;
  readonly #silence: Uint8Array;
  readonly #pendingFrames: { frame: Uint8Array; onSent(sentAt: number, due: number): void }[] = [];
  #nextFrameAt = performance.now();
  #timer?: NodeJS.Timeout;
  #lastSoundAt = performance.now();
  #lastAgentSoundAt = Infinity;
  #longestSilenceMs = 0;
  #nextLineIndex = 0;

  constructor(format: AudioFormat, options: CallerOptions) {
    const speed = options.speed ?? 1;
    this.#format = format;
    this.#options = options;
    this.#frameMs = FRAME_MS / speed;
    this.#silence = encodeFromPcm(new Int16Array((format.rate * FRAME_MS) / 1000), format.encoding);
    this.player = new MockAudioPlayer(format, speed, {
      onMark: (name) => this.sendMark(name),
      onAudio: (from, to) => this.#recordAgentSound(from, to),
      onLineStarted: (line) => this.playedLines.push(line),
    });
    this.#scheduleFrames();
  }

  abstract press(digits: string): void;
  /** Terminates the socket without a close frame. The call continues if the transport can reconnect. */
  abstract drop(): void;
  abstract hangUp(): Promise<void>;
  protected abstract sendFrame(frame: Uint8Array): void;
  protected abstract sendMark(name: string): void;

  get clearCount(): number {
    return this.clearTimes.length;
  }

  get transcript(): string {
    return this.playedLines.map((line) => line.text).join(" ");
  }

  /** The longest interval with no audio in either direction. */
  get longestSilenceMs(): number {
    return Math.max(this.#longestSilenceMs, (this.endedAt ?? performance.now()) - this.#lastSoundAt);
  }

  /** Resolves after the last frame is sent. Does not wait for agent playback to finish. */
  async say(script: Script, voice = this.#options.voice): Promise<UtteranceTiming> {
    return this.play(await synthesizeScript(script, this.#format, voice));
  }

  /**
   * Speaks over the current line. Playback stops until the server clears it, so that the line cannot finish first when
   * the server is slow.
   */
  async interrupt(script: Script): Promise<void> {
    const { clearCount } = this;
    this.player.pauseUntilClear();
    await this.say(script);
    await this.waitUntil(() => this.clearCount > clearCount, "the server to clear playback");
  }

  /** Sends `audio` in the transport's format, left-padded with silence to a whole number of frames. */
  async play(audio: Uint8Array): Promise<UtteranceTiming> {
    const playback = this.enqueueAudio(audio);
    const { frameTimes, frameCount } = playback;
    const timeoutMs = this.#pendingFrames.length * this.#frameMs + 20_000;
    await this.waitUntil(() => frameTimes.length === frameCount, "the caller to finish speaking", timeoutMs);
    return { startedAt: frameTimes[0]!, lastSoundAt: frameTimes.at(-1)!, lateMs: playback.lateMs };
  }

  /** Like `play`, but returns immediately. The result is updated as frames are sent. */
  enqueueAudio(audio: Uint8Array): Playback {
    const frameSize = FRAME_MS * getBytesPerMs(this.#format);
    const padded = Buffer.concat([
      this.#silence.subarray(0, (frameSize - (audio.length % frameSize)) % frameSize),
      audio,
    ]);
    const playback: Playback = { frameCount: padded.length / frameSize, frameTimes: [], lateMs: 0 };
    const onSent = (time: number, due: number) => {
      playback.frameTimes.push(time);
      playback.lateMs = Math.max(0, time - due);
    };
    for (let offset = 0; offset < padded.length; offset += frameSize) {
      this.#pendingFrames.push({ frame: padded.subarray(offset, offset + frameSize), onSent });
    }
    return playback;
  }

  /** Returns the total length of the gaps in the agent's audio that lie between `from` and `to`. */
  measureAgentSilence(from: number, to: number): number {
    const gaps = this.agentGaps.filter((gap) => gap.from >= from && gap.to <= to);
    return gaps.reduce((sum, gap) => sum + gap.to - gap.from, 0);
  }

  /** Waits for a line that matches `pattern` to finish playing. Each call searches only after the previous match. */
  waitForPlayedText(pattern: string | RegExp = ""): Promise<PlayedLine> {
    return this.#waitForLine(pattern, true);
  }

  /** Resolves as soon as `pattern` matches a partially played line. Use it to time a barge-in. */
  waitForPlayingText(pattern: string | RegExp = ""): Promise<PlayedLine> {
    return this.#waitForLine(pattern, false);
  }

  async waitForSilence(): Promise<void> {
    await this.waitUntil(() => !this.player.isPlaying, "the agent to stop speaking");
  }

  async waitForHangup(): Promise<void> {
    await this.waitUntil(() => this.endedAt, "the call to end");
  }

  /** Polls `getResult`. Rejects immediately if the call ends or a protocol violation occurs first. */
  waitUntil<Result>(
    getResult: () => Result | undefined | false,
    description: string,
    timeoutMs = this.#options.timeoutMs,
  ): Promise<Result> {
    const describeWait = () => `${description}. Played: ${JSON.stringify(this.playedLines.map((line) => line.text))}`;
    const pollResult = () => {
      if (this.violations.length) throw new Error(`${this.violations.join("; ")}, while waiting for ${describeWait()}`);
      const result = getResult();
      if (!result && this.endedAt) throw new Error(`The call ended while waiting for ${describeWait()}`);
      return result;
    };
    return waitUntil(pollResult, timeoutMs, describeWait);
  }

  /** Records a line delivered outside the audio stream, such as by `<Say>` or a caption. */
  protected recordTextLine(text: string): void {
    const now = performance.now();
    this.#recordSound(now, now);
    this.playedLines.push({ text, complete: true, startedAt: now, endedAt: now });
  }

  protected end(party: "caller" | "agent"): void {
    this.player.clear();
    clearTimeout(this.#timer);
    this.endedAt ??= performance.now();
    this.endedBy ??= party;
  }

  async #waitForLine(pattern: string | RegExp, mustBeComplete: boolean): Promise<PlayedLine> {
    const isMatch = ({ text, complete }: PlayedLine) =>
      (complete || !mustBeComplete) &&
      (typeof pattern === "string" ? text.toLowerCase().includes(pattern.toLowerCase()) : pattern.test(text));
    const line = await this.waitUntil(
      () => this.playedLines.slice(this.#nextLineIndex).find(isMatch),
      `a line with "${pattern}"`,
    );
    this.#nextLineIndex = this.playedLines.indexOf(line) + (mustBeComplete ? 1 : 0);
    return line;
  }

  /** Schedules frames at absolute times, so that timer delays do not accumulate as drift. */
  #scheduleFrames(): void {
    this.#timer = setTimeout(
      () => {
        this.player.advance();
        for (; this.#nextFrameAt <= performance.now() + 1; this.#nextFrameAt += this.#frameMs) {
          const next = this.#pendingFrames.shift();
          const now = performance.now();
          this.sendFrame(next?.frame ?? this.#silence);
          next?.onSent(now, this.#nextFrameAt);
          if (next) this.#recordSound(now, now);
        }
        if (!this.endedAt) this.#scheduleFrames();
      },
      Math.max(1, this.#nextFrameAt - performance.now()),
    );
  }

  #recordAgentSound(from: number, to: number): void {
    if (from - this.#lastAgentSoundAt >= 1) this.agentGaps.push({ from: this.#lastAgentSoundAt, to: from });
    this.#lastAgentSoundAt = to;
    this.#recordSound(from, to);
  }

  #recordSound(from: number, to: number): void {
    this.#longestSilenceMs = Math.max(this.#longestSilenceMs, from - this.#lastSoundAt);
    this.#lastSoundAt = Math.max(this.#lastSoundAt, to);
  }
}
