import type {
  RealtimeClientEvent,
  RealtimeResponseUsage,
  RealtimeServerEvent,
} from "openai/resources/realtime/realtime";
import { raceWithAbort } from "../../../primitives/abortable.ts";
import { closeSocket, sendFrame } from "../../carriers/frames.ts";
import type { ClassifierPrompt } from "../../director/classifier-prompt.ts";
import type { HistoryEntry } from "../../history.ts";
import { readMessages } from "../socket.ts";
import type { ReplyRequest, ReplySink, SpeechOptions, SpeechSession, ToolCall, Utterance } from "../types.ts";
import { MAX_CLASSIFICATION_TOKENS, RealtimeAudioResponses } from "./audio-responses.ts";
import { RealtimeContext } from "./context.ts";
import { toRealtimeFormat } from "./realtime-socket.ts";
import { RealtimeResponses } from "./responses.ts";
import { RealtimeTranscripts } from "./transcripts.ts";

/**
 * One connection to OpenAI Realtime. Server-side turn detection is disabled, because the call runs its own endpointing.
 */
export class RealtimeSession implements SpeechSession {
  readonly #socket: WebSocket;
  readonly #model: string;
  readonly #options: SpeechOptions;
  readonly #configured = Promise.withResolvers<void>();
  readonly #context = new RealtimeContext((event) => this.#sendEvent(event));
  readonly #responses: RealtimeResponses;
  readonly #audioResponses: RealtimeAudioResponses;
  readonly #transcripts: RealtimeTranscripts;

  constructor(socket: WebSocket, model: string, options: SpeechOptions) {
    this.#socket = socket;
    this.#model = model;
    this.#options = options;
    this.#responses = new RealtimeResponses((event) => this.#sendEvent(event), options.onRateLimit);
    this.#audioResponses = new RealtimeAudioResponses(this.#responses, this.#context, options.onRateLimit);
    this.#transcripts = new RealtimeTranscripts((event) => this.#sendEvent(event), options);
    readMessages<RealtimeServerEvent>("OpenAI", socket, {
      onMessage: (event) => this.#handleEvent(event),
      onDisconnect: (cause) => this.#handleDisconnect(cause),
    });
  }

  async configure(voice: string, signal: AbortSignal): Promise<void> {
    const format = toRealtimeFormat(this.#options.format);
    const input = { format, turn_detection: null, transcription: this.#transcripts.applyConfig() };
    const reasoning = this.#model.startsWith("gpt-realtime-2") ? ({ effort: "minimal" } as const) : undefined;
    this.#sendEvent({
      type: "session.update",
      session: { type: "realtime", reasoning, audio: { input, output: { format, voice } } },
    });
    await raceWithAbort(this.#configured.promise, signal).catch((error: unknown) => {
      this.close();
      throw error;
    });
  }

  pushAudio(utterance: Utterance, history: readonly HistoryEntry[]): void {
    this.#context.beginTurn(utterance, history);
  }

  transcribe(utterance: Utterance): Promise<string> {
    return this.#transcripts.transcribe(utterance);
  }

  async classifyAudio(
    { instructions, schema }: ClassifierPrompt,
    history: readonly HistoryEntry[],
    utterance: Utterance,
    signal: AbortSignal,
  ): Promise<unknown> {
    const { toolCalls } = await this.#responses.create(
      {
        instructions,
        output_modalities: ["text"],
        max_output_tokens: MAX_CLASSIFICATION_TOKENS,
        tools: [{ type: "function", name: "decide", parameters: schema }],
        tool_choice: { type: "function", name: "decide" },
        input: this.#context.buildItemReferences(history, utterance),
      },
      signal,
    );
    return JSON.parse(toolCalls[0]?.args ?? "null");
  }

  generateReply(request: ReplyRequest, sink: ReplySink, signal: AbortSignal): Promise<ToolCall[]> {
    return this.#audioResponses.generateReply(request, sink, signal);
  }

  synthesizeText(text: string, sink: ReplySink, signal: AbortSignal): Promise<void> {
    return this.#audioResponses.synthesizeText(text, sink, signal);
  }

  close(): void {
    closeSocket(this.#socket);
  }

  #sendEvent(event: RealtimeClientEvent): void {
    sendFrame(this.#socket, JSON.stringify(event));
  }

  #handleEvent(event: RealtimeServerEvent): void {
    if (event.type === "session.updated") this.#configured.resolve();
    if (event.type === "error") this.#configured.reject(new Error(`OpenAI returned an error: ${event.error.message}`));
    if (event.type === "response.done" && event.response.usage) this.#reportUsage(event.response.usage);
    const isKeywordError = this.#transcripts.receive(event);
    if (!isKeywordError) this.#responses.receive(event);
  }

  #reportUsage({ input_token_details: input, output_token_details: output }: RealtimeResponseUsage): void {
    this.#options.onUsage({
      model: `openai/${this.#model}`,
      textIn: input?.text_tokens ?? 0,
      audioIn: input?.audio_tokens ?? 0,
      cachedIn: input?.cached_tokens ?? 0,
      textOut: output?.text_tokens ?? 0,
      audioOut: output?.audio_tokens ?? 0,
    });
  }

  #handleDisconnect(message: string): void {
    this.#configured.reject(new Error(message));
    this.close();
    this.#options.onDrop(new Error(message));
  }
}
