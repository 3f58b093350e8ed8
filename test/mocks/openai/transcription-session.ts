import type { WebSocket } from "ws";
import { createInputDecoder, SAMPLES_PER_MS } from "../audio/dsp.ts";
import { type RecognizedWord, StreamingRecognizer } from "../audio/streaming-recognizer.ts";
import { sleepUntil } from "../latency.ts";
import {
  type Emit,
  generateId,
  ProtocolError,
  parseInput,
  type TranscriptionEvent,
  type TranscriptionInput,
  toAudioFormat,
  transcriptionEventSchema,
} from "./protocol.ts";
import type { OpenAiMockState } from "./provider.ts";

const MIN_COMMIT_MS = 100;

/**
 * A Realtime connection with `intent=transcription`, on `gpt-live-transcribe`. Each word is a delta after the `sttWord`
 * delay, and a commit is completed after the `transcript` delay. A delta carries the ID that its item will have once
 * committed, which is assumed.
 */
export class TranscriptionSession {
  readonly apiKey: string;
  readonly protocolErrors: ProtocolError[] = [];
  /** The text of each committed item. */
  readonly transcripts: string[] = [];
  input: TranscriptionInput = {};
  receivedMs = 0;
  readonly #socket: WebSocket;
  readonly #provider: OpenAiMockState;
  readonly #recognizer = new StreamingRecognizer();
  #decodeAudio = createInputDecoder(toAudioFormat(undefined));
  #item = createItem();
  /** Promise chain that serializes the delta events. */
  #deltasSent = Promise.resolve();
  #isStalled = false;

  constructor(socket: WebSocket, provider: OpenAiMockState, apiKey: string) {
    this.apiKey = apiKey;
    this.#socket = socket;
    this.#provider = provider;
    socket.on("message", (data: Buffer, isBinary) => this.#handleFrame(isBinary ? "" : data.toString()));
    socket.on("error", () => socket.terminate());
    this.#emit({ type: "session.created", session: { type: "transcription" } });
  }

  get isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  drop(): void {
    this.#socket.terminate();
  }

  readonly #emit: Emit = (event) => {
    if (this.isOpen && !this.#isStalled) this.#socket.send(JSON.stringify({ ...event, event_id: generateId("event") }));
  };

  #handleFrame(frame: string): void {
    try {
      this.#handleEvent(parseInput(transcriptionEventSchema, parseFrame(frame)));
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      this.protocolErrors.push(error);
      this.#emitError(error);
    }
  }

  #emitError({ code, message, param }: ProtocolError): void {
    this.#emit({ type: "error", error: { type: "invalid_request_error", code, message, param } });
  }

  #handleEvent(event: TranscriptionEvent): void {
    if (event.type === "session.update") this.#updateInput(event.session.audio?.input ?? {});
    else if (event.type === "input_audio_buffer.append") this.#appendAudio(Buffer.from(event.audio, "base64"));
    else if (event.type === "input_audio_buffer.commit") this.#commitItem();
    else {
      this.#item = createItem();
      this.#emit({ type: "input_audio_buffer.cleared" });
    }
  }

  #updateInput(update: TranscriptionInput): void {
    if (update.transcription?.keywords?.length && this.#provider.faults.shouldTrigger("refuse-keywords")) {
      const param = "session.audio.input.transcription.keywords";
      this.#emitError(new ProtocolError("invalid_value", "keywords is not supported", param));
      return;
    }
    const transcription = update.transcription ?? this.input.transcription;
    if (update.format && update.format.type !== this.input.format?.type) {
      this.#decodeAudio = createInputDecoder(toAudioFormat(update.format));
    }
    this.input = { ...this.input, ...update, transcription };
    this.#emit({ type: "session.updated", session: { type: "transcription", audio: { input: this.input } } });
  }

  #appendAudio(audio: Uint8Array): void {
    if (!this.input.transcription) throw new ProtocolError("invalid_value", "No transcription model is configured");
    const samples = this.#decodeAudio(audio);
    this.receivedMs += samples.length / SAMPLES_PER_MS;
    this.#item.durationMs += samples.length / SAMPLES_PER_MS;
    for (const word of this.#recognizer.push(samples)) this.#addWord(word);
  }

  #addWord({ word }: RecognizedWord): void {
    const { id, words } = this.#item;
    const delta = words.length ? ` ${word}` : word;
    words.push(word);
    this.#isStalled ||= this.#provider.faults.shouldTrigger("stall-transcription");
    const deadline = this.#provider.latency.computeDeadline("sttWord");
    this.#deltasSent = this.#deltasSent.then(async () => {
      await sleepUntil(deadline);
      this.#emit({ type: "conversation.item.input_audio_transcription.delta", item_id: id, content_index: 0, delta });
    });
  }

  #commitItem(): void {
    const { id, words, durationMs } = this.#item;
    if (durationMs < MIN_COMMIT_MS) {
      const message = `The buffer contains ${durationMs} ms; a commit requires ${MIN_COMMIT_MS} ms`;
      throw new ProtocolError("input_audio_buffer_commit_empty", message);
    }
    const transcript = words.join(" ");
    this.transcripts.push(transcript);
    this.#item = createItem();
    this.#emit({ type: "input_audio_buffer.committed", item_id: id });
    void Promise.all([this.#deltasSent, sleepUntil(this.#provider.latency.computeDeadline("transcript"))]).then(() =>
      this.#emit({
        type: "conversation.item.input_audio_transcription.completed",
        item_id: id,
        content_index: 0,
        transcript,
        usage: { type: "duration", seconds: durationMs / 1000 },
      }),
    );
  }
}

function createItem(): { id: string; words: string[]; durationMs: number } {
  return { id: generateId("item"), words: [], durationMs: 0 };
}

function parseFrame(frame: string): unknown {
  try {
    return JSON.parse(frame);
  } catch {
    throw new ProtocolError("invalid_json", "The frame is not JSON text");
  }
}
