import type { Env } from "../../../env.ts";
import type { AudioFormat } from "../../audio/format.ts";
import type { ModelUsage } from "../types.ts";
import type { Transcript } from "./types.ts";

/** Maximum time without transcription progress on audio already sent. */
export const STALL_TIMEOUT_MS = 1_500;

/** One socket to a streaming STT service, in one language. It transcribes one utterance at a time. */
export interface SttConnection {
  startUtterance(keywords: string[], onTranscript: (transcript: Transcript) => void): void;
  pushAudio(audio: Uint8Array): void;
  flush(): void;
  endUtterance(): void;
  close(): void;
}

export interface SttConnectionOptions {
  env: Env;
  format: AudioFormat;
  /** Language code, or `undefined` if the call's language is not recognized. */
  languageCode: string | undefined;
  /** Keyword hints for a service that accepts them only at connection time. */
  callKeywords: string[];
  /** Omits all hints and uses the service's default audio format. Set after an `OptionsRejectedError`. */
  useBaselineOptions: boolean;
  onUsage(usage: ModelUsage): void;
  /** Called at most once, after the open connection fails and closes. */
  onFailure(error: Error): void;
}

export type SttConnector = (options: SttConnectionOptions, signal: AbortSignal) => Promise<SttConnection>;

/** The service rejected the connection's parameters. It may accept the baseline options. */
export class OptionsRejectedError extends Error {}

/** Formats a vendor's error code for a message. Free text is dropped, since it may quote a key or a transcript. */
export function formatErrorCode(code: unknown): string {
  return typeof code === "string" && /^[A-Za-z_]{1,48}(-\d{4})?$/.test(code) ? `error ${code}` : "an error";
}

/** Calls `onStall` when `STALL_TIMEOUT_MS` pass between `start` and `stop`. */
export class StallTimer {
  readonly #onStall: () => void;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(onStall: () => void) {
    this.#onStall = onStall;
  }

  /** Starts the timer. No-op if it is already running. */
  start(): void {
    this.#timer ??= setTimeout(this.#onStall, STALL_TIMEOUT_MS);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
