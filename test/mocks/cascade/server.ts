import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import { z } from "zod";
import { MS_PER_CHARACTER } from "../audio/tones.ts";
import { getScriptText, type Script } from "../audio/utterance.ts";
import type { BatchTranscription } from "../audio/wav-transcription.ts";
import { FaultInjector } from "../fault-injector.ts";
import { type LatencySetting, LatencySimulator, sleepUntil } from "../latency.ts";
import type { MockIntent } from "../llm/intents.ts";
import { MockLlm } from "../llm/mock-llm.ts";
import type { LlmHandler } from "../llm/types.ts";
import { listenOnLoopback } from "../loopback.ts";
import { PrefixCache } from "../openai/billing.ts";
import { completeChat } from "../openai/chat.ts";
import { parseChatRequest } from "../openai/chat-request.ts";
import { ProtocolError, parseInput } from "../openai/protocol.ts";
import type { OpenAiMockState } from "../openai/provider.ts";
import { BATCH_STT_PATHS, transcribeBatch } from "./batch-stt.ts";
import { deepgramFluxSchema, type FluxFault, FluxSession, workersAiFluxSchema } from "./flux.ts";
import { parseSynthesisRequest, type Synthesis, streamSynthesis } from "./tts.ts";

export type CascadeFault =
  | FluxFault
  /** HTTP 503. */
  | "refuse-recogniser"
  | "refuse-batch-stt"
  | "refuse-voice"
  | "refuse-chat"
  /** HTTP 429. */
  | "rate-limit-voice"
  | "rate-limit-chat"
  | "rate-limit-batch-stt";

/**
 * Credentials by service. The keys are distinct, so a key sent to the wrong service is rejected. A key suffix
 * identifies an account.
 */
const CREDENTIALS: Record<string, Record<string, string>> = {
  "workers-ai": { authorization: "Bearer workers-ai-key" },
  deepgram: { authorization: "Token deepgram-key" },
  cartesia: { authorization: "Bearer cartesia-key", "cartesia-version": "2026-08-14" },
  elevenlabs: { "xi-api-key": "elevenlabs-key" },
};
const FLUX_SCHEMAS = {
  "/workers-ai/run/@cf/deepgram/flux": workersAiFluxSchema,
  "/deepgram/v2/listen": deepgramFluxSchema,
} as const;

/**
 * Gemma request schema. Requires `enable_thinking: false`, because the model's default reasoning is too slow for a
 * call.
 */
const gemmaSchema = z.looseObject({
  model: z.literal("@cf/google/gemma-4-26b-a4b-it"),
  reasoning_effort: z.never().optional(),
  chat_template_kwargs: z.strictObject({ enable_thinking: z.literal(false) }),
});

export interface CascadeOptions {
  /** Flux uses `connect`, `sttWord` and `speechEnd`. Batch STT uses `transcript`, and the LLM uses `chat`. */
  delays?: LatencySetting;
  /** TTS uses `firstAudio` and `nextAudio`. */
  voiceDelays?: LatencySetting;
  seed?: number;
  handler?: LlmHandler;
  speaking?: keyof typeof MS_PER_CHARACTER;
}

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

export type CascadeMock = Awaited<ReturnType<typeof startCascade>>;

/**
 * Starts mocks of Workers AI (Flux, Whisper, an LLM, Aura), Deepgram, Cartesia and ElevenLabs on one loopback origin,
 * with a path prefix per service.
 */
export async function startCascade(options: CascadeOptions = {}) {
  const latency = new LatencySimulator(options.delays, options.seed);
  const ttsLatency = new LatencySimulator(options.voiceDelays, options.seed);
  const faults = new FaultInjector<CascadeFault>();
  const model: OpenAiMockState = {
    latency,
    faults: new FaultInjector(),
    llm: new MockLlm(options.handler),
    cache: new PrefixCache(),
    responses: [],
    msPerCharacter: MS_PER_CHARACTER[options.speaking ?? "fast"],
  };
  const sessions: FluxSession[] = [];
  const batchTranscriptions: BatchTranscription[] = [];
  const syntheses: Synthesis[] = [];
  const protocolErrors: string[] = [];
  const webSocketServer = new WebSocketServer({ noServer: true });
  let connectionGate = Promise.resolve();

  function authorizeRequest({ url, headers }: IncomingMessage) {
    const { pathname: path, searchParams } = new URL(url ?? "", "http://mock");
    const service = path.split("/")[1] ?? "";
    const invalidHeader = Object.entries(CREDENTIALS[service] ?? {}).find(
      ([name, value]) => !String(headers[name]).startsWith(value),
    );
    if (invalidHeader)
      throw new ProtocolError("unauthorized", `${service} requires a valid ${invalidHeader[0]} header`);
    const query = Object.fromEntries(searchParams);
    const keyterms = searchParams.getAll("keyterm");
    const sttQuery = keyterms.length > 1 ? { ...query, keyterm: keyterms } : query;
    return { account: String(headers.authorization), path, query, sttQuery };
  }

  function recordProtocolError(error: unknown): number {
    if (!(error instanceof ProtocolError)) throw error;
    protocolErrors.push(`${error.code}: ${error.message}`);
    return error.code === "unauthorized" ? 401 : 400;
  }

  async function handleRequest(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const bytes = await buffer(request).catch(() => undefined);
    if (!bytes || !request.complete) return;
    const body = parseJson(bytes);
    try {
      const { account, path, query, sttQuery } = authorizeRequest(request);
      if (BATCH_STT_PATHS.includes(path)) {
        if (faults.shouldTrigger("refuse-batch-stt")) return response.writeHead(503).end();
        if (faults.shouldTrigger("rate-limit-batch-stt")) return response.writeHead(429).end();
        const deadline = latency.computeDeadline("transcript");
        const { transcription, responseBody } = transcribeBatch(path, sttQuery, bytes, body);
        if (transcription.keywords.length && faults.shouldTrigger("refuse-keyterms"))
          return response.writeHead(400).end();
        batchTranscriptions.push({ ...transcription, account });
        await sleepUntil(deadline);
        return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(responseBody));
      }
      if (path === "/workers-ai/v1/chat/completions") {
        if (faults.shouldTrigger("refuse-chat")) return response.writeHead(503).end();
        if (faults.shouldTrigger("rate-limit-chat")) return response.writeHead(429).end();
        const { chat_template_kwargs: _, ...chat } = parseInput(gemmaSchema, body);
        return await completeChat(model, account, parseChatRequest(chat), response);
      }
      const ttsRequest =
        request.headers["content-type"] === "application/json" && parseSynthesisRequest(path, query, body);
      if (!ttsRequest) throw new ProtocolError("unknown_url", `Unknown request: ${request.method} ${path}`);
      if (faults.shouldTrigger("refuse-voice")) return response.writeHead(503).end();
      if (faults.shouldTrigger("rate-limit-voice")) return response.writeHead(429).end();
      const synthesis = { ...ttsRequest, account };
      syntheses.push(synthesis);
      return await streamSynthesis(synthesis, model.msPerCharacter, ttsLatency, response);
    } catch (error) {
      return response.writeHead(recordProtocolError(error)).end();
    }
  }

  async function handleUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<unknown> {
    const rejectUpgrade = (status: number) =>
      socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nContent-Length: 0\r\n\r\n`);
    await Promise.all([connectionGate, sleepUntil(latency.computeDeadline("connect"))]);
    if (faults.shouldTrigger("refuse-recogniser")) return rejectUpgrade(503);
    try {
      const { account, path, sttQuery } = authorizeRequest(request);
      const schema = FLUX_SCHEMAS[path as keyof typeof FLUX_SCHEMAS] as (typeof FLUX_SCHEMAS)["/deepgram/v2/listen"];
      if (!schema) throw new ProtocolError("unknown_url", `Unknown request: ${path}`);
      const fluxQuery = parseInput(schema, sttQuery);
      const sessionOptions = {
        account,
        latency,
        faults,
        onProtocolError: (message: string) => protocolErrors.push(message),
      };
      return webSocketServer.handleUpgrade(request, socket, head, (webSocket) => {
        sessions.push(new FluxSession(webSocket, fluxQuery, sessionOptions));
      });
    } catch (error) {
      return rejectUpgrade(recordProtocolError(error));
    }
  }

  const { origin, stop } = await listenOnLoopback(createServer(handleRequest).on("upgrade", handleUpgrade));
  return {
    /** Environment variables that direct Callsheet to this mock. */
    settings: {
      WORKERS_AI_BASE_URL: `${origin}/workers-ai/v1`,
      WORKERS_AI_API_KEY: "workers-ai-key",
      DEEPGRAM_BASE_URL: `${origin}/deepgram`,
      DEEPGRAM_API_KEY: "deepgram-key",
      CARTESIA_BASE_URL: `${origin}/cartesia`,
      CARTESIA_API_KEY: "cartesia-key",
      ELEVENLABS_BASE_URL: `${origin}/elevenlabs`,
      ELEVENLABS_API_KEY: "elevenlabs-key",
    },
    sessions,
    batchTranscriptions,
    syntheses,
    /** The LLM's responses. */
    responses: model.responses,
    llm: model.llm,
    faults,
    latency,
    ttsLatency,
    registerIntent: (script: Script, intent: MockIntent) => model.llm.intents.set(getScriptText(script), intent),
    /** Blocks STT WebSocket upgrades until the returned function is called. */
    blockConnections() {
      const { promise, resolve } = Promise.withResolvers<void>();
      connectionGate = promise;
      return resolve;
    },
    /** Terminates every STT socket to simulate a network failure. */
    drop() {
      for (const session of sessions) session.drop();
    },
    /** Returns clients' protocol errors. */
    getProtocolErrors: () => [...protocolErrors],
    stop,
  };
}
