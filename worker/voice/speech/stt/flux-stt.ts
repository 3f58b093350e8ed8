import { encodeFromPcm } from "../../audio/codec.ts";
import { createConverter } from "../../audio/converter.ts";
import { type AudioFormat, getBytesPerMs } from "../../audio/format.ts";
import { closeSocket, sendFrame } from "../../carriers/frames.ts";
import { connectToService, connectToWorkersAi } from "../cascade/services.ts";
import { readMessages, UpgradeRejectedError } from "../socket.ts";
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
import { FluxTranscript, type TurnInfo } from "./flux-transcript.ts";
import { areKeywordsEqual, limitKeywords } from "./keywords.ts";
import type { Transcript } from "./types.ts";

const WORKERS_AI_MODEL = "@cf/deepgram/flux";
const BASELINE_FORMAT: AudioFormat = { encoding: "pcm16", rate: 16000 };
/** Flux's end-of-turn timeout. Shorter than the silence that ends a stream, so Flux normally ends its turn first. */
const END_OF_TURN_TIMEOUT_MS = 800;
/** Duration of silence sent to force Flux to end an open turn. */
const SEPARATOR_MS = END_OF_TURN_TIMEOUT_MS + 300;
/** Maximum unacknowledged audio in normal operation. Flux sends an update for about every 250 ms of audio. */
const MAX_UNACKNOWLEDGED_MS = 300;
/**
 * Interval for sending keep-alive audio. Flux closes a socket after about 10 s without audio, and has no keep-alive
 * message.
 */
const KEEP_ALIVE_INTERVAL_MS = 3_000;
const KEEP_ALIVE_AUDIO_MS = 20;

type FluxMessage = TurnInfo & { type?: string; code?: unknown };

interface FluxSocket {
  socket: WebSocket;
  /** Model ID in `provider/name` format. */
  model: string;
  /** The format that the socket accepts. */
  format: AudioFormat;
  supportsConfigure: boolean;
}

/**
 * Connects to Flux on Workers AI, which accepts only 16-bit PCM, and hints only as one `keyterm` string at connection
 * time.
 */
export const connectWorkersAiFlux: SttConnector = async (options, signal) => {
  const { env, useBaselineOptions } = options;
  const format: AudioFormat = useBaselineOptions ? BASELINE_FORMAT : { encoding: "pcm16", rate: options.format.rate };
  const keyterm = useBaselineOptions ? "" : limitKeywords(options.callKeywords).join(" ");
  const inputs = { ...buildQuery(format), ...(keyterm && { keyterm }) };
  const socket = await connectToWorkersAi(env, WORKERS_AI_MODEL, inputs, signal).catch(rethrowUpgradeError);
  const model = `workers-ai/${WORKERS_AI_MODEL}`;
  return new FluxConnection({ socket, model, format, supportsConfigure: false }, options);
};

export const connectDeepgramFlux: SttConnector = async (options, signal) => {
  const { env, languageCode = "en", useBaselineOptions } = options;
  const format = useBaselineOptions ? BASELINE_FORMAT : options.format;
  const model = languageCode === "en" ? "flux-general-en" : "flux-general-multi";
  const query = { model, ...buildQuery(format), ...(languageCode !== "en" && { language_hint: languageCode }) };
  const socket = await connectToService(env, "deepgram", { path: "/v2/listen", query }, signal).catch(
    rethrowUpgradeError,
  );
  const supportsConfigure = !useBaselineOptions;
  return new FluxConnection({ socket, model: `deepgram/${model}`, format, supportsConfigure }, options);
};

function buildQuery({ encoding, rate }: AudioFormat): Record<string, string> {
  return {
    encoding: encoding === "pcm16" ? "linear16" : encoding,
    sample_rate: String(rate),
    // An `EagerEndOfTurn` delivers the transcript without waiting for the next periodic update.
    eager_eot_threshold: "0.3",
    eot_timeout_ms: String(END_OF_TURN_TIMEOUT_MS),
  };
}

function rethrowUpgradeError(error: unknown): never {
  const isBadRequest = error instanceof UpgradeRejectedError && (error.status === 400 || error.status === 422);
  throw isBadRequest ? new OptionsRejectedError(error.message) : error;
}

/** One Flux socket. Between utterances it sends only keep-alives, so other audio is neither transcribed nor billed. */
class FluxConnection implements SttConnection {
  readonly #flux: FluxSocket;
  readonly #options: SttConnectionOptions;
  readonly #transcript = new FluxTranscript();
  readonly #keepAliveTimer = setInterval(() => this.#sendKeepAlive(), KEEP_ALIVE_INTERVAL_MS);
  readonly #stallTimer = new StallTimer(() =>
    this.#fail(new Error(`${this.#flux.model} transcribed no audio for ${STALL_TIMEOUT_MS} ms`)),
  );
  #utterance?: { startMs: number; convert(audio: Uint8Array): Uint8Array; onTranscript(transcript: Transcript): void };
  #keyterms: string[] = [];
  #canConfigure: boolean;
  /** Whether Flux has yet to accept the connection's parameters or the last `Configure`. */
  #hasUnconfirmedOptions = true;
  #isIdle = true;
  #isClosed = false;
  /** Total audio sent, in ms. The following positions use the same timeline. */
  #sentMs = 0;
  #lastUtteranceEndMs = 0;
  #reportedMs = 0;

  constructor(flux: FluxSocket, options: SttConnectionOptions) {
    this.#flux = flux;
    this.#options = options;
    this.#canConfigure = flux.supportsConfigure;
    readMessages<FluxMessage>(flux.model, flux.socket, {
      onMessage: (message) => this.#handleMessage(message),
      onDisconnect: (cause) => this.#fail(new Error(cause)),
    });
  }

  startUtterance(keywords: string[], onTranscript: (transcript: Transcript) => void): void {
    const unprocessedMs = this.#lastUtteranceEndMs - this.#transcript.processedMs;
    // Flux would otherwise continue the previous utterance's turn, and repeat its words.
    if (this.#transcript.hasOpenTurn || unprocessedMs > MAX_UNACKNOWLEDGED_MS) this.#sendSilence(SEPARATOR_MS);
    this.#sendConfigure(limitKeywords(keywords));
    const convert = createConverter(this.#options.format, this.#flux.format);
    this.#utterance = { startMs: this.#sentMs, convert, onTranscript };
    this.#transcript.startUtterance(Math.round(this.#sentMs));
  }

  pushAudio(audio: Uint8Array): void {
    if (!this.#utterance) return;
    this.#sendAudio(this.#utterance.convert(audio));
    this.#checkProgress();
  }

  /** No-op: Flux reports its position periodically. */
  flush(): void {}

  endUtterance(): void {
    this.#utterance = undefined;
    this.#lastUtteranceEndMs = this.#sentMs;
    this.#stallTimer.stop();
    this.#reportUsage();
  }

  close(): void {
    this.#isClosed = true;
    clearInterval(this.#keepAliveTimer);
    this.endUtterance();
    closeSocket(this.#flux.socket);
  }

  #sendConfigure(keyterms: string[]): void {
    if (!this.#canConfigure || areKeywordsEqual(keyterms, this.#keyterms)) return;
    this.#keyterms = keyterms;
    this.#hasUnconfirmedOptions = true;
    sendFrame(this.#flux.socket, JSON.stringify({ type: "Configure", keyterms }));
  }

  #checkProgress(): void {
    if (!this.#utterance) return;
    const acknowledgedMs = Math.max(this.#transcript.processedMs, this.#utterance.startMs);
    if (this.#sentMs - acknowledgedMs > MAX_UNACKNOWLEDGED_MS) this.#stallTimer.start();
  }

  #sendKeepAlive(): void {
    if (this.#isIdle) this.#sendSilence(KEEP_ALIVE_AUDIO_MS);
    else this.#isIdle = true;
  }

  #sendSilence(durationMs: number): void {
    const { rate, encoding } = this.#flux.format;
    this.#sendBytes(encodeFromPcm(new Int16Array((durationMs * rate) / 1000), encoding));
  }

  #sendAudio(audio: Uint8Array): void {
    // An empty frame would end the stream.
    if (!audio.length) return;
    this.#isIdle = false;
    this.#sendBytes(audio);
  }

  #sendBytes(audio: Uint8Array): void {
    sendFrame(this.#flux.socket, audio);
    this.#sentMs += audio.length / getBytesPerMs(this.#flux.format);
  }

  #handleMessage(message: FluxMessage): void {
    if (message.type === "Error") {
      const isRejection = this.#hasUnconfirmedOptions && message.code !== "INTERNAL_SERVER_ERROR";
      const ErrorClass = isRejection ? OptionsRejectedError : Error;
      this.#fail(new ErrorClass(`${this.#flux.model} failed with ${formatErrorCode(message.code)}`));
    } else if (message.type === "ConfigureSuccess" || message.type === "ConfigureFailure") {
      this.#hasUnconfirmedOptions = false;
      if (message.type === "ConfigureFailure") this.#canConfigure = false;
    } else if (message.type === "TurnInfo" || message.type === undefined) this.#receiveTurnInfo(message);
  }

  #receiveTurnInfo(info: TurnInfo): void {
    const previousMs = this.#transcript.processedMs;
    const transcript = this.#transcript.receive(info);
    // A message without `audio_window_end` still indicates that Flux is transcribing the utterance.
    if (this.#transcript.processedMs > previousMs || (transcript && info.audio_window_end === undefined)) {
      this.#stallTimer.stop();
      this.#checkProgress();
    }
    if (!transcript) return;
    this.#hasUnconfirmedOptions = false;
    this.#utterance?.onTranscript(transcript);
  }

  #reportUsage(): void {
    const seconds = Math.round(this.#sentMs - this.#reportedMs) / 1000;
    this.#reportedMs = this.#sentMs;
    if (seconds) this.#options.onUsage({ model: this.#flux.model, ...NO_TOKENS, seconds });
  }

  #fail(error: Error): void {
    if (this.#isClosed) return;
    this.close();
    this.#options.onFailure(error);
  }
}
