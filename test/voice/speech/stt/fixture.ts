import { afterEach, beforeEach, vi } from "vitest";
import type { Env } from "../../../../worker/env.ts";
import { createStreamingStt, type StreamingSttOptions } from "../../../../worker/voice/speech/stt/streaming-stt.ts";
import type { Transcript } from "../../../../worker/voice/speech/stt/types.ts";
import type { ModelUsage } from "../../../../worker/voice/speech/types.ts";

export const WORKERS_AI = { WORKERS_AI_BASE_URL: "http://workers-ai.test/v1", WORKERS_AI_API_KEY: "key" };
export const DEEPGRAM = { DEEPGRAM_BASE_URL: "http://deepgram.test", DEEPGRAM_API_KEY: "key" };
export const OPENAI = { OPENAI_BASE_URL: "http://openai.test/v1", OPENAI_API_KEY: "key" };
export const ALL_SERVICES = { ...WORKERS_AI, ...DEEPGRAM, ...OPENAI };

/** 20 ms of mu-law at 8 kHz. */
const FRAME = new Uint8Array(160).fill(0x20);

/** One WebSocket upgrade, and the socket that it returns. */
export class FakeSocket extends EventTarget {
  readonly url: URL;
  readonly response = Promise.withResolvers<object>();
  readonly messages: any[] = [];
  readonly audioFrames: Uint8Array[] = [];
  readyState: number = WebSocket.CONNECTING;

  constructor(url: string) {
    super();
    this.url = new URL(url);
  }

  get isOpen(): boolean {
    return this.readyState === WebSocket.OPEN;
  }

  get audioByteCount(): number {
    return this.audioFrames.reduce((count, { length }) => count + length, 0);
  }

  async acceptUpgrade(): Promise<this> {
    this.response.resolve({ status: 101, webSocket: this });
    await vi.advanceTimersByTimeAsync(0);
    return this;
  }

  async rejectUpgrade(status: number): Promise<void> {
    this.response.resolve({ status });
    await vi.advanceTimersByTimeAsync(0);
  }

  receive(message: object): void {
    this.dispatchEvent(new MessageEvent("message", { data: JSON.stringify(message) }));
  }

  accept(): void {
    this.readyState = WebSocket.OPEN;
  }

  send(frame: string | Uint8Array): void {
    if (typeof frame === "string") this.messages.push(JSON.parse(frame));
    else this.audioFrames.push(frame);
  }

  close(): void {
    this.readyState = WebSocket.CLOSED;
    this.dispatchEvent(new Event("close"));
  }
}

export function setUpFakeClock(): void {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => {
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });
}

/** Creates a phone call's streaming STT, with a `fetch` that returns fake sockets. */
export function createFixture(env: object, options: Partial<StreamingSttOptions> = {}) {
  const sockets: FakeSocket[] = [];
  const usages: ModelUsage[] = [];
  const notices: string[] = [];
  vi.stubGlobal("fetch", (url: string) => {
    sockets.push(new FakeSocket(url));
    return sockets.at(-1)!.response.promise;
  });
  const stt = createStreamingStt({
    env: env as Env,
    format: { encoding: "mulaw", rate: 8000 },
    settings: {},
    language: () => undefined,
    callKeywords: [],
    onUsage: (usage) => usages.push(usage),
    onNotice: (code, message) => notices.push(`${code}: ${message}`),
    ...options,
  });

  function openStream(keywords: string[] = []) {
    const transcripts: Transcript[] = [];
    const errors: string[] = [];
    const stream = stt.openStream({
      keywords,
      onTranscript: (transcript) => transcripts.push(transcript),
      onError: (error) => errors.push(error.message),
    });
    if (!stream) throw new Error("openStream returned undefined");
    /** Pushes audio in real time. */
    const pushAudio = (durationMs: number): void => {
      for (let sentMs = 0; sentMs < durationMs; sentMs += 20) {
        stream.pushAudio(FRAME);
        vi.advanceTimersByTime(20);
      }
    };
    return { ...stream, pushAudio, transcripts, errors };
  }

  async function connect(): Promise<FakeSocket> {
    stt.prewarm();
    return sockets.at(-1)!.acceptUpgrade();
  }

  const isAvailable = (): boolean => stt.openStream({ keywords: [], onTranscript() {}, onError() {} }) !== undefined;
  return { stt, sockets, usages, notices, openStream, connect, isAvailable };
}

export function createTurnInfo(event: string, turnIndex: number, transcript: string, positionMs: number): object {
  return { type: "TurnInfo", event, turn_index: turnIndex, transcript, audio_window_end: positionMs / 1000 };
}
