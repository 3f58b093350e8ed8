import type { Env } from "../../env.ts";
import type { ToolDefinition } from "../../graph/tool.ts";
import type { RateLimitError } from "../../outbound/provider-error.ts";
import type { AudioFormat } from "../audio/format.ts";
import type { ClassifierPrompt } from "../director/classifier-prompt.ts";
import type { HistoryEntry } from "../history.ts";
import type { CallEventData } from "../record.ts";
import type { SpeechSettings } from "./settings.ts";

/** The audio of one user turn, in the call's format. Frames are appended when speech resumes after a pause. */
export interface Utterance {
  readonly audio: Uint8Array[];
  /** Whether `audio` currently ends mid-speech, so that a word may continue in later frames. */
  endsInSpeech?: boolean;
  /** Hints for its transcription, most important first. */
  readonly keywords?: readonly string[];
}

export interface ReplyRequest {
  instructions: string;
  tools: ToolDefinition[];
  history: readonly HistoryEntry[];
  /** The turn being answered, when its transcript is not in `history` yet. Requires `supportsAudioClassification`. */
  utterance?: Utterance;
  language?: string;
}

export interface ToolCall {
  id: string;
  name: string;
  /** The arguments, as the model's unparsed JSON string. */
  args: string;
}

/** Receives a streamed reply. Audio is in the call's format. */
export interface ReplySink {
  audio(bytes: Uint8Array): void;
  text(delta: string): void;
  /** Present on a preemptive reply. Resolves if it is committed, so that an adapter can defer billed work. */
  committed?: Promise<void>;
}

export type ModelUsage = Omit<Extract<CallEventData, { type: "usage" }>, "type">;

/**
 * One connection to a speech provider. Requests are self-contained, so the call can reconnect or fail over at any time.
 * An adapter does no turn detection and executes no tools.
 */
export interface SpeechSession {
  /**
   * Called whenever audio is appended to `utterance`, and before any request for it. `history` contains all preceding
   * entries.
   */
  pushAudio(utterance: Utterance, history: readonly HistoryEntry[]): void;
  /** Batch transcription of the whole utterance so far. */
  transcribe(utterance: Utterance, signal: AbortSignal): Promise<string>;
  /** Runs the Director's classifier prompt directly on the audio. */
  classifyAudio?(
    prompt: ClassifierPrompt,
    history: readonly HistoryEntry[],
    utterance: Utterance,
    signal: AbortSignal,
  ): Promise<unknown>;
  generateReply(request: ReplyRequest, sink: ReplySink, signal: AbortSignal): Promise<ToolCall[]>;
  /**
   * Synthesizes a fixed line. `sink.text` receives the transcript of the generated audio, which may differ from `text`.
   */
  synthesizeText(text: string, sink: ReplySink, signal: AbortSignal, language?: string): Promise<void>;
  close(): void;
}

export interface SpeechOptions {
  env: Env;
  format: AudioFormat;
  /** Returns the call's current language, which can change during the call. */
  language(): string | undefined;
  onUsage(usage: ModelUsage): void;
  /**
   * Called when the connection drops. Its in-flight requests are aborted, so an adapter need not reject them
   * individually.
   */
  onDrop(cause: Error): void;
  /** Called when a rate limit is reached or nearly exhausted. Preemptive requests are aborted before it returns. */
  onRateLimit?(cause: RateLimitError): void;
}

export interface SpeechProvider {
  /** The name of a required environment variable that is unset. */
  missingEnvVar: string | undefined;
  /** The TTS cache key. Equal for two providers only if they synthesize a fixed line in the same voice. */
  voiceKey: string;
  /** The maximum number of concurrent preemptive replies. */
  maxPreemptiveReplies: number;
  /** Whether its sessions have `classifyAudio`, and can reply to an `utterance`. */
  supportsAudioClassification: boolean;
  connect(options: SpeechOptions, signal: AbortSignal): Promise<SpeechSession>;
}

export type ProviderFactory = (env: Env, settings: SpeechSettings) => SpeechProvider;

/** Zero token counts, for STT (billed per second) and TTS (billed per character). */
export const NO_TOKENS = { textIn: 0, audioIn: 0, cachedIn: 0, textOut: 0, audioOut: 0 } as const;
