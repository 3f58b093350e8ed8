import type { RealtimeResponseCreateParams } from "openai/resources/realtime/realtime";
import { retryOnRateLimit } from "../../../outbound/rate-limit-retry.ts";
import type { ReplyRequest, ReplySink, SpeechOptions, ToolCall } from "../types.ts";
import { buildVerbatimPrompt } from "../verbatim-prompt.ts";
import type { RealtimeContext } from "./context.ts";
import type { RealtimeResponses, ResponseResult } from "./responses.ts";

/*
 * OpenAI reserves output tokens against the rate limit when a response is created, so each response has a cap.
 * Output audio costs 20 tokens a second, and its transcript and any reasoning count too.
 */
/** Output token limit equivalent to about 80 seconds of speech. */
const MAX_REPLY_TOKENS = 2_048;
export const MAX_CLASSIFICATION_TOKENS = 1_024;
/** The highest number that `max_output_tokens` accepts. */
const MAX_NUMERIC_TOKEN_LIMIT = 4_096;
const BASE_LINE_TOKENS = 256;
/** Token budget per letter: about three times the typical rate. */
const TOKENS_PER_LETTER = 5;
/** Token budget per digit, symbol, spelled capital or ideograph, each of which can be spoken as a full word. */
const TOKENS_PER_SYMBOL = 20;

/** An upper bound on the tokens needed to speak `text`. */
export function computeLineTokenLimit(text: string): number | "inf" {
  const letterCount = text.match(/[\p{Ll}\s]/gu)?.length ?? 0;
  const limit = BASE_LINE_TOKENS + letterCount * TOKENS_PER_LETTER + (text.length - letterCount) * TOKENS_PER_SYMBOL;
  return limit > MAX_NUMERIC_TOKEN_LIMIT ? "inf" : limit;
}

function isSpeakable(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

/**
 * Creates responses that must contain audio. Retries after a rate limit, and recovers from a response that has no
 * audio.
 */
export class RealtimeAudioResponses {
  readonly #responses: RealtimeResponses;
  readonly #context: RealtimeContext;
  readonly #onRateLimit: SpeechOptions["onRateLimit"];
  /**
   * Whether to send the history as a single user message. Set after the model imitates text-only assistant messages.
   */
  #shouldFoldHistory = false;

  constructor(responses: RealtimeResponses, context: RealtimeContext, onRateLimit: SpeechOptions["onRateLimit"]) {
    this.#responses = responses;
    this.#context = context;
    this.#onRateLimit = onRateLimit;
  }

  async generateReply(request: ReplyRequest, sink: ReplySink, signal: AbortSignal): Promise<ToolCall[]> {
    const { instructions, history, utterance } = request;
    const tools = request.tools.map(
      ({ name, description, parameters }) => ({ type: "function", name, description, parameters }) as const,
    );
    let incompleteReason: string | undefined;
    for (const isRetry of [false, true]) {
      const input =
        isRetry || this.#shouldFoldHistory
          ? this.#context.buildFoldedInput(history, utterance)
          : this.#context.buildItemReferences(history, utterance);
      const max_output_tokens = isRetry ? "inf" : MAX_REPLY_TOKENS;
      const result = await this.#createResponse({ instructions, tools, input, max_output_tokens }, sink, signal);
      if (result.hasAudio || result.toolCalls.length > 0) return result.toolCalls;
      incompleteReason = result.incompleteReason;
      if (incompleteReason || !isSpeakable(result.text)) continue;
      this.#shouldFoldHistory = true;
      await this.synthesizeText(result.text, sink, signal);
      return [];
    }
    if (incompleteReason) throw new Error(`OpenAI's response was incomplete twice, with no audio: ${incompleteReason}`);
    // Both responses were empty. That is not a provider failure, so the call continues.
    return [];
  }

  async synthesizeText(text: string, sink: ReplySink, signal: AbortSignal): Promise<void> {
    const instructions = buildVerbatimPrompt(text);
    for (const max_output_tokens of [computeLineTokenLimit(text), "inf"] as const) {
      const { hasAudio } = await this.#createResponse({ instructions, input: [], max_output_tokens }, sink, signal);
      if (hasAudio || !isSpeakable(text)) return;
    }
    throw new Error(`OpenAI returned no audio twice for a line of ${text.length} characters`);
  }

  #createResponse(
    parameters: RealtimeResponseCreateParams,
    sink: ReplySink,
    signal: AbortSignal,
  ): Promise<ResponseResult> {
    return retryOnRateLimit(
      () => this.#responses.create({ ...parameters, output_modalities: ["audio"] }, signal, sink),
      { signal, onRateLimit: this.#onRateLimit },
    );
  }
}
