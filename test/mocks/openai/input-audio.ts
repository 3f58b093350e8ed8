import { createInputDecoder, joinSamples, SAMPLES_PER_MS } from "../audio/dsp.ts";
import { MockVad } from "../audio/mock-vad.ts";
import { sleepUntil } from "../latency.ts";
import { type Conversation, createUserAudioItem, type Item } from "./conversation.ts";
import { type Emit, generateId, ProtocolError, type SessionSettings, toAudioFormat } from "./protocol.ts";
import type { OpenAiMockState } from "./provider.ts";

const MIN_COMMIT_MS = 100;
const DEFAULT_SILENCE_MS = 500;
const DEFAULT_PREFIX_MS = 300;

export interface InputAudioOptions {
  provider: OpenAiMockState;
  conversation: Conversation;
  emit: Emit;
  getSettings(): NonNullable<NonNullable<SessionSettings["audio"]>["input"]>;
  onInterrupt(): void;
  createResponse(): void;
}

/** The input buffer, its turn detection and its transcription. */
export class InputAudio {
  transcribedMs = 0;
  /** When the last transcript was sent, as `performance.now()`. */
  transcribedAt?: number;
  readonly #options: InputAudioOptions;
  readonly #vad = new MockVad();
  #decoder?: { encoding: string; decode: ReturnType<typeof createInputDecoder> };
  #buffer: Int16Array[] = [];
  /** Start and end positions of the buffer in the input stream, in samples. */
  #start = 0;
  #end = 0;
  #speechItemId = "";
  #eventQueue = Promise.resolve();

  constructor(options: InputAudioOptions) {
    this.#options = options;
  }

  get receivedMs(): number {
    return this.#end / SAMPLES_PER_MS;
  }

  append(audio: Uint8Array): void {
    const { format: wireFormat, turn_detection: detection } = this.#options.getSettings();
    const format = toAudioFormat(wireFormat);
    if (this.#decoder?.encoding !== format.encoding)
      this.#decoder = { encoding: format.encoding, decode: createInputDecoder(format) };
    const samples = this.#decoder.decode(audio);
    this.#buffer.push(samples);
    this.#end += samples.length;

    const timing = detection?.type === "server_vad" ? detection : undefined;
    const vadEvents = this.#vad.pushAudio(samples, timing?.silence_duration_ms ?? DEFAULT_SILENCE_MS);
    if (!detection) return;
    for (const { type, atMs } of vadEvents) {
      if (type === "stopped") this.#onSpeechStopped(atMs, detection.create_response ?? true);
      else {
        const startMs = Math.max(0, atMs - (timing?.prefix_padding_ms ?? DEFAULT_PREFIX_MS));
        this.#onSpeechStarted(startMs, detection.interrupt_response ?? true);
      }
    }
  }

  commit(): void {
    const ms = (this.#end - this.#start) / SAMPLES_PER_MS;
    if (ms < MIN_COMMIT_MS) {
      throw new ProtocolError(
        "input_audio_buffer_commit_empty",
        `The buffer contains ${ms} ms; a commit requires ${MIN_COMMIT_MS} ms`,
      );
    }
    const { latency } = this.#options.provider;
    const [commitDeadline, transcriptDeadline] = [
      latency.computeDeadline("commit"),
      latency.computeDeadline("transcript"),
    ];
    const item = createUserAudioItem(generateId("item"), this.#consumeSamples(this.#end));
    const previous_item_id = this.#options.conversation.lastId;
    // Adds the item immediately, so that the next event can reference it before the delayed acknowledgment.
    this.#options.conversation.items.push(item);
    this.#scheduleEvents(commitDeadline, () => {
      this.#options.emit({ type: "input_audio_buffer.committed", item_id: item.wire.id, previous_item_id });
      this.#options.emit({ type: "conversation.item.added", item: item.wire, previous_item_id });
      this.#options.emit({ type: "conversation.item.done", item: item.wire, previous_item_id });
      void this.#transcribeItem(item, transcriptDeadline);
    });
  }

  clear(): void {
    this.#consumeSamples(this.#end);
    this.#options.emit({ type: "input_audio_buffer.cleared" });
  }

  #onSpeechStarted(startMs: number, shouldInterrupt: boolean): void {
    const item_id = generateId("item");
    this.#speechItemId = item_id;
    this.#consumeSamples(startMs * SAMPLES_PER_MS);
    this.#scheduleEvents(this.#options.provider.latency.computeDeadline("speechStart"), () => {
      this.#options.emit({ type: "input_audio_buffer.speech_started", item_id, audio_start_ms: startMs });
      if (shouldInterrupt) this.#options.onInterrupt();
    });
  }

  #onSpeechStopped(endMs: number, shouldRespond: boolean): void {
    const { provider, conversation, emit } = this.#options;
    const deadline = provider.latency.computeDeadline("speechEnd");
    const item_id = this.#speechItemId || generateId("item");
    const item = createUserAudioItem(item_id, this.#consumeSamples(endMs * SAMPLES_PER_MS));
    this.#scheduleEvents(deadline, () => {
      emit({ type: "input_audio_buffer.speech_stopped", item_id, audio_end_ms: endMs });
      emit({ type: "input_audio_buffer.committed", item_id, previous_item_id: conversation.lastId });
      conversation.add(item);
      void this.#transcribeItem(item, provider.latency.computeDeadline("transcript"));
      if (shouldRespond) this.#options.createResponse();
    });
  }

  async #transcribeItem({ wire, contextItem, audioMs = 0 }: Item, deadline: number): Promise<void> {
    const { provider, emit, getSettings } = this.#options;
    if (!getSettings().transcription || provider.faults.shouldTrigger("missing-transcript")) return;
    this.transcribedMs += audioMs;
    await sleepUntil(deadline);
    const eventFields = { item_id: wire.id, content_index: 0 };
    if (provider.faults.shouldTrigger("failed-transcript")) {
      const error = { type: "transcription_error", code: "audio_unintelligible", message: "Transcription failed" };
      return emit({ type: "conversation.item.input_audio_transcription.failed", ...eventFields, error });
    }
    const transcript = "text" in contextItem ? contextItem.text : "";
    const usage = { type: "duration", seconds: audioMs / 1000 } as const;
    Object.assign(wire, { content: [{ type: "input_audio", transcript }] });
    if (transcript)
      emit({ type: "conversation.item.input_audio_transcription.delta", ...eventFields, delta: transcript });
    this.transcribedAt = performance.now();
    emit({ type: "conversation.item.input_audio_transcription.completed", ...eventFields, transcript, usage });
  }

  /** Removes and returns the buffered samples before stream position `endIndex`. */
  #consumeSamples(endIndex: number): Int16Array {
    const samples = joinSamples(this.#buffer);
    const sampleCount = Math.max(0, endIndex - this.#start);
    this.#buffer = [samples.slice(sampleCount)];
    this.#start += sampleCount;
    return samples.subarray(0, sampleCount);
  }

  /** Preserves event order when audio arrives faster than real time. */
  #scheduleEvents(deadline: number, emitEvents: () => void): void {
    this.#eventQueue = this.#eventQueue.then(() => sleepUntil(deadline)).then(emitEvents);
  }
}
