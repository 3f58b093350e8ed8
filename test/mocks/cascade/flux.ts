import { randomUUID } from "node:crypto";
import type { WebSocket } from "ws";
import { z } from "zod";
import type { AudioFormat } from "../../../worker/voice/audio/format.ts";
import { createInputDecoder, FRAME_LENGTH, joinSamples } from "../audio/dsp.ts";
import { type RecognizedWord, StreamingRecognizer } from "../audio/streaming-recognizer.ts";
import { type LatencySimulator, sleepUntil } from "../latency.ts";

const UPDATE_INTERVAL_MS = 240;
/** Non-speech durations that trigger `EagerEndOfTurn` and `EndOfTurn`. Both values are assumptions. */
const EAGER_SILENCE_MS = 200;
const END_SILENCE_MS = 400;
const IDLE_TIMEOUT_MS = 10_000;
const MAX_KEYTERM_COUNT = 100;

const numericString = (min: number, max: number) =>
  z.string().refine((text) => Number(text) >= min && Number(text) <= max);
const commonFields = {
  sample_rate: z.enum(["8000", "16000", "24000", "48000"]),
  eager_eot_threshold: numericString(0.3, 0.9).optional(),
  eot_threshold: numericString(0.5, 0.9).optional(),
  eot_timeout_ms: numericString(500, 10_000).optional(),
};
const keytermSchema = z.string().min(1);
const deepgramFields = {
  ...commonFields,
  encoding: z.enum(["linear16", "mulaw", "alaw"]),
  /** An array represents a repeated query parameter. */
  keyterm: z.union([keytermSchema, z.array(keytermSchema).max(MAX_KEYTERM_COUNT)]).optional(),
};
const configureSchema = z.strictObject({
  type: z.literal("Configure"),
  keyterms: z.array(keytermSchema).max(MAX_KEYTERM_COUNT).optional(),
  thresholds: z
    .strictObject({
      eager_eot_threshold: z.number().min(0.3).max(0.9).optional(),
      eot_threshold: z.number().min(0.5).max(0.9).optional(),
      eot_timeout_ms: z.number().min(500).max(10_000).optional(),
    })
    .optional(),
});

export const workersAiFluxSchema = z.strictObject({
  ...commonFields,
  encoding: z.literal("linear16"),
  keyterm: keytermSchema.optional(),
});
export const deepgramFluxSchema = z.discriminatedUnion("model", [
  z.strictObject({ ...deepgramFields, model: z.literal("flux-general-en") }),
  z.strictObject({
    ...deepgramFields,
    model: z.literal("flux-general-multi"),
    language_hint: z.enum(["en", "de", "es", "fr", "hi", "it", "ja", "nl", "pt", "ru"]).optional(),
  }),
]);

export type FluxQuery = z.infer<typeof workersAiFluxSchema> | z.infer<typeof deepgramFluxSchema>;

/**
 * - `unsure`: a turn gets no `EagerEndOfTurn`, and ends only after `eot_timeout_ms`.
 * - `empty-end-of-turn`: an `EndOfTurn` has an empty transcript.
 * - `missing-fields`: a turn's messages have only `type`, `event` and `transcript`.
 * - `stall`: from a turn's first word on, the session stays open and sends nothing.
 * - `refuse-keyterms`: a session opened with `keyterm` gets an `Error` and is closed; `Configure` gets `ConfigureFailure`.
 */
export type FluxFault = "unsure" | "empty-end-of-turn" | "missing-fields" | "stall" | "refuse-keyterms";

export interface FluxSessionOptions {
  account: string;
  latency: LatencySimulator;
  /** The fault injector, queried with each `FluxFault` name. */
  faults: { shouldTrigger(name: string): boolean };
  onProtocolError(message: string): void;
}

type TurnEvent = "StartOfTurn" | "Update" | "EagerEndOfTurn" | "TurnResumed" | "EndOfTurn";

/** Flux's state machine, timed by the input stream position. Non-speech audio does not start a turn. */
export class FluxSession {
  readonly account: string;
  readonly query: FluxQuery;
  /** The transcript of each turn that has ended. */
  readonly turns: string[] = [];
  /** The key terms in effect: those of the query, or of the last accepted `Configure` that had any. */
  keyterms: string[] = [];
  readonly #socket: WebSocket;
  readonly #options: FluxSessionOptions;
  readonly #id = randomUUID();
  readonly #recognizer = new StreamingRecognizer();
  readonly #thresholds: NonNullable<z.infer<typeof configureSchema>["thresholds"]>;
  #remainder: Int16Array = new Int16Array();
  #state: "ready" | "speaking" | "awaiting-end" = "ready";
  #words: string[] = [];
  #isUnsure = false;
  #omitsFields = false;
  #isStalled = false;
  #turnStartMs = 0;
  #windowEndMs = 0;
  #sequenceId = 0;
  #outbox: { message: object; deadline: number; isPeriodic: boolean }[] = [];
  #timer?: NodeJS.Timeout;

  constructor(socket: WebSocket, query: FluxQuery, options: FluxSessionOptions) {
    this.account = options.account;
    this.query = query;
    this.#socket = socket;
    this.#options = options;
    this.#thresholds = {
      eager_eot_threshold: Number(query.eager_eot_threshold) || undefined,
      eot_threshold: Number(query.eot_threshold ?? 0.7),
      eot_timeout_ms: Number(query.eot_timeout_ms ?? 5000),
    };
    if (query.keyterm?.length && this.#hasFault("refuse-keyterms")) {
      this.#closeWithError("INVALID_QUERY_PARAMETER", "keyterm is not supported");
      return;
    }
    this.keyterms = [query.keyterm ?? []].flat();
    const encoding = query.encoding === "linear16" ? "pcm16" : query.encoding;
    const decodeAudio = createInputDecoder({ encoding, rate: Number(query.sample_rate) as AudioFormat["rate"] });
    const idleTimer = setTimeout(() => this.drop(), IDLE_TIMEOUT_MS).unref();
    socket.on("close", () => clearTimeout(idleTimer));
    socket.on("message", (data: Buffer, isBinary) => {
      if (!isBinary || !data.length) return this.#handleControlMessage(String(data));
      idleTimer.refresh();
      let samples = joinSamples([this.#remainder, decodeAudio(new Uint8Array(data))]);
      for (; samples.length >= FRAME_LENGTH; samples = samples.subarray(FRAME_LENGTH))
        this.#pushFrame(samples.subarray(0, FRAME_LENGTH));
      this.#remainder = samples;
    });
    this.#enqueue({ type: "Connected" });
  }

  get receivedMs(): number {
    return this.#recognizer.positionMs;
  }

  get isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  drop(): void {
    this.#socket.terminate();
  }

  #hasFault(name: FluxFault): boolean {
    return this.#options.faults.shouldTrigger(name);
  }

  #handleControlMessage(text: string): void {
    if (text === '{"type":"CloseStream"}') return void this.#socket.close();
    // Workers AI documents no `Configure` message, and only Deepgram's query has a `model`.
    const configure = "model" in this.query ? parseConfigureMessage(text) : undefined;
    if (!configure) {
      const description = `Unsupported Flux control message: "${text}"`;
      this.#options.onProtocolError(description);
      this.#closeWithError("UNPARSABLE_CLIENT_MESSAGE", description);
    } else if (configure.keyterms?.length && this.#hasFault("refuse-keyterms")) {
      this.#enqueue({ type: "ConfigureFailure" });
    } else {
      this.keyterms = configure.keyterms ?? this.keyterms;
      const thresholds = { ...Object.assign(this.#thresholds, configure.thresholds) };
      this.#enqueue({ type: "ConfigureSuccess", thresholds, keyterms: this.keyterms });
    }
  }

  #pushFrame(frame: Int16Array): void {
    for (const word of this.#recognizer.push(frame)) this.#addWord(word);
    if (this.#state !== "ready") this.#runSilenceTimers();
    if (this.receivedMs % UPDATE_INTERVAL_MS === 0) {
      this.#enqueue(this.#buildTurnInfo("Update"), this.#options.latency.computeDeadline("sttWord"), true);
    }
  }

  #addWord({ word, endMs }: RecognizedWord): void {
    if (this.#state === "awaiting-end") this.#changeState("TurnResumed", "speaking");
    const deadline = this.#options.latency.computeDeadline("sttWord");
    this.#words.push(word);
    if (this.#state === "ready") {
      this.#state = "speaking";
      this.#isUnsure = this.#hasFault("unsure");
      this.#omitsFields = this.#hasFault("missing-fields");
      this.#isStalled ||= this.#hasFault("stall");
      this.#enqueue(this.#buildTurnInfo("StartOfTurn", endMs), deadline);
    }
    this.#enqueue(this.#buildTurnInfo("Update", endMs), deadline);
  }

  #runSilenceTimers(): void {
    const silenceMs = this.receivedMs - this.#recognizer.lastSoundMs;
    if (silenceMs < EAGER_SILENCE_MS) {
      if (this.#state === "awaiting-end") this.#changeState("TurnResumed", "speaking");
      return;
    }
    if (this.#recognizer.hasPendingOnset) return;
    if (this.#state === "speaking" && this.#thresholds.eager_eot_threshold && !this.#isUnsure) {
      this.#changeState("EagerEndOfTurn", "awaiting-end");
    }
    if (silenceMs >= (this.#isUnsure ? this.#thresholds.eot_timeout_ms! : END_SILENCE_MS)) this.#endTurn();
  }

  #endTurn(): void {
    const transcript = this.#words.join(" ");
    if (this.#hasFault("empty-end-of-turn")) this.#words = [];
    this.#changeState("EndOfTurn", "ready");
    this.turns.push(transcript);
    this.#turnStartMs = this.receivedMs;
    this.#words = [];
    this.#omitsFields = false;
  }

  /** Drops unsent periodic updates, which would delay `event`. Word updates stay ahead of it in the queue. */
  #changeState(event: TurnEvent, state: "ready" | "speaking" | "awaiting-end"): void {
    this.#state = state;
    this.#outbox = this.#outbox.filter(({ isPeriodic }) => !isPeriodic);
    this.#scheduleSend();
    this.#enqueue(this.#buildTurnInfo(event), this.#options.latency.computeDeadline("speechEnd"));
  }

  #buildTurnInfo(event: TurnEvent, windowEndMs = this.receivedMs): object {
    this.#windowEndMs = Math.max(this.#windowEndMs, windowEndMs);
    const transcript = this.#words.join(" ");
    if (this.#omitsFields) return { type: "TurnInfo", event, transcript };
    return {
      type: "TurnInfo",
      event,
      turn_index: this.turns.length,
      audio_window_start: this.#turnStartMs / 1000,
      audio_window_end: this.#windowEndMs / 1000,
      transcript,
      words: this.#words.map((word) => ({ word, confidence: 0.9 })),
      end_of_turn_confidence: event === "EndOfTurn" ? 0.8 : this.#state === "awaiting-end" ? 0.5 : 0.1,
    };
  }

  #closeWithError(code: string, description: string): void {
    this.#outbox = [];
    void sleepUntil(this.#options.latency.computeDeadline("speechEnd")).then(() => {
      this.#sendMessage({ type: "Error", code, description });
      this.#socket.close(1008);
    });
  }

  #enqueue(message: object, deadline = this.#options.latency.computeDeadline("speechEnd"), isPeriodic = false): void {
    if (this.#isStalled) return;
    if (this.#outbox.push({ message, deadline, isPeriodic }) === 1) this.#scheduleSend();
  }

  /** Sends messages in order, each no earlier than its deadline. */
  #scheduleSend(): void {
    clearTimeout(this.#timer);
    if (!this.#outbox[0]) return;
    this.#timer = setTimeout(
      () => {
        while (this.#outbox[0] && this.#outbox[0].deadline <= performance.now() + 1) {
          this.#sendMessage(this.#outbox.shift()!.message);
        }
        this.#scheduleSend();
      },
      Math.max(0, this.#outbox[0].deadline - performance.now()),
    ).unref();
  }

  #sendMessage(message: object): void {
    this.#socket.send(JSON.stringify({ ...message, request_id: this.#id, sequence_id: this.#sequenceId++ }));
  }
}

function parseConfigureMessage(text: string): z.infer<typeof configureSchema> | undefined {
  try {
    return configureSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
