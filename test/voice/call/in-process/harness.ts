import { onTestFinished, vi } from "vitest";
import type { Env } from "../../../../worker/env.ts";
import { raceWithAbort } from "../../../../worker/primitives/abortable.ts";
import type { CallConfig } from "../../../../worker/voice/call/call-config.ts";
import { getEndpointingDelay, mayBeComplete } from "../../../../worker/voice/call/input/endpointing.ts";
import { CallLifecycle } from "../../../../worker/voice/call/lifecycle.ts";
import { TtsCache } from "../../../../worker/voice/call/output/tts-cache.ts";
import type { AudioServicesOptions } from "../../../../worker/voice/call/session/audio-services.ts";
import { CallStore } from "../../../../worker/voice/call/storage/call-store.ts";
import { TelephonyController } from "../../../../worker/voice/call/transport/telephony-controller.ts";
import type { Transport, TransportHandlers } from "../../../../worker/voice/carriers/transport.ts";
import type { VoiceDocument } from "../../../../worker/voice/document.ts";
import { SpeechFallbackAdapter } from "../../../../worker/voice/speech/fallback-adapter.ts";
import type { SpeechSettings } from "../../../../worker/voice/speech/settings.ts";
import { createSeededRandom } from "../../../mocks/latency.ts";
import type { IntentRegistry } from "../../../mocks/llm/intents.ts";
import { createUserFrames, FakeVad, FRAME_MS, SILENT_FRAME } from "./fake-audio.ts";
import { classifyTurn, createFakeProvider, createFakeStorage, FakeStt, sleep } from "./fake-services.ts";
import { FakeTransport } from "./fake-transport.ts";

vi.mock("../../../../worker/voice/call/post-call/outbox.ts", () => ({ runPostCallTasks: async () => {} }));

export const WORD_MS = 300;
/** API URL handled by the stubbed `fetch`. No network request is sent. */
export const API_URL = "http://127.0.0.1:9/api";
const API_DELAY_MS = 100;
const RECONNECT_DELAY_MS = 200;
const WAIT_TIMEOUT_MS = 90_000;

export interface HarnessOptions {
  speech?: SpeechSettings;
  hasStreamingStt?: boolean;
  /** Whether the provider generates replies from audio, as a realtime model does. */
  acceptsAudio?: boolean;
  apiDelayMs?: number;
  /** Gives the Director a model, which returns these intents. Without it only the rules decide. */
  intents?: IntentRegistry;
}

export type TestCall = Awaited<ReturnType<typeof startTestCall>>;

/** Fakes every source of time and jitter that a call uses, so that the same input always gives the same record. */
function installFakeClock(): void {
  vi.useRealTimers();
  vi.useFakeTimers({ now: Date.UTC(2027, 0, 4, 12) });
  const random = vi.spyOn(Math, "random").mockImplementation(createSeededRandom(1));
  // `AbortSignal.timeout` uses Node's internal timers, which `vi.useFakeTimers` does not replace.
  const timeout = vi.spyOn(AbortSignal, "timeout").mockImplementation((timeoutMs) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new DOMException("The operation timed out", "TimeoutError")), timeoutMs);
    return controller.signal;
  });
  onTestFinished(() => {
    vi.useRealTimers();
    random.mockRestore();
    timeout.mockRestore();
  });
}

/** Runs a whole call in this process on a fake clock, with the real engine, endpointing, turn control and storage. */
export async function startTestCall(document: object, options: HarnessOptions = {}) {
  installFakeClock();
  const requests: { method: string; url: string; body?: unknown; key: string | null; sentAt: number }[] = [];
  vi.stubGlobal("fetch", async (input: string, init: RequestInit) => {
    const request = new Request(input, init);
    const { method, url, headers } = request;
    const body = init.body ? JSON.parse(String(init.body)) : undefined;
    requests.push({ method, url, body, key: headers.get("idempotency-key"), sentAt: Date.now() });
    await raceWithAbort(sleep(options.apiDelayMs ?? API_DELAY_MS), request.signal);
    return Response.json({ ok: true });
  });
  onTestFinished(() => void vi.unstubAllGlobals());

  const bucket = { get: async () => null, put: async () => {} } as unknown as R2Bucket;
  const env = { BUCKET: bucket, CALLSHEET_LOCAL: "1", CALLSHEET_SECRET_KEY: "5e".repeat(32) } as Env;
  const { provider, log: providerLog, behavior } = createFakeProvider(options);
  const stt = new FakeStt();
  stt.isAvailable = options.hasStreamingStt ?? true;
  function createAudioServices({ format, language, onUsage, onNotice }: AudioServicesOptions) {
    const speech = new SpeechFallbackAdapter([provider], { env, format, language, onUsage }, onNotice);
    const ttsCache = new TtsCache(bucket, speech, format);
    const endpointing = { getEndpointingDelay, mayBeComplete };
    return { format, vad: Promise.resolve(new FakeVad()), stt, endpointing, speech, ttsCache };
  }

  const config: CallConfig = {
    format: 2,
    id: "call",
    workflowId: "workflow",
    ran: "draft",
    version: null,
    channel: "phone",
    telephony: { name: "twilio", origin: "http://127.0.0.1:9", callId: "CA1" },
    document: document as VoiceDocument,
    speech: options.speech ?? {},
    startedAt: Date.now(),
    token: "token",
  };
  const storage = createFakeStorage();
  const store = new CallStore(storage, env);
  store.writeConfig(config);
  let lifecycle = new CallLifecycle({ env, store, config, createAudioServices });
  await lifecycle.start({});
  const transport = new FakeTransport();
  let handlers: TransportHandlers;
  let lastUserSoundAt = Date.now();
  let longestSilenceMs = 0;
  const scheduledActions = new Map<() => unknown, number>();

  function attachTransport(): void {
    const { session, transportManager } = lifecycle.active!;
    const { intents } = options;
    if (intents) {
      session.runner.options.createClassifier = (history) => (prompt) =>
        classifyTurn(prompt, (history.at(-1) as { text: string }).text, intents);
    }
    transport.isOpen = true;
    // The call tells connections apart by identity, so each one gets its own object.
    const connection: Transport = {
      play: (audio) => transport.play(audio),
      mark: (name) => transport.mark(name),
      clear: () => transport.clear(),
      caption: (caption) => transport.caption(caption),
      close: (hasEnded) => transport.close(hasEnded),
    };
    handlers = transportManager.attach(connection);
    transport.onMark = handlers.onMark;
  }
  attachTransport();

  /** Requests the next instruction after a delay, as a carrier does when its stream closes. */
  function scheduleReconnect(): void {
    call.scheduleAction(RECONNECT_DELAY_MS, () => {
      const channel = lifecycle.active?.channel;
      const webhook = { callId: "CA1", isMachine: false };
      const instruction = channel instanceof TelephonyController ? channel.getNextInstruction(webhook) : undefined;
      if (instruction?.type === "stream") attachTransport();
      else transport.close(true);
    });
  }

  async function runDueActions(): Promise<void> {
    for (const [action, dueAt] of scheduledActions) {
      if (dueAt > Date.now()) continue;
      scheduledActions.delete(action);
      await action();
    }
    if (((await storage.getAlarm()) ?? Infinity) > Date.now()) return;
    await storage.deleteAlarm();
    void lifecycle.onAlarm();
  }

  /** Sends `frames` to the call. An `undefined` entry skips one frame interval, to simulate muted input. */
  async function sendFrames(frames: (Uint8Array | undefined)[]): Promise<void> {
    for (const frame of frames) {
      await vi.advanceTimersByTimeAsync(FRAME_MS);
      await runDueActions();
      transport.advance();
      if (frame && transport.isOpen) handlers.onAudio(frame);
      if (frame && frame !== SILENT_FRAME) lastUserSoundAt = Date.now();
      const silenceMs = Date.now() - Math.max(lastUserSoundAt, transport.lastSoundAt);
      if (!transport.hasEnded) longestSilenceMs = Math.max(longestSilenceMs, silenceMs);
    }
  }

  async function waitUntil(predicate: () => unknown, frame: Uint8Array | null = SILENT_FRAME): Promise<void> {
    for (let elapsedMs = 0; !predicate(); elapsedMs += FRAME_MS) {
      if (elapsedMs > WAIT_TIMEOUT_MS)
        throw new Error(
          `waitUntil timed out after ${WAIT_TIMEOUT_MS} ms: ${predicate}; playedText: ${transport.playedText}`,
        );
      await sendFrames([frame ?? undefined]);
    }
  }

  let searchOffset = 0;
  const call = {
    get lifecycle() {
      return lifecycle;
    },
    transport,
    get handlers() {
      return handlers;
    },
    /** The longest interval with no sound in either direction. */
    get longestSilenceMs() {
      return longestSilenceMs;
    },
    stt,
    providerLog,
    behavior,
    requests,
    sendFrames,
    waitUntil,
    /** Runs `action` between two frames, `delayMs` from now. Unlike a timer, it survives `restartObject`. */
    scheduleAction(delayMs: number, action: () => unknown): void {
      scheduledActions.set(action, Date.now() + delayMs);
    },
    /** Closes the carrier's stream, which then reconnects. */
    dropStream(): void {
      transport.close(false);
      handlers.onDisconnect();
      scheduleReconnect();
    },
    /** Discards the call's memory, timers and connections, and restores it from storage. */
    async restartObject(): Promise<void> {
      const now = Date.now();
      vi.clearAllTimers();
      vi.setSystemTime(now);
      transport.close(false);
      for (const stream of stt.streams) stream.isOpen = false;
      const newStore = new CallStore(storage, env);
      const stored = (await newStore.read())!;
      lifecycle = new CallLifecycle(
        { env, store: newStore, config: stored.config, createAudioServices },
        stored.events,
      );
      lifecycle.restore(stored.state);
      scheduleReconnect();
    },
    readStorage: () => new CallStore(storage, env).read(),
    sendSilence: (durationMs: number) => sendFrames(Array(Math.ceil(durationMs / FRAME_MS)).fill(SILENT_FRAME)),
    sendNoise: (durationMs: number) => sendFrames(createUserFrames(durationMs)),
    /** Sends each string in `script` as speech and each number as a pause in ms. Returns the end timestamp. */
    async say(...script: (string | number)[]): Promise<number> {
      for (const step of script) {
        if (typeof step === "number") await call.sendSilence(step);
        else await sendFrames(step.split(" ").flatMap((word) => createUserFrames(WORD_MS, word)));
      }
      return Date.now();
    },
    /** Waits until `text` has played, after the text of the previous wait. Its line may still be playing. */
    async waitForText(text: string): Promise<void> {
      await waitUntil(() => transport.playedText.includes(text, searchOffset));
      searchOffset = transport.playedText.indexOf(text, searchOffset) + text.length;
    },
    /** Waits until `text` has played and the agent has stopped. */
    async waitForLine(text: string): Promise<void> {
      await call.waitForText(text);
      await waitUntil(() => !transport.isPlaying);
      await call.sendSilence(100);
    },
    waitForEnd: () => waitUntil(() => lifecycle.log.events.some(({ type }) => type === "ended")),
    get record() {
      return lifecycle.record;
    },
    get transcript(): string[] {
      return lifecycle.record.transcript.map(({ role, text }) => `${role}: ${text}`);
    },
    getEvents: (type: string): any[] => lifecycle.record.events.filter((event) => event.type === type),
  };
  return call;
}
