import { Buffer } from "node:buffer";
import type {
  AudioTranscription,
  ConversationItemInputAudioTranscriptionCompletedEvent,
  RealtimeClientEvent,
  RealtimeError,
  RealtimeServerEvent,
} from "openai/resources/realtime/realtime";
import { raceWithAbort } from "../../../primitives/abortable.ts";
import { createConverter } from "../../audio/converter.ts";
import { type AudioFormat, getBytesPerMs } from "../../audio/format.ts";
import { closeSocket, sendFrame } from "../../carriers/frames.ts";
import { openRealtimeSocket, toRealtimeFormat } from "../openai/realtime-socket.ts";
import { readMessages } from "../socket.ts";
import { NO_TOKENS } from "../types.ts";
import {
  formatErrorCode,
  OptionsRejectedError,
  STALL_TIMEOUT_MS,
  StallTimer,
  type SttConnection,
  type SttConnectionOptions,
  type SttConnector,
} from "./connection.ts";
import { areKeywordsEqual, limitKeywords } from "./keywords.ts";
import { OpenAiTranscript, type Segment, WordDelayEstimator } from "./openai-transcript.ts";
import type { Transcript } from "./types.ts";

export const OPENAI_STREAMING_MODEL = "gpt-live-transcribe";
const MODEL = `openai/${OPENAI_STREAMING_MODEL}`;
const BASELINE_FORMAT: AudioFormat = { encoding: "pcm16", rate: 24000 };
/** Minimum audio duration that OpenAI accepts in a commit. */
const MIN_COMMIT_MS = 100;

interface OpenUtterance {
  transcript: OpenAiTranscript;
  convert(audio: Uint8Array): Uint8Array;
  onTranscript(transcript: Transcript): void;
}

export const connectOpenAiStt: SttConnector = async (options, signal) => {
  const socket = await openRealtimeSocket(options.env, { intent: "transcription" }, signal);
  const connection = new OpenAiSttConnection(socket, options);
  await connection.configure(signal);
  return connection;
};

/** One OpenAI transcription session. Each pause is committed, and the `completed` event confirms the text up to it. */
class OpenAiSttConnection implements SttConnection {
  readonly #socket: WebSocket;
  readonly #options: SttConnectionOptions;
  readonly #format: AudioFormat;
  readonly #configured = Promise.withResolvers<void>();
  readonly #wordDelay = new WordDelayEstimator();
  readonly #stallTimer = new StallTimer(() =>
    this.#fail(new Error(`${MODEL} did not transcribe a commit within ${STALL_TIMEOUT_MS} ms`)),
  );
  /** FIFO queue of segments with unacknowledged commits. Acknowledgments arrive in order and contain no client ID. */
  readonly #unacknowledgedSegments: Segment[] = [];
  readonly #segmentsByItemId = new Map<string, Segment>();
  #utterance?: OpenUtterance;
  #keywords: string[] = [];
  #canSendKeywords: boolean;
  #pendingUpdateCount = 0;
  #state: "configuring" | "open" | "closed" = "configuring";
  /** Audio that no `completed` event has accounted for, and billed audio that has not been reported. */
  #unbilledMs = 0;
  #unreportedMs = 0;

  constructor(socket: WebSocket, options: SttConnectionOptions) {
    this.#socket = socket;
    this.#options = options;
    this.#canSendKeywords = !options.useBaselineOptions;
    const isNative = options.format.encoding !== "pcm16" && !options.useBaselineOptions;
    this.#format = isNative ? options.format : BASELINE_FORMAT;
    readMessages<RealtimeServerEvent>(MODEL, socket, {
      onMessage: (event) => this.#handleEvent(event),
      onDisconnect: (cause) => this.#fail(new Error(cause)),
    });
  }

  async configure(signal: AbortSignal): Promise<void> {
    this.#updateSession();
    try {
      await raceWithAbort(this.#configured.promise, signal);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  startUtterance(keywords: string[], onTranscript: (transcript: Transcript) => void): void {
    const limitedKeywords = limitKeywords(keywords);
    if (this.#canSendKeywords && !areKeywordsEqual(limitedKeywords, this.#keywords)) {
      this.#keywords = limitedKeywords;
      this.#updateSession(limitedKeywords);
    }
    const convert = createConverter(this.#options.format, this.#format);
    this.#utterance = { transcript: new OpenAiTranscript(this.#wordDelay), convert, onTranscript };
  }

  pushAudio(audio: Uint8Array): void {
    const bytes = this.#utterance?.convert(audio);
    if (!bytes?.length) return;
    const base64 = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
    this.#sendEvent({ type: "input_audio_buffer.append", audio: base64 });
    const durationMs = bytes.length / getBytesPerMs(this.#format);
    this.#utterance?.transcript.addAudio(durationMs);
    this.#unbilledMs += durationMs;
  }

  flush(): void {
    if (this.#commitAudio()) this.#stallTimer.start();
  }

  endUtterance(): void {
    // Commit the remaining audio to an item, so that its late deltas are not attributed to the next utterance.
    if (!this.#commitAudio() && this.#utterance?.transcript.uncommittedMs)
      this.#sendEvent({ type: "input_audio_buffer.clear" });
    this.#utterance = undefined;
    this.#stallTimer.stop();
    this.#reportUsage();
  }

  close(): void {
    this.#state = "closed";
    this.#utterance = undefined;
    this.#stallTimer.stop();
    closeSocket(this.#socket);
    this.#unreportedMs += this.#unbilledMs;
    this.#unbilledMs = 0;
    this.#reportUsage();
  }

  #updateSession(keywords?: string[]): void {
    const { languageCode, useBaselineOptions } = this.#options;
    const hints: AudioTranscription = {
      delay: "low",
      languages: languageCode?.length === 2 ? [languageCode] : undefined,
      keywords,
    };
    const transcription = { model: OPENAI_STREAMING_MODEL, ...(!useBaselineOptions && hints) };
    const input = { format: toRealtimeFormat(this.#format), transcription, turn_detection: null };
    this.#pendingUpdateCount++;
    this.#sendEvent({ type: "session.update", session: { type: "transcription", audio: { input } } });
  }

  /** Commits the buffered audio. Returns false if it is shorter than `MIN_COMMIT_MS`. */
  #commitAudio(): boolean {
    const transcript = this.#utterance?.transcript;
    if (!transcript || transcript.uncommittedMs < MIN_COMMIT_MS) return false;
    this.#unacknowledgedSegments.push(transcript.commitSegment());
    this.#sendEvent({ type: "input_audio_buffer.commit" });
    return true;
  }

  #handleEvent(event: RealtimeServerEvent): void {
    if (this.#state === "closed") return;
    switch (event.type) {
      case "session.updated":
        this.#pendingUpdateCount--;
        this.#state = "open";
        this.#configured.resolve();
        break;
      case "error":
        this.#receiveError(event.error);
        break;
      case "input_audio_buffer.committed": {
        const segment = this.#unacknowledgedSegments.shift();
        if (segment) this.#segmentsByItemId.set(event.item_id, segment);
        break;
      }
      case "conversation.item.input_audio_transcription.delta":
        this.#receiveDelta(event.item_id, event.delta ?? "");
        break;
      case "conversation.item.input_audio_transcription.completed":
        this.#receiveCompleted(event);
        break;
      case "conversation.item.input_audio_transcription.failed": {
        const segment = this.#takeSegment(event.item_id);
        if (segment && this.#utterance?.transcript.hasSegment(segment)) {
          this.#fail(new Error(`${MODEL} failed with ${formatErrorCode(event.error?.code)}`));
        }
        break;
      }
    }
  }

  #receiveError({ code, param }: RealtimeError): void {
    const message = `${MODEL} failed with ${formatErrorCode(code)}`;
    const isRejectedUpdate = this.#pendingUpdateCount > 0 && (param?.startsWith("session") || code === "invalid_value");
    if (!isRejectedUpdate) this.#fail(new Error(message));
    else if (this.#state === "configuring") this.#fail(new OptionsRejectedError(message));
    else {
      // Only the keywords differ from the accepted configuration, which stays in effect.
      this.#pendingUpdateCount--;
      this.#canSendKeywords = false;
    }
  }

  #receiveDelta(itemId: string, delta: string): void {
    const utterance = this.#utterance;
    // A delta can precede its item's commit. It then belongs to the oldest segment that has not been acknowledged.
    const segment =
      this.#segmentsByItemId.get(itemId) ?? this.#unacknowledgedSegments[0] ?? utterance?.transcript.openSegment;
    if (!segment) return;
    this.#segmentsByItemId.set(itemId, segment);
    if (utterance?.transcript.hasSegment(segment))
      this.#emitTranscript(utterance, utterance.transcript.appendDelta(segment, delta));
  }

  #receiveCompleted({ item_id, transcript, usage }: ConversationItemInputAudioTranscriptionCompletedEvent): void {
    const segment = this.#takeSegment(item_id);
    if (!segment) return;
    const durationMs = (segment.endMs ?? segment.startMs) - segment.startMs;
    this.#unbilledMs -= durationMs;
    this.#unreportedMs += usage?.type === "duration" ? usage.seconds * 1000 : durationMs;
    const utterance = this.#utterance;
    if (!utterance?.transcript.hasSegment(segment)) return;
    this.#emitTranscript(utterance, utterance.transcript.completeSegment(segment, transcript));
  }

  #takeSegment(itemId: string): Segment | undefined {
    const segment = this.#segmentsByItemId.get(itemId);
    this.#segmentsByItemId.delete(itemId);
    return segment;
  }

  #emitTranscript(utterance: OpenUtterance, transcript: Transcript): void {
    this.#stallTimer.stop();
    if (utterance.transcript.hasPendingCommit) this.#stallTimer.start();
    utterance.onTranscript(transcript);
  }

  #reportUsage(): void {
    const seconds = Math.round(this.#unreportedMs) / 1000;
    this.#unreportedMs = 0;
    if (seconds > 0) this.#options.onUsage({ model: MODEL, ...NO_TOKENS, seconds });
  }

  #sendEvent(event: RealtimeClientEvent): void {
    sendFrame(this.#socket, JSON.stringify(event));
  }

  #fail(error: Error): void {
    const previousState = this.#state;
    if (previousState === "closed") return;
    this.close();
    if (previousState === "configuring") this.#configured.reject(error);
    else this.#options.onFailure(error);
  }
}
