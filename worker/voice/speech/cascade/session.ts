import { streamReply } from "../llm.ts";
import type { BatchStt } from "../stt/batch-stt.ts";
import {
  NO_TOKENS,
  type ReplyRequest,
  type ReplySink,
  type SpeechOptions,
  type SpeechSession,
  type ToolCall,
  type Utterance,
} from "../types.ts";
import { SentenceChunker, splitForTts } from "./sentence-chunker.ts";
import type { TtsProvider } from "./tts.ts";
import { TtsStream } from "./tts-stream.ts";

/** Prompt that requests speech-style output. By default, an LLM formats its reply for display. */
const SPOKEN_STYLE_PROMPT =
  "Your reply is read aloud on a call. Write plain spoken sentences, with no lists, markup or emoji.";

export interface CascadeComponents {
  stt: BatchStt;
  /** LLM ID in `provider/name` format. */
  llmModel: string;
  createTts(language: string | undefined): TtsProvider;
}

/** Batch STT, an LLM and TTS, each over HTTP. The streaming STT's socket belongs to the call. */
export class CascadeSession implements SpeechSession {
  readonly #components: CascadeComponents;
  readonly #options: SpeechOptions;

  constructor(components: CascadeComponents, options: SpeechOptions) {
    this.#components = components;
    this.#options = options;
  }

  /** No-op: `transcribe` uploads the entire utterance. */
  pushAudio(): void {}

  transcribe(utterance: Utterance, signal: AbortSignal): Promise<string> {
    return this.#components.stt.transcribe(utterance, signal);
  }

  async generateReply(request: ReplyRequest, sink: ReplySink, signal: AbortSignal): Promise<ToolCall[]> {
    const { env, onUsage } = this.#options;
    return this.#runTtsStream(request.language, sink, signal, async (ttsStream) => {
      const chunker = new SentenceChunker();
      const toolCalls = await streamReply(
        { env, model: this.#components.llmModel, onUsage, retryDelaysMs: [] },
        {
          instructions: `${SPOKEN_STYLE_PROMPT}\n\n${request.instructions}`,
          tools: request.tools,
          history: request.history,
        },
        (delta) => ttsStream.enqueueClauses(chunker.push(delta.replace(/[*`]/g, ""))),
        signal,
      );
      ttsStream.enqueueClauses(chunker.end());
      return toolCalls;
    });
  }

  synthesizeText(text: string, sink: ReplySink, signal: AbortSignal, language?: string): Promise<void> {
    return this.#runTtsStream(language, sink, signal, async (ttsStream) => ttsStream.enqueueClauses(splitForTts(text)));
  }

  /** No-op: each request has its own abort signal, and there is no socket to close. */
  close(): void {}

  async #runTtsStream<Result>(
    language: string | undefined,
    sink: ReplySink,
    signal: AbortSignal,
    writeText: (ttsStream: TtsStream) => Promise<Result>,
  ): Promise<Result> {
    const tts = this.#components.createTts(language);
    const abortController = new AbortController();
    const { format, onRateLimit } = this.#options;
    const ttsStream = new TtsStream(tts, format, sink, AbortSignal.any([signal, abortController.signal]), onRateLimit);
    try {
      const result = await writeText(ttsStream);
      await ttsStream.done;
      return result;
    } finally {
      // Stops synthesis if the LLM failed in the middle of the reply.
      abortController.abort();
      const characters = ttsStream.characterCount;
      if (characters) this.#options.onUsage({ model: tts.model, ...NO_TOKENS, characters });
    }
  }
}
