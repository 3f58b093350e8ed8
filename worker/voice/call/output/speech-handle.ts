import type { ToolDefinition } from "../../../graph/tool.ts";
import type { ReplySink, ToolCall } from "../../speech/types.ts";

/** A tool call with its resolved tool. `offered` is undefined if the node does not define the tool. */
export interface ResolvedToolCall extends ToolCall {
  definition?: ToolDefinition;
}

/** A line that is being generated. Its audio is buffered, and its tools do not run, until `startPlayback`. */
export class SpeechHandle implements ReplySink {
  transcript = "";
  /** Resolves when generation is complete, and rejects when it fails or is canceled. */
  readonly done: Promise<ResolvedToolCall[]>;
  hasFailed = false;
  isComplete = false;
  readonly #generation = new AbortController();
  readonly #firstAudio = Promise.withResolvers<void>();
  readonly #playbackStarted = Promise.withResolvers<void>();
  readonly #buffer: Uint8Array[] = [];
  #onAudio?: (audio: Uint8Array) => void;

  constructor(generate: (reply: SpeechHandle, signal: AbortSignal) => Promise<ResolvedToolCall[]>) {
    this.done = generate(this, this.#generation.signal);
    const recordOutcome = (hasFailed: boolean): void => {
      this.hasFailed = hasFailed;
      this.isComplete = !hasFailed;
      this.#firstAudio.resolve();
    };
    this.done.then(
      () => recordOutcome(false),
      () => recordOutcome(true),
    );
  }

  /** Resolves on the first audio chunk, or when generation ends without audio. */
  get firstAudio(): Promise<void> {
    return this.#firstAudio.promise;
  }

  get playbackStarted(): Promise<void> {
    return this.#playbackStarted.promise;
  }

  get hasStartedPlayback(): boolean {
    return this.#onAudio !== undefined;
  }

  audio(bytes: Uint8Array): void {
    if (this.#generation.signal.aborted) return;
    if (this.#onAudio) this.#onAudio(bytes);
    else this.#buffer.push(bytes);
    this.#firstAudio.resolve();
  }

  text(delta: string): void {
    this.transcript += delta;
  }

  /** Discards the output of an attempt that failed. */
  restart(): void {
    this.transcript = "";
    this.#buffer.length = 0;
  }

  startPlayback(onAudio: (audio: Uint8Array) => void): void {
    this.#onAudio = onAudio;
    this.#playbackStarted.resolve();
    for (const bytes of this.#buffer.splice(0)) onAudio(bytes);
  }

  cancel(): void {
    this.#generation.abort();
  }
}
