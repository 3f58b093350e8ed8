import { SerialQueue } from "../../primitives/serial-queue.ts";
import { createConverter } from "../audio/converter.ts";
import type { AudioFormat } from "../audio/format.ts";
import type { Transport } from "../carriers/transport.ts";
import type { CallEvent } from "../record.ts";
import { SampleBuffer, type Track } from "./sample-buffer.ts";
import { buildSegmentKey, RECORDED_FORMAT, SAMPLES_PER_MS, SEGMENT_SAMPLES } from "./segments.ts";

/** Number of samples buffered before upload, so that a turn later classified as sensitive can still be erased. */
const UPLOAD_DELAY_SAMPLES = 20_000 * SAMPLES_PER_MS;
/** Maximum drift between the write position and the clock. Within it, caller audio is appended contiguously. */
const MAX_DRIFT_SAMPLES = 300 * SAMPLES_PER_MS;
/** Samples to erase around a DTMF event, which arrives after the tone starts and before it ends. */
const DTMF_MARGIN_SAMPLES = { before: 1_000 * SAMPLES_PER_MS, after: 500 * SAMPLES_PER_MS };

export interface RecorderOptions {
  bucket: R2Bucket;
  callId: string;
  startedAt: number;
  format: AudioFormat;
  /** Whether a sensitive value is currently being requested or spoken. */
  isSensitive(): boolean;
}

/**
 * Records both tracks on the call log's clock. It writes only to R2, which does not block the Durable Object's sockets.
 */
export class Recorder {
  readonly #options: RecorderOptions;
  readonly #buffer = new SampleBuffer();
  readonly #converters: Record<Track, (audio: Uint8Array) => Uint8Array>;
  readonly #endPositions: Record<Track, number> = { caller: 0, agent: 0 };
  readonly #lastLinePositions: Record<Track, number> = { caller: 0, agent: 0 };
  /** The sample range of each transcript line, keyed by event sequence. */
  readonly #spans = new Map<number, [from: number, to: number]>();
  readonly #pendingSegments = new Map<number, Uint8Array>();
  readonly #uploads = new SerialQueue();
  #dtmfEndPosition = 0;

  constructor(options: RecorderOptions) {
    this.#options = options;
    const createTrackConverter = (): ((audio: Uint8Array) => Uint8Array) =>
      createConverter(options.format, RECORDED_FORMAT);
    this.#converters = { caller: createTrackConverter(), agent: createTrackConverter() };
  }

  /** Returns a transport that records what it plays and erases what it clears. */
  wrapTransport(transport: Transport, isSensitive: () => boolean): Transport {
    return {
      ...transport,
      play: (audio) => {
        transport.play(audio);
        this.#appendSamples(
          "agent",
          Math.max(this.#endPositions.agent, this.#currentPosition),
          this.#converters.agent(audio),
          isSensitive(),
        );
      },
      clear: () => {
        transport.clear();
        this.#buffer.erase("agent", this.#currentPosition, this.#endPositions.agent);
        this.#endPositions.agent = 0;
      },
    };
  }

  recordUserAudio(audio: Uint8Array): void {
    const now = this.#currentPosition;
    const samples = this.#converters.caller(audio);
    const position = Math.abs(this.#endPositions.caller - now) > MAX_DRIFT_SAMPLES ? now : this.#endPositions.caller;
    this.#appendSamples("caller", position, samples, this.#options.isSensitive() || now < this.#dtmfEndPosition);
  }

  eraseDtmfTone(): void {
    this.#buffer.erase("caller", this.#currentPosition - DTMF_MARGIN_SAMPLES.before, this.#endPositions.caller);
    this.#dtmfEndPosition = this.#currentPosition + DTMF_MARGIN_SAMPLES.after;
  }

  /** Erases the audio of a redacted line. It is called again for an event that is redacted later. */
  handleEvent(event: CallEvent): void {
    if (event.type !== "caller" && event.type !== "agent") return;
    let span = this.#spans.get(event.sequence);
    if (!span) {
      span = [this.#lastLinePositions[event.type], Math.max(this.#endPositions[event.type], this.#currentPosition)];
      this.#spans.set(event.sequence, span);
      // An event is logged when its turn commits, which can be after the next line has begun.
      this.#lastLinePositions[event.type] = event.atMs * SAMPLES_PER_MS;
    }
    if (event.masked) this.#buffer.erase(event.type, ...span);
  }

  /** Uploads the remaining segments. Safe to retry after a failure. */
  async finish(): Promise<void> {
    this.#enqueueSegments(
      Math.max(this.#endPositions.caller, this.#endPositions.agent, this.#currentPosition) + SEGMENT_SAMPLES,
    );
    await this.#uploads.enqueue(() => this.#uploadSegments());
  }

  get #currentPosition(): number {
    return (Date.now() - this.#options.startedAt) * SAMPLES_PER_MS;
  }

  #appendSamples(track: Track, position: number, samples: Uint8Array, isRedacted: boolean): void {
    if (!isRedacted) this.#buffer.write(track, position, samples);
    this.#endPositions[track] = position + samples.length;
    if (this.#enqueueSegments(this.#currentPosition - UPLOAD_DELAY_SAMPLES))
      this.#uploads.enqueue(() => this.#uploadSegments()).catch(() => undefined);
  }

  #enqueueSegments(endPosition: number): boolean {
    const segments = this.#buffer.dequeueBefore(endPosition);
    for (const [index, segment] of segments) this.#pendingSegments.set(index, segment);
    return segments.length > 0;
  }

  async #uploadSegments(): Promise<void> {
    for (const [index, segment] of this.#pendingSegments) {
      await this.#options.bucket.put(buildSegmentKey(this.#options.callId, index), segment);
      this.#pendingSegments.delete(index);
    }
  }
}
