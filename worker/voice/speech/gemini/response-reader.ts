import { Buffer } from "node:buffer";
import type { LiveServerContent, LiveServerMessage, UsageMetadata } from "@google/genai";
import { createConverter } from "../../audio/converter.ts";
import { type AudioFormat, getBytesPerMs } from "../../audio/format.ts";
import type { ReplySink, ToolCall } from "../types.ts";
import { OUTPUT_FORMAT } from "./contents.ts";
import type { LiveSocket } from "./live-socket.ts";

/** Timeout for the first output, after which the response is "declined". Allows one retry within `STALL_TIMEOUT_MS`. */
const FIRST_OUTPUT_TIMEOUT_MS = 2_000;
/**
 * Timeout for the transcript after generation. The transcript is unordered relative to the audio and may omit
 * `finished`.
 */
const TRANSCRIPT_TIMEOUT_MS = 600;
/** Timeout for `turnComplete`, which contains the usage. Starts after the audio's playback duration. */
const USAGE_TIMEOUT_MS = 2_000;

/** Reads one response from a `LiveSocket`, then closes the socket. */
export class ResponseReader {
  audioMs = 0;
  usage?: UsageMetadata;
  readonly #socket: LiveSocket;
  readonly #sink: ReplySink;
  readonly #convertAudio: (chunk: Uint8Array) => Uint8Array;
  readonly #result = Promise.withResolvers<ToolCall[] | "declined">();
  readonly #toolCalls: ToolCall[] = [];
  #isGenerated = false;
  #isTranscribed = false;
  #isComplete = false;
  #isSettled = false;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(socket: LiveSocket, format: AudioFormat, sink: ReplySink) {
    this.#socket = socket;
    this.#sink = sink;
    this.#convertAudio = createConverter(OUTPUT_FORMAT, format);
    socket.onMessage = (message) => this.#handleMessage(message);
    socket.ended.addEventListener("abort", () => this.#handleClose());
    this.#restartTimer(FIRST_OUTPUT_TIMEOUT_MS, () => this.#resolveResult());
    if (socket.ended.aborted) this.#handleClose();
  }

  get result(): Promise<ToolCall[] | "declined"> {
    return this.#result.promise;
  }

  #handleMessage({ serverContent: content, toolCall, usageMetadata }: LiveServerMessage): void {
    this.usage = usageMetadata ?? this.usage;
    this.#isComplete ||= Boolean(content?.turnComplete);
    if (this.#isSettled) {
      if (this.#isComplete) this.#socket.close();
      return;
    }
    if (content) this.#forwardContent(content);
    for (const { id = "", name = "", args = {} } of toolCall?.functionCalls ?? []) {
      this.#toolCalls.push({ id, name, args: JSON.stringify(args) });
    }
    const isWaiting = content?.waitingForInput && !this.audioMs;
    this.#isGenerated ||= Boolean(
      content?.generationComplete || this.#isComplete || isWaiting || this.#toolCalls.length,
    );
    if (!this.#isGenerated) return;
    if (this.#isTranscribed || !this.audioMs) this.#resolveResult();
    else this.#restartTimer(TRANSCRIPT_TIMEOUT_MS, () => this.#resolveResult());
  }

  #forwardContent({ modelTurn, outputTranscription: transcript }: LiveServerContent): void {
    if (transcript?.text) this.#sink.text(transcript.text);
    if (transcript) this.#isTranscribed = Boolean(transcript.finished);
    for (const { inlineData } of modelTurn?.parts ?? []) {
      if (!inlineData?.data) continue;
      const audio = Buffer.from(inlineData.data, "base64");
      clearTimeout(this.#timer);
      this.audioMs += audio.length / getBytesPerMs(OUTPUT_FORMAT);
      this.#sink.audio(this.#convertAudio(audio));
    }
  }

  #resolveResult(): void {
    this.#isSettled = true;
    this.#result.resolve(this.audioMs || this.#toolCalls.length ? this.#toolCalls : "declined");
    if (this.#isComplete || this.#toolCalls.length || !this.audioMs) this.#socket.close();
    else this.#restartTimer(this.audioMs + USAGE_TIMEOUT_MS, () => this.#socket.close());
  }

  #handleClose(): void {
    clearTimeout(this.#timer);
    if (this.#isGenerated) this.#result.resolve(this.#toolCalls);
    else this.#result.reject(this.#socket.ended.reason);
  }

  #restartTimer(delayMs: number, callback: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(callback, delayMs);
  }
}
