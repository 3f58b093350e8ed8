import { Buffer } from "node:buffer";
import type { LiveClientMessage, LiveClientSetup, LiveServerMessage, Modality } from "@google/genai";
import type { Env } from "../../../env.ts";
import { resolveModelEndpoint } from "../../../outbound/models/providers.ts";
import { raceWithAbort } from "../../../primitives/abortable.ts";
import { getErrorMessage } from "../../../primitives/errors.ts";
import { closeSocket, sendFrame } from "../../carriers/frames.ts";
import { openSocket } from "../socket.ts";

const LIVE_PATH = "/ws/google.ai.generativelanguage.v1beta.GenerativeService.BidiGenerateContent";

export interface GoogleAccount {
  origin: string;
  key: string;
}

export interface LiveVoiceConfig {
  model: string;
  voice: string;
}

/**
 * Reads the Google account settings from `env`. Throws an error that names any missing required environment variable.
 */
export function getGoogleAccount(env: Env, model: string): GoogleAccount {
  const { baseUrl = "", key = "" } = resolveModelEndpoint(env, `google/${model}`);
  return { origin: baseUrl.replace(/\/v1(beta)?$/, ""), key };
}

/**
 * Redacts the API key from `text`. Runtime and Google error messages may include the socket URL, which contains the
 * key.
 */
function redactApiKey({ key }: GoogleAccount, text: string): string {
  return text.replaceAll(key, "[key]").replaceAll(encodeURIComponent(key), "[key]");
}

/** One WebSocket connection to Gemini Live. The protocol has no error event: every failure closes the socket. */
export class LiveSocket {
  onMessage?: (message: LiveServerMessage) => void;
  readonly #socket: WebSocket;
  readonly #endController = new AbortController();
  readonly #setupComplete = Promise.withResolvers<void>();
  #hasReceivedGoAway = false;

  static async open(account: GoogleAccount, signal: AbortSignal): Promise<LiveSocket> {
    try {
      const url = new URL(`${account.origin}${LIVE_PATH}?key=${encodeURIComponent(account.key)}`);
      return new LiveSocket(await openSocket("Gemini", url, {}, signal), account);
    } catch (error) {
      throw new Error(redactApiKey(account, getErrorMessage(error)));
    }
  }

  private constructor(socket: WebSocket, account: GoogleAccount) {
    this.#socket = socket;
    socket.addEventListener("message", ({ data }) => {
      try {
        this.#handleMessage(JSON.parse(typeof data === "string" ? data : Buffer.from(data).toString()));
      } catch {
        this.close("Failed to parse or handle a WebSocket message from Gemini");
      }
    });
    socket.addEventListener("close", ({ code, reason }) =>
      this.close(redactApiKey(account, `Gemini closed the connection: ${reason || code}`)),
    );
    socket.addEventListener("error", () => this.close("WebSocket connection to Gemini failed"));
  }

  /** Aborts when either side closes the socket. The abort reason is the cause. */
  get ended(): AbortSignal {
    return this.#endController.signal;
  }

  /** False after a `goAway` message or a close. */
  get isUsable(): boolean {
    return !this.#hasReceivedGoAway && !this.ended.aborted;
  }

  /**
   * Sends `setup` and waits for `setupComplete`. Server-side VAD is disabled because the call runs its own endpointing.
   */
  configure({ model, voice }: LiveVoiceConfig, setup: LiveClientSetup, signal: AbortSignal): Promise<void> {
    this.send({
      setup: {
        model: `models/${model}`,
        generationConfig: {
          responseModalities: ["AUDIO" as Modality],
          speechConfig: { voiceConfig: { prebuiltVoiceConfig: { voiceName: voice } } },
        },
        realtimeInputConfig: { automaticActivityDetection: { disabled: true } },
        outputAudioTranscription: {},
        ...setup,
      },
    });
    return raceWithAbort(this.#setupComplete.promise, AbortSignal.any([signal, this.ended]));
  }

  send(message: LiveClientMessage): void {
    sendFrame(this.#socket, JSON.stringify(message));
  }

  close(cause = "The connection to Gemini was closed"): void {
    this.onMessage = undefined;
    closeSocket(this.#socket);
    this.#endController.abort(new Error(cause));
  }

  #handleMessage(message: LiveServerMessage): void {
    if (message.setupComplete) this.#setupComplete.resolve();
    if (message.goAway) this.#hasReceivedGoAway = true;
    this.onMessage?.(message);
  }
}
