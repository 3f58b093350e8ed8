import { readProviderError } from "../../../outbound/provider-error.ts";
import { type RateLimitRetryOptions, retryOnRateLimit } from "../../../outbound/rate-limit-retry.ts";
import { raceWithAbort } from "../../../primitives/abortable.ts";
import { createConverter } from "../../audio/converter.ts";
import { type AudioFormat, getBytesPerMs } from "../../audio/format.ts";
import type { ReplySink } from "../types.ts";
import type { TtsProvider } from "./tts.ts";

/** Upper bound on speech duration per character, so that a clause's text is never emitted ahead of its audio. */
const MAX_MS_PER_CHARACTER = 100;
const INVALID_REQUEST_STATUSES = [400, 404, 422];

/** Synthesizes the clauses of one line in order, and writes their text and audio to the sink. */
export class TtsStream {
  /** The number of characters sent to the TTS service, which bills for them. */
  characterCount = 0;
  readonly #tts: TtsProvider;
  readonly #format: AudioFormat;
  readonly #sink: ReplySink;
  readonly #signal: AbortSignal;
  readonly #onRateLimit: RateLimitRetryOptions["onRateLimit"];
  #done = Promise.resolve();

  constructor(
    tts: TtsProvider,
    format: AudioFormat,
    sink: ReplySink,
    signal: AbortSignal,
    onRateLimit?: RateLimitRetryOptions["onRateLimit"],
  ) {
    this.#tts = tts;
    this.#format = format;
    this.#sink = sink;
    this.#signal = signal;
    this.#onRateLimit = onRateLimit;
  }

  /** Resolves when every added clause has been synthesized. */
  get done(): Promise<void> {
    return this.#done;
  }

  enqueueClauses(clauses: string[]): void {
    for (const clause of clauses) this.#done = this.#done.then(() => this.#synthesizeClause(clause));
    // Prevents an unhandled rejection. The error is reported through `done`.
    this.#done.catch(() => undefined);
  }

  async #synthesizeClause(clause: string): Promise<void> {
    const sink = this.#sink;
    // Strip angle brackets: a line may contain user input, and some TTS services interpret tags.
    const text = clause.replace(/[<>]/g, " ").trim();
    if (!/[\p{L}\p{N}]/u.test(text)) return sink.text(clause);
    // Defer later clauses until the commit, because most preemptive replies are discarded. They are then synthesized
    // while the first clause plays.
    if (this.characterCount && sink.committed) await raceWithAbort(sink.committed, this.#signal);
    this.#signal.throwIfAborted();

    // Only this clause is retried, so earlier clauses are not played twice.
    const retryOptions = { signal: this.#signal, onRateLimit: this.#onRateLimit };
    const chunks = await retryOnRateLimit(() => this.#requestAudio(text), retryOptions);
    const alignToSamples = createConverter(this.#format, this.#format);
    let byteCount = 0;
    let emittedLength = 0;
    for await (const chunk of chunks) {
      this.#signal.throwIfAborted();
      const audio = alignToSamples(chunk);
      if (!audio.length) continue;
      sink.audio(audio);
      byteCount += audio.length;
      const spokenLength = clause.lastIndexOf(" ", byteCount / getBytesPerMs(this.#format) / MAX_MS_PER_CHARACTER) + 1;
      if (spokenLength > emittedLength) sink.text(clause.slice(emittedLength, spokenLength));
      emittedLength = spokenLength;
    }
    if (!byteCount) throw new Error(`${this.#tts.model} returned no audio`);
    sink.text(clause.slice(emittedLength));
  }

  async #requestAudio(text: string): Promise<ReadableStream<Uint8Array>> {
    // A cancelled request is assumed to be billed, and a rejected one not.
    this.characterCount += text.length;
    const response = await this.#tts.request(text, this.#signal);
    if (response.ok && response.body) return response.body;
    this.characterCount -= text.length;
    const error = await readProviderError(this.#tts.model, response);
    if (!INVALID_REQUEST_STATUSES.includes(response.status)) throw error;
    throw new Error(`${error.message}. Check the voice and the model in the speech settings.`);
  }
}
