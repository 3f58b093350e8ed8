import type { Env } from "../../../env.ts";
import { getErrorMessage } from "../../../primitives/errors.ts";
import { computeBackoffMs } from "../../../primitives/retry.ts";
import type { AudioFormat } from "../../audio/format.ts";
import { getLanguageCode } from "../../values/language.ts";
import { resolvePrimaryProvider } from "../providers.ts";
import { type SpeechSettings, STT_PROVIDER_NAMES, type SttProviderName } from "../settings.ts";
import type { ModelUsage } from "../types.ts";
import { OptionsRejectedError, type SttConnection, type SttConnector } from "./connection.ts";
import { connectDeepgramFlux, connectWorkersAiFlux } from "./flux-stt.ts";
import { connectOpenAiStt } from "./openai-stt.ts";
import { canStreamLanguage, findMissingSttEnvVar, listEligibleSttServices } from "./service-selection.ts";
import type { StreamingStt, SttStream, SttStreamOptions } from "./types.ts";

/** Connection timeout. Also bounds the audio that a stream buffers. */
const CONNECT_TIMEOUT_MS = 3_000;
const RECONNECT_DELAYS_MS = [500];
const MAX_CONSECUTIVE_FAILURES = 2;

export const STT_CONNECTORS: Record<SttProviderName, SttConnector> = {
  "workers-ai": connectWorkersAiFlux,
  deepgram: connectDeepgramFlux,
  openai: connectOpenAiStt,
};

export interface StreamingSttOptions {
  env: Env;
  format: AudioFormat;
  settings: SpeechSettings;
  /** Returns the call's current language, which can change during the call. */
  language(): string | undefined;
  /** Every static term of the workflow, for a service that accepts hints only when connecting. */
  callKeywords: string[];
  onUsage(usage: ModelUsage): void;
  onNotice(code: string, message: string): void;
}

interface ServiceState {
  readonly name: SttProviderName;
  failureCount: number;
  useBaselineOptions: boolean;
}

interface ConnectionAttempt {
  readonly service: ServiceState;
  readonly languageCode: string | undefined;
  readonly abortController: AbortController;
  readonly connectTimer: ReturnType<typeof setTimeout>;
  /** Set once the socket is open. */
  connection?: SttConnection;
}

interface StreamState {
  readonly options: SttStreamOptions;
  /** Input that arrived before the socket opened. */
  readonly backlog: (Uint8Array | "flush")[];
  connection?: SttConnection;
  hasTranscript: boolean;
}

/** Creates a call's streaming STT. `settings.keywords` is added to the hints of every connection and stream. */
export function createStreamingStt(options: StreamingSttOptions): StreamingStt {
  return new ReconnectingStt(options);
}

/** Selects a service, maintains one socket to it, and fails over after `MAX_CONSECUTIVE_FAILURES`. */
class ReconnectingStt implements StreamingStt {
  readonly #options: StreamingSttOptions;
  readonly #services: ServiceState[];
  /** Configuration warning to report on first use. */
  #configurationWarning?: string;
  #attempt?: ConnectionAttempt;
  #stream?: StreamState;
  #reconnectTimer?: ReturnType<typeof setTimeout>;
  #isClosed = false;

  constructor(options: StreamingSttOptions) {
    const { env, settings } = options;
    this.#options = options;
    this.#services = listEligibleSttServices(resolvePrimaryProvider(env, settings), settings.fallback)
      .filter((name) => !findMissingSttEnvVar(env, name))
      .map((name) => ({ name, failureCount: 0, useBaselineOptions: false }));
    const selectedService = settings.recogniser;
    const missingEnvVar = selectedService && selectedService !== "none" && findMissingSttEnvVar(env, selectedService);
    if (missingEnvVar)
      this.#configurationWarning = `Speech-to-text "${selectedService}" requires the environment variable ${missingEnvVar}.`;
  }

  prewarm(): void {
    // An open stream keeps its socket, even if the language has changed.
    if (!this.#stream) this.#connect();
  }

  openStream(options: SttStreamOptions): SttStream | undefined {
    if (this.#stream) this.#closeStream(this.#stream);
    const attempt = this.#connect();
    if (!attempt) return undefined;
    const stream: StreamState = { options, backlog: [], hasTranscript: false };
    this.#stream = stream;
    if (attempt.connection) this.#attachStream(stream, attempt.connection);
    return {
      pushAudio: (audio) => this.#writeInput(stream, audio),
      flush: () => this.#writeInput(stream, "flush"),
      close: () => this.#closeStream(stream),
    };
  }

  disconnect(): void {
    this.#stream = undefined;
    this.#closeConnection();
  }

  close(): void {
    this.#isClosed = true;
    this.disconnect();
  }

  #selectService(code: string | undefined): ServiceState | undefined {
    return this.#services.find(
      ({ name, failureCount }) => failureCount < MAX_CONSECUTIVE_FAILURES && canStreamLanguage(name, code),
    );
  }

  /** Returns the attempt for the call's current language, and starts one if necessary. */
  #connect(): ConnectionAttempt | undefined {
    if (this.#isClosed) return undefined;
    if (this.#configurationWarning) this.#options.onNotice("speech-slower", this.#configurationWarning);
    this.#configurationWarning = undefined;
    const code = getLanguageCode(this.#options.language());
    if (this.#attempt && this.#attempt.languageCode === code) return this.#attempt;
    this.#closeConnection();
    const service = this.#selectService(code);
    return service && this.#startAttempt(service, code);
  }

  #startAttempt(service: ServiceState, code: string | undefined): ConnectionAttempt {
    const { env, format, settings, callKeywords, onUsage } = this.#options;
    const onFailure = (error: unknown): void => this.#handleFailure(attempt, error);
    const connectTimer = setTimeout(() => {
      onFailure(new Error(`${STT_PROVIDER_NAMES[service.name]} did not connect within ${CONNECT_TIMEOUT_MS} ms`));
    }, CONNECT_TIMEOUT_MS);
    const abortController = new AbortController();
    const attempt: ConnectionAttempt = { service, languageCode: code, abortController, connectTimer };
    this.#attempt = attempt;
    const connectionOptions = {
      env,
      format,
      languageCode: code,
      callKeywords: [...(settings.keywords ?? []), ...callKeywords],
      useBaselineOptions: service.useBaselineOptions,
      onUsage,
      onFailure,
    };
    STT_CONNECTORS[service.name](connectionOptions, abortController.signal).then((connection) => {
      if (this.#attempt !== attempt) return connection.close();
      clearTimeout(connectTimer);
      attempt.connection = connection;
      if (this.#stream) this.#attachStream(this.#stream, connection);
    }, onFailure);
    return attempt;
  }

  #attachStream(stream: StreamState, connection: SttConnection): void {
    stream.connection = connection;
    const keywords = [...stream.options.keywords, ...(this.#options.settings.keywords ?? [])];
    connection.startUtterance(keywords, (transcript) => {
      stream.hasTranscript = true;
      stream.options.onTranscript(transcript);
    });
    for (const input of stream.backlog.splice(0)) this.#writeInput(stream, input);
  }

  #writeInput(stream: StreamState, input: Uint8Array | "flush"): void {
    if (this.#stream !== stream) return;
    if (!stream.connection) stream.backlog.push(input);
    else if (input === "flush") stream.connection.flush();
    else stream.connection.pushAudio(input);
  }

  #closeStream(stream: StreamState): void {
    if (this.#stream !== stream) return;
    this.#stream = undefined;
    stream.connection?.endUtterance();
    if (stream.hasTranscript && this.#attempt) this.#attempt.service.failureCount = 0;
  }

  #closeConnection(): void {
    const attempt = this.#attempt;
    this.#attempt = undefined;
    clearTimeout(this.#reconnectTimer);
    clearTimeout(attempt?.connectTimer);
    attempt?.abortController.abort(new Error("The STT connection was closed"));
    attempt?.connection?.close();
  }

  #handleFailure(attempt: ConnectionAttempt, cause: unknown): void {
    if (this.#attempt !== attempt) return;
    const { service } = attempt;
    const stream = this.#stream;
    const error = new Error(getErrorMessage(cause));
    this.#closeConnection();
    if (cause instanceof OptionsRejectedError && !service.useBaselineOptions) {
      service.useBaselineOptions = true;
      this.#startAttempt(service, attempt.languageCode);
      // A stream that has sent nothing yet continues on the new socket.
      if (!stream?.connection) return;
    } else {
      // Only a transcribed utterance resets `failureCount`, which bounds the number of reconnects.
      this.#reconnectTimer = setTimeout(() => this.prewarm(), computeBackoffMs(RECONNECT_DELAYS_MS, 0));
      if (++service.failureCount === MAX_CONSECUTIVE_FAILURES) this.#reportFailover(attempt, error);
    }
    this.#stream = undefined;
    stream?.options.onError(error);
  }

  #reportFailover(attempt: ConnectionAttempt, error: Error): void {
    const nextService = this.#selectService(attempt.languageCode);
    const outcome = nextService
      ? `Streaming speech-to-text continues on ${STT_PROVIDER_NAMES[nextService.name]}.`
      : "The call continues without streaming speech-to-text.";
    this.#options.onNotice("speech-slower", `${error.message}. ${outcome}`);
  }
}
