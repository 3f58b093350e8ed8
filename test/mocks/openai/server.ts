import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { json } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import { MS_PER_CHARACTER } from "../audio/tones.ts";
import { getScriptText, type Script } from "../audio/utterance.ts";
import type { BatchTranscription } from "../audio/wav-transcription.ts";
import { FaultInjector } from "../fault-injector.ts";
import { type LatencySetting, LatencySimulator, sleepUntil } from "../latency.ts";
import type { MockIntent } from "../llm/intents.ts";
import { MockLlm } from "../llm/mock-llm.ts";
import type { LlmHandler } from "../llm/types.ts";
import { listenOnLoopback } from "../loopback.ts";
import { PrefixCache } from "./billing.ts";
import { completeChat } from "./chat.ts";
import { parseChatRequest } from "./chat-request.ts";
import { transcribeFile } from "./file-transcription.ts";
import { ProtocolError, REALTIME_MODELS } from "./protocol.ts";
import type { OpenAiFault, OpenAiMockState } from "./provider.ts";
import { RealtimeSession } from "./session.ts";
import { TranscriptionSession } from "./transcription-session.ts";

/** API key prefix. Any key with this prefix is accepted and identifies a separate account. */
export const OPENAI_KEY = "sk-mock";
const IGNORED_ERROR_CODES = ["response_cancel_not_active", "response_cancel_not_found"];

export interface OpenAiOptions {
  delays?: LatencySetting;
  seed?: number;
  handler?: LlmHandler;
  speaking?: keyof typeof MS_PER_CHARACTER;
}

export type OpenAiMock = Awaited<ReturnType<typeof startOpenAi>>;

/** Starts mocks of the Realtime, transcription and Chat Completions APIs on one loopback origin. */
export async function startOpenAi(options: OpenAiOptions = {}) {
  const provider: OpenAiMockState = {
    latency: new LatencySimulator(options.delays, options.seed),
    faults: new FaultInjector<OpenAiFault>(),
    llm: new MockLlm(options.handler),
    cache: new PrefixCache(),
    responses: [],
    msPerCharacter: MS_PER_CHARACTER[options.speaking ?? "fast"],
  };
  const sessions: RealtimeSession[] = [];
  const transcriptionSessions: TranscriptionSession[] = [];
  const batchTranscriptions: BatchTranscription[] = [];
  const models = [...REALTIME_MODELS, "gpt-transcribe", "gpt-live-transcribe", "gpt-6-luna"].map((id) => ({
    id,
    shutdown_date: null as string | null,
  }));
  const httpErrors: ProtocolError[] = [];
  const webSocketServer = new WebSocketServer({ noServer: true, handleProtocols: () => "realtime" });

  async function handleRequest(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const sendError = (status: number, code: string, message: string, param?: string) =>
      response.writeHead(status, { "content-type": "application/json" }).end(buildErrorBody(code, message, param));
    const apiKey = getApiKey(request);
    if (!apiKey) return sendError(401, "invalid_api_key", "Incorrect API key provided");
    const route = `${request.method} ${request.url}`;
    const sendJson = (body: object) =>
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (route === "GET /v1/models") return sendJson({ object: "list", data: models });
    if (route === "POST /v1/decisions") {
      const { model, questions }: any = await json(request);
      return sendJson({ model, answers: questions.map(({ type, name }: any) => ({ type, name, probability: 1 })) });
    }
    if (route === "POST /v1/audio/transcriptions") {
      const deadline = provider.latency.computeDeadline("transcript");
      try {
        const transcription = await transcribeFile(request);
        batchTranscriptions.push({ ...transcription, account: apiKey });
        await sleepUntil(deadline);
        return sendJson({ text: transcription.text, usage: { type: "duration", seconds: transcription.seconds } });
      } catch (error) {
        if (!request.complete) return;
        if (!(error instanceof ProtocolError)) throw error;
        httpErrors.push(error);
        return sendError(400, error.code, error.message, error.param);
      }
    }
    if (route !== "POST /v1/chat/completions") {
      return sendError(404, "unknown_url", `Unknown request: ${request.method} ${request.url}`);
    }
    const body = await json(request).catch(() => undefined);
    if (provider.faults.shouldTrigger("hang-chat")) return;
    if (provider.faults.shouldTrigger("refuse-chat")) return sendError(503, "server_error", "The server is overloaded");
    try {
      return await completeChat(provider, apiKey, parseChatRequest(body), response);
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      httpErrors.push(error);
      return sendError(400, error.code, error.message, error.param);
    }
  }

  async function handleUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<unknown> {
    const sendError = (status: number, code: string, message: string) => {
      const body = buildErrorBody(code, message);
      socket.end(
        `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
      );
    };
    const { pathname, search, searchParams } = new URL(request.url ?? "", "http://mock");
    const isTranscription = search === "?intent=transcription";
    if (!isTranscription && provider.faults.shouldTrigger("hang")) return;
    await sleepUntil(provider.latency.computeDeadline("connect"));
    const model = searchParams.get("model") ?? "";
    const apiKey = getApiKey(request);
    if (provider.faults.shouldTrigger(isTranscription ? "refuse-transcription" : "refuse")) {
      return sendError(503, "server_error", "The server is overloaded");
    }
    if (!apiKey) return sendError(401, "invalid_api_key", "Incorrect API key provided");
    if (pathname !== "/v1/realtime") return sendError(404, "unknown_url", `Unknown request: ${pathname}`);
    if (isTranscription) {
      return webSocketServer.handleUpgrade(request, socket, head, (webSocket) => {
        transcriptionSessions.push(new TranscriptionSession(webSocket, provider, apiKey));
      });
    }
    if (!REALTIME_MODELS.includes(model))
      return sendError(404, "model_not_found", `No realtime model is named ${model}`);
    if (request.headers["openai-beta"]) return sendError(400, "invalid_beta", "The beta interface has been removed");
    return webSocketServer.handleUpgrade(request, socket, head, (webSocket) => {
      sessions.push(new RealtimeSession(webSocket, provider, { apiKey, model }));
    });
  }

  const { origin, stop } = await listenOnLoopback(createServer(handleRequest).on("upgrade", handleUpgrade));
  return {
    /** Environment variables that direct Callsheet to this mock. */
    settings: { OPENAI_API_KEY: OPENAI_KEY, OPENAI_BASE_URL: `${origin}/v1` },
    sessions,
    transcriptionSessions,
    batchTranscriptions,
    /** The response data of `GET /v1/models`. */
    models,
    responses: provider.responses,
    faults: provider.faults,
    latency: provider.latency,
    llm: provider.llm,
    /** Registers the intent of a phrase. It applies only if the phrase is transcribed from the input. */
    registerIntent: (script: Script, intent: MockIntent) => provider.llm.intents.set(getScriptText(script), intent),
    /** Returns clients' protocol errors, except cancellations of inactive or unknown responses. */
    getProtocolErrors: () =>
      [...[...sessions, ...transcriptionSessions].flatMap((session) => session.protocolErrors), ...httpErrors]
        .filter(({ code }) => !IGNORED_ERROR_CODES.includes(code))
        .map(({ code, message }) => `${code}: ${message}`),
    stop,
  };
}

function getApiKey({ headers }: IncomingMessage): string | undefined {
  const credentials = `${headers.authorization} ${headers["sec-websocket-protocol"]}`;
  const key = credentials.match(/(?:^Bearer |openai-insecure-api-key\.)([\w-]+)/)?.[1];
  return key?.startsWith(OPENAI_KEY) ? key : undefined;
}

function buildErrorBody(code: string, message: string, param: string | null = null): string {
  return JSON.stringify({ error: { type: "invalid_request_error", code, message, param } });
}
