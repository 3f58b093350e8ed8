import type { AudioFormat } from "../../../worker/voice/audio/format.ts";
import { createInputDecoder, isAudible, SAMPLES_PER_MS } from "../audio/dsp.ts";
import { decodeToneBytes, LINE_END, LINE_START, ToneReader } from "../audio/tones.ts";

/** The played portion of a line. Times are `performance.now()`. */
export interface PlayedLine {
  text: string;
  /** Whether the line was played to its end. */
  complete: boolean;
  startedAt: number;
  endedAt: number;
}

type QueueEntry = { samples: Int16Array; startsAt: number } | { mark: string };

export interface AudioPlayerHandlers {
  onMark(name: string): void;
  onAudio(from: number, to: number): void;
  onLineStarted(line: PlayedLine): void;
}

/** Simulates playback at `speed` times real time, and decodes the text of the played audio. */
export class MockAudioPlayer {
  readonly #decodeAudio: (chunk: Uint8Array) => Int16Array;
  readonly #samplesPerMs: number;
  readonly #handlers: AudioPlayerHandlers;
  #queue: QueueEntry[] = [];
  #queueEndsAt = 0;
  #isPaused = false;
  #reader = new ToneReader();
  #currentLine?: { line: PlayedLine; bytes: number[] };

  constructor(format: AudioFormat, speed: number, handlers: AudioPlayerHandlers) {
    this.#decodeAudio = createInputDecoder(format);
    this.#samplesPerMs = SAMPLES_PER_MS * speed;
    this.#handlers = handlers;
  }

  get isPlaying(): boolean {
    return this.#queue.length > 0;
  }

  enqueue(audio: Uint8Array): void {
    const samples = this.#decodeAudio(audio);
    const startsAt = Math.max(performance.now(), this.#queueEndsAt);
    this.#queueEndsAt = startsAt + samples.length / this.#samplesPerMs;
    this.#queue.push({ samples, startsAt });
  }

  mark(name: string): void {
    this.#queue.push({ mark: name });
    this.advance();
  }

  /** Stops playback at the current position until the next `clear`. */
  pauseUntilClear(): void {
    this.#isPaused = true;
  }

  /** Discards unplayed audio and returns the pending marks. */
  clear(): string[] {
    this.advance();
    const marks = this.#queue.flatMap((entry) => ("mark" in entry ? [entry.mark] : []));
    this.#isPaused = false;
    this.#queue = [];
    this.#queueEndsAt = 0;
    this.#reader = new ToneReader();
    this.#currentLine = undefined;
    return marks;
  }

  /** Plays all queued audio that is due at the current time. */
  advance(): void {
    if (this.#isPaused) return;
    for (let next = this.#queue[0]; next; next = this.#queue[0]) {
      if ("mark" in next) {
        this.#queue.shift();
        this.#handlers.onMark(next.mark);
        continue;
      }
      const dueSampleCount = Math.max(0, Math.floor((performance.now() - next.startsAt) * this.#samplesPerMs));
      this.#playSamples(next.samples.subarray(0, dueSampleCount), next.startsAt);
      if (dueSampleCount < next.samples.length) {
        next.samples = next.samples.subarray(dueSampleCount);
        next.startsAt += dueSampleCount / this.#samplesPerMs;
        return;
      }
      this.#queue.shift();
    }
  }

  #playSamples(samples: Int16Array, startsAt: number): void {
    if (isAudible(samples)) this.#handlers.onAudio(startsAt, startsAt + samples.length / this.#samplesPerMs);
    for (const { byte, offset } of this.#reader.read(samples)) {
      const timestamp = startsAt + Math.max(0, offset) / this.#samplesPerMs;
      if (byte === LINE_START || !this.#currentLine) {
        this.#currentLine = {
          line: { text: "", complete: false, startedAt: timestamp, endedAt: timestamp },
          bytes: [],
        };
        this.#handlers.onLineStarted(this.#currentLine.line);
      }
      const { line, bytes } = this.#currentLine;
      bytes.push(byte);
      Object.assign(line, { text: decodeToneBytes(bytes), complete: byte === LINE_END, endedAt: timestamp });
      if (line.complete) this.#currentLine = undefined;
    }
  }
}
