import { Buffer } from "node:buffer";
import type {
  RateLimitsUpdatedEvent,
  RealtimeClientEvent,
  RealtimeResponse,
  RealtimeResponseCreateParams,
  RealtimeServerEvent,
} from "openai/resources/realtime/realtime";
import { RateLimitError } from "../../../outbound/provider-error.ts";
import type { ReplySink, SpeechOptions, ToolCall } from "../types.ts";
import { createLimitError } from "./errors.ts";

/** Remaining fraction of a rate limit below which preemptive work is shed. */
const MIN_REMAINING_SHARE = 0.2;

export interface ResponseResult {
  /** The response's tool calls. Empty for an incomplete response, whose arguments may be truncated. */
  toolCalls: ToolCall[];
  hasAudio: boolean;
  /** Text output. It excludes the transcript of audio output. */
  text: string;
  /** Set if the response's status is `incomplete`. */
  incompleteReason?: string;
}

interface PendingResponse {
  result: PromiseWithResolvers<ResponseResult>;
  signal: AbortSignal;
  sink?: ReplySink;
  responseId?: string;
  hasAudio: boolean;
  text: string;
  /** Transcript deltas that precede the first audio. They are discarded if no audio follows. */
  bufferedTranscript: string;
}

/** The responses in flight on one connection. All are out of band: they run concurrently and do not become history. */
export class RealtimeResponses {
  readonly #sendEvent: (event: RealtimeClientEvent) => void;
  readonly #onRateLimit: SpeechOptions["onRateLimit"];
  /**
   * Pending responses by client-generated ID, which the provider echoes in `metadata` and, in an error, as `event_id`.
   */
  readonly #byKey = new Map<string, PendingResponse>();
  readonly #byId = new Map<string, PendingResponse>();
  #responseCount = 0;

  /** `onRateLimit` is called when a rate limit is nearly exhausted. */
  constructor(sendEvent: (event: RealtimeClientEvent) => void, onRateLimit?: SpeechOptions["onRateLimit"]) {
    this.#sendEvent = sendEvent;
    this.#onRateLimit = onRateLimit;
  }

  create(parameters: RealtimeResponseCreateParams, signal: AbortSignal, sink?: ReplySink): Promise<ResponseResult> {
    signal.throwIfAborted();
    const key = `response_${++this.#responseCount}`;
    const result = Promise.withResolvers<ResponseResult>();
    const pending: PendingResponse = { result, signal, sink, hasAudio: false, text: "", bufferedTranscript: "" };
    this.#byKey.set(key, pending);
    const response = { ...parameters, conversation: "none", metadata: { key } };
    this.#sendEvent({ type: "response.create", event_id: key, response });
    // `signal` may live as long as the connection, and its listener would retain the sink and the line's audio.
    const onAbort = (): void => this.#cancelResponse(pending);
    signal.addEventListener("abort", onAbort);
    return result.promise.finally(() => signal.removeEventListener("abort", onAbort));
  }

  receive(event: RealtimeServerEvent): void {
    switch (event.type) {
      case "response.created": {
        const pending = this.#byKey.get(event.response.metadata?.key ?? "");
        if (!pending || !event.response.id) return;
        pending.responseId = event.response.id;
        this.#byId.set(event.response.id, pending);
        if (pending.signal.aborted) this.#cancelResponse(pending);
        return;
      }
      case "response.output_audio.delta": {
        const pending = this.#getActiveResponse(event.response_id);
        if (!pending || !event.delta) return;
        if (!pending.hasAudio && pending.bufferedTranscript) pending.sink?.text(pending.bufferedTranscript);
        pending.hasAudio = true;
        pending.sink?.audio(Buffer.from(event.delta, "base64"));
        return;
      }
      case "response.output_audio_transcript.delta": {
        const pending = this.#getActiveResponse(event.response_id);
        if (pending?.hasAudio) pending.sink?.text(event.delta);
        else if (pending) pending.bufferedTranscript += event.delta;
        return;
      }
      case "response.output_text.delta": {
        const pending = this.#getActiveResponse(event.response_id);
        if (pending) pending.text += event.delta;
        return;
      }
      case "response.done":
        this.#handleResponseDone(event.response);
        return;
      case "rate_limits.updated":
        this.#checkRateLimits(event);
        return;
      case "error": {
        const error = createLimitError(event.error) ?? new Error(`OpenAI returned an error: ${event.error.message}`);
        this.#removePending(event.error.event_id)?.result.reject(error);
      }
    }
  }

  /**
   * Returns the pending response for `responseId` unless it was aborted. Output events can arrive after cancellation.
   */
  #getActiveResponse(responseId: string): PendingResponse | undefined {
    const pending = this.#byId.get(responseId);
    return pending?.signal.aborted ? undefined : pending;
  }

  #cancelResponse(pending: PendingResponse): void {
    pending.result.reject(pending.signal.reason);
    if (pending.responseId && this.#byId.has(pending.responseId)) {
      this.#sendEvent({ type: "response.cancel", response_id: pending.responseId });
    }
  }

  #handleResponseDone({ metadata, status, status_details: details, output = [] }: RealtimeResponse): void {
    const pending = this.#removePending(metadata?.key);
    if (!pending) return;
    const { result, hasAudio, text } = pending;
    if (status === "completed") {
      const calls = output.filter((item) => item.type === "function_call");
      const toolCalls = calls.map((call) => ({ id: call.call_id ?? "", name: call.name, args: call.arguments }));
      result.resolve({ toolCalls, hasAudio, text });
    } else if (status === "incomplete") {
      result.resolve({ toolCalls: [], hasAudio, text, incompleteReason: details?.reason ?? "unknown" });
    } else {
      // After audio output, treat a rate limit as a regular failure: a retry would duplicate the audio already written.
      const limitError = hasAudio ? undefined : createLimitError(details?.error ?? {});
      result.reject(limitError ?? new Error(`OpenAI's response ${status}: ${details?.error?.code ?? details?.reason}`));
    }
  }

  #checkRateLimits({ rate_limits: rateLimits }: RateLimitsUpdatedEvent): void {
    for (const { name, limit, remaining } of rateLimits) {
      if (limit === undefined || remaining === undefined || remaining >= limit * MIN_REMAINING_SHARE) continue;
      this.#onRateLimit?.(new RateLimitError(`OpenAI's rate limit has ${remaining} of ${limit} ${name} remaining`));
    }
  }

  #removePending(key: string | null | undefined): PendingResponse | undefined {
    const pending = this.#byKey.get(key ?? "");
    this.#byKey.delete(key ?? "");
    this.#byId.delete(pending?.responseId ?? "");
    return pending;
  }
}
