import { Buffer } from "node:buffer";
import { raceWithAbort } from "../../../primitives/abortable.ts";
import { computeSha256 } from "../../../primitives/crypto.ts";
import type { AudioFormat } from "../../audio/format.ts";
import type { FixedLine } from "../../engine/types.ts";
import type { SpeechFallbackAdapter } from "../../speech/fallback-adapter.ts";
import { DIGIT_NAMES } from "../../values/language.ts";
import type { SpeechHandle } from "./speech-handle.ts";

const MAX_CACHED_LINES = 24;
const MAX_SYNTHESIS_ATTEMPTS = 2;
const STORAGE_TIMEOUT_MS = 500;

/** Whether `transcript` matches `line`, ignoring case, punctuation and the spelling of digits. */
export function isVerbatim(line: string, transcript: string): boolean {
  const normalizeText = (text: string): string =>
    text
      .toLowerCase()
      .replace(/\d/g, (digit) => DIGIT_NAMES[Number(digit)] ?? digit)
      .replace(/[^\p{L}\p{N}]/gu, "");
  return normalizeText(line) === normalizeText(transcript);
}

/** Caches the audio of fixed lines. A line that contains no variable is also stored in R2 for later calls. */
export class TtsCache {
  readonly #bucket: R2Bucket;
  readonly #speech: SpeechFallbackAdapter;
  readonly #format: AudioFormat;
  readonly #entries = new Map<string, Promise<Uint8Array | undefined>>();
  #prefetchQueue: FixedLine[] = [];
  #isPrefetching = false;

  constructor(bucket: R2Bucket, speech: SpeechFallbackAdapter, format: AudioFormat) {
    this.#bucket = bucket;
    this.#speech = speech;
    this.#format = format;
  }

  /** Loads or synthesizes `lines`, one at a time. Each call replaces the previous list. */
  prefetchLines(lines: FixedLine[]): void {
    this.#prefetchQueue = [...lines];
    if (!this.#isPrefetching) void this.#drainPrefetchQueue();
  }

  /** Writes the line's audio to `reply`. On a cache miss it is streamed, with the provider's own transcript. */
  async synthesizeLine(line: FixedLine, reply: SpeechHandle, signal: AbortSignal): Promise<void> {
    const key = this.#buildKey(line);
    const lookup = this.#entries.get(key) ?? this.#loadLine(line, key);
    const audio = raceWithAbort(lookup, signal).then((cached) => {
      if (!cached) return this.#streamLine(line, reply, signal);
      reply.transcript = line.text;
      reply.audio(cached);
      return cached;
    });
    this.#setEntry(
      key,
      audio.catch(() => lookup),
    );
    await audio;
  }

  async #streamLine(line: FixedLine, reply: SpeechHandle, signal: AbortSignal): Promise<Uint8Array | undefined> {
    const prefix = await this.#getCachedPrefix(line);
    const remainder = prefix ? line.ttsText.slice(prefix.text.length).trim() : line.ttsText;
    const audio: Uint8Array[] = [];
    await this.#speech.runWithRetry((session, attemptSignal, resetStallTimeout) => {
      reply.restart();
      audio.length = 0;
      const writeAudio = (bytes: Uint8Array): void => {
        resetStallTimeout();
        audio.push(bytes);
        reply.audio(bytes);
      };
      if (prefix) {
        reply.text(`${prefix.text} `);
        writeAudio(prefix.audio);
      }
      return session.synthesizeText(
        remainder,
        { audio: writeAudio, text: (delta) => reply.text(delta) },
        attemptSignal,
        line.language,
      );
    }, signal);
    if (!isVerbatim(line.ttsText, reply.transcript)) return;
    reply.transcript = line.text;
    return this.#storeLine(line, audio);
  }

  /** Returns the audio of the line's static prefix only if it is already cached. Never waits. */
  async #getCachedPrefix(line: FixedLine): Promise<{ text: string; audio: Uint8Array } | undefined> {
    const text = line.staticPrefix;
    const audio =
      text && (await Promise.race([this.#entries.get(this.#buildKey({ ...line, ttsText: text })), undefined]));
    return text && audio ? { text, audio } : undefined;
  }

  async #drainPrefetchQueue(): Promise<void> {
    this.#isPrefetching = true;
    for (let line = this.#prefetchQueue.shift(); line; line = this.#prefetchQueue.shift()) {
      const key = this.#buildKey(line);
      if (this.#entries.has(key)) continue;
      const audio = this.#prefetchLine(line, key).catch(() => undefined);
      this.#setEntry(key, audio);
      await audio;
    }
    this.#isPrefetching = false;
  }

  async #prefetchLine(line: FixedLine, key: string): Promise<Uint8Array | undefined> {
    const stored = await this.#loadLine(line, key);
    if (stored) return stored;
    for (
      let attempt = 0;
      attempt < MAX_SYNTHESIS_ATTEMPTS && this.#speech.isFeatureEnabled("line prefetching");
      attempt++
    ) {
      const audio: Uint8Array[] = [];
      const deltas: string[] = [];
      await this.#speech.runBestEffort(
        "line prefetching",
        (session, signal, resetStallTimeout) => {
          const collectAudio = (bytes: Uint8Array): void => {
            resetStallTimeout();
            audio.push(bytes);
          };
          return session.synthesizeText(
            line.ttsText,
            { audio: collectAudio, text: (delta) => deltas.push(delta) },
            signal,
            line.language,
          );
        },
        new AbortController().signal,
      );
      if (isVerbatim(line.ttsText, deltas.join(""))) return this.#storeLine(line, audio);
    }
  }

  /** Loads the line's audio from R2. A timeout or an error is treated as a cache miss. */
  async #loadLine(line: FixedLine, key: string): Promise<Uint8Array | undefined> {
    if (!line.isCacheable) return;
    const stored = this.#bucket.get(key).then((object) => object?.bytes());
    return raceWithAbort(stored, AbortSignal.timeout(STORAGE_TIMEOUT_MS)).catch(() => undefined);
  }

  #storeLine(line: FixedLine, chunks: Uint8Array[]): Uint8Array | undefined {
    const audio = Buffer.concat(chunks);
    if (!audio.length) return;
    if (line.isCacheable) this.#bucket.put(this.#buildKey(line), audio).catch(() => undefined);
    return audio;
  }

  #setEntry(key: string, audio: Promise<Uint8Array | undefined>): void {
    this.#entries.set(key, audio);
    const [oldest] = this.#entries.keys();
    if (this.#entries.size > MAX_CACHED_LINES && oldest) this.#entries.delete(oldest);
  }

  #buildKey({ ttsText, language }: FixedLine): string {
    const identity = JSON.stringify([this.#speech.provider.voiceKey, this.#format, language, ttsText]);
    return `lines/${computeSha256(identity)}`;
  }
}
