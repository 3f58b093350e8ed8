import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import { MS_PER_CHARACTER } from "../audio/tones.ts";
import { getScriptText, type Script } from "../audio/utterance.ts";
import { FaultInjector } from "../fault-injector.ts";
import { LatencySimulator, sleepUntil } from "../latency.ts";
import type { MockIntent } from "../llm/intents.ts";
import { MockLlm } from "../llm/mock-llm.ts";
import { listenOnLoopback } from "../loopback.ts";
import { PrefixCache } from "../openai/billing.ts";
import { completeChat } from "../openai/chat.ts";
import { parseChatRequest } from "../openai/chat-request.ts";
import type { OpenAiMockState } from "../openai/provider.ts";
import type { OpenAiOptions } from "../openai/server.ts";
import { generateContent } from "./generate.ts";
import { LIVE_PATH, TEXT_MODELS } from "./protocol.ts";
import { LiveSession } from "./session.ts";
import { type GeminiFault, type GeminiMockState, LENIENT_BEHAVIOR } from "./state.ts";

/** API key prefix. Any key with this prefix is accepted and identifies a separate account. */
export const GOOGLE_KEY = "AIza-mock";

export type GeminiMock = Awaited<ReturnType<typeof startGemini>>;

/** Starts mocks of Gemini Live, `generateContent` and Google's Chat Completions on one loopback origin. */
export async function startGemini(options: OpenAiOptions = {}) {
  const state: GeminiMockState = {
    latency: new LatencySimulator(options.delays, options.seed),
    faults: new FaultInjector<GeminiFault>(),
    llm: new MockLlm(options.handler),
    behavior: { ...LENIENT_BEHAVIOR },
    generations: [],
    protocolErrors: [],
    msPerCharacter: MS_PER_CHARACTER[options.speaking ?? "fast"],
  };
  const chat: OpenAiMockState = { ...state, faults: new FaultInjector(), cache: new PrefixCache(), responses: [] };
  const sessions: LiveSession[] = [];
  const webSocketServer = new WebSocketServer({ noServer: true });

  async function handleRequest(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const sendJson = (status: number, body: object) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    const sendError = (code: number, message: string) =>
      sendJson(code, { error: { code, message, status: "REFUSED" } });
    const { url = "", headers } = request;
    const key = String(headers["x-goog-api-key"] ?? headers.authorization?.replace("Bearer ", ""));
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    if (!key.startsWith(GOOGLE_KEY)) return sendError(400, `API key not valid: ${key}`);
    const [, model = "", method] = url.match(/^\/v1(?:beta)?\/models\/([^/:]+):(\w+)/) ?? [];
    try {
      if (url === "/v1beta/openai/chat/completions") {
        return await completeChat(chat, key, parseChatRequest(JSON.parse(body)), response);
      }
      if (!TEXT_MODELS.includes(model)) return sendError(404, `Unknown URL: ${url}`);
      if (state.faults.shouldTrigger("refuse-generate")) return sendError(503, "The model is overloaded");
      const responseBody = await generateContent(state, key, model, body);
      if (method === "generateContent") return sendJson(200, responseBody);
      return response
        .writeHead(200, { "content-type": "text/event-stream" })
        .end(`data: ${JSON.stringify(responseBody)}\n\n`);
    } catch (error) {
      state.protocolErrors.push((error as Error).message);
      return sendError(400, (error as Error).message);
    }
  }

  /** Handles a WebSocket upgrade. An invalid key is accepted at the upgrade and rejected after `setup`. */
  async function handleUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<unknown> {
    await sleepUntil(state.latency.computeDeadline("connect"));
    const { pathname, searchParams } = new URL(`http://mock${request.url?.replace(/^\/+/, "/")}`);
    if (!LIVE_PATH.test(pathname)) return socket.end("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n");
    if (state.faults.shouldTrigger("refuse"))
      return socket.end("HTTP/1.1 503 Unavailable\r\nContent-Length: 0\r\n\r\n");
    const value = searchParams.get("key") ?? "";
    return webSocketServer.handleUpgrade(request, socket, head, (webSocket) => {
      sessions.push(new LiveSession(webSocket, state, { value, isValid: value.startsWith(GOOGLE_KEY) }));
    });
  }

  const { origin, stop } = await listenOnLoopback(createServer(handleRequest).on("upgrade", handleUpgrade));
  return {
    ...state,
    /** Environment variables that direct Callsheet to this mock. */
    settings: { GOOGLE_API_KEY: GOOGLE_KEY, GOOGLE_BASE_URL: origin },
    sessions,
    chats: chat.responses,
    /** Registers the intent of a phrase. It applies only if the phrase is transcribed from the input. */
    registerIntent: (script: Script, intent: MockIntent) => state.llm.intents.set(getScriptText(script), intent),
    /** Returns clients' protocol errors. */
    getProtocolErrors: () => state.protocolErrors,
    drop() {
      for (const session of sessions) session.drop();
    },
    /** Advances every session's clock by `ms`. */
    advanceClock(ms: number) {
      for (const session of sessions) session.advanceClock(ms);
    },
    stop,
  };
}
