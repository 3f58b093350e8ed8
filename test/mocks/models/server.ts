import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { anthropicMessages } from "./anthropic-messages.ts";
import { chatCompletions } from "./chat-completions.ts";
import { gemini } from "./gemini.ts";
import { openaiResponses } from "./openai-responses.ts";
import { isPaired, type ProviderProtocol } from "./protocol.ts";

export type ModelTurn = {
  text?: string;
  thinking?: string;
  /** Tool calls to return. String arguments are sent unmodified, so they can be malformed. */
  calls?: [name: string, args: object | string][];
  status?: number;
  headers?: Record<string, string>;
  /** Delays the response until this returns a truthy value. */
  until?: () => unknown;
  /** Ends the stream before its last two events. */
  cut?: boolean;
};

export const MODEL_KEY = "mock-model-key";

const PROTOCOLS = [chatCompletions, openaiResponses, anthropicMessages, gemini];

function getRequestError(protocol: ProviderProtocol, body: any): string | undefined {
  const names = protocol.getToolNames(body);
  if (names.some((name) => !/^[\w-]{1,64}$/.test(name)) || new Set(names).size < names.length)
    return "Invalid tool name.";
  return isPaired(protocol.getSteps(body))
    ? protocol.getRequestError?.(body)
    : "A tool call and its result are not paired.";
}

/** Starts a loopback server that implements every model provider's protocol with scripted responses. */
export async function startModels() {
  const scripts = new Map<string, { turns: ModelTurn[]; requests: any[] }>();
  let callCount = 0;
  const server = createServer(async (request, response) => {
    const path = new URL(request.url!, "http://models").pathname;
    const protocol = PROTOCOLS.find((candidate) => candidate.path.test(path));
    const body: any = await json(request).catch(() => undefined);
    const script = protocol && body && scripts.get(body.model ?? protocol.path.exec(path)![1]);
    if (!script) return response.writeHead(404).end();
    const sendJson = (status: number, responseBody: object, headers = {}) =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(responseBody));
    const key = protocol.getApiKey(request.headers);
    if (key !== MODEL_KEY) return sendJson(401, protocol.buildError(401, `Incorrect API key provided: ${key}`));
    const errorMessage = getRequestError(protocol, body);
    if (errorMessage) return sendJson(400, protocol.buildError(400, errorMessage));

    script.requests.push(body);
    const turn: ModelTurn = script.turns[Math.min(script.requests.length, script.turns.length) - 1]!;
    while (turn.until && !turn.until() && !response.destroyed) await sleep(10);
    if (turn.status) return sendJson(turn.status, protocol.buildError(turn.status, "Scripted fault"), turn.headers);
    const calls = (turn.calls ?? []).map(([name, args]) => ({
      id: `call_${++callCount}`,
      name,
      input: typeof args === "string" ? args : JSON.stringify(args),
    }));
    const output = { text: turn.text ?? "", thinking: turn.thinking, calls };
    if (protocol.buildResponse && !body.stream) return sendJson(200, protocol.buildResponse(output));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of protocol.buildEvents(output).slice(0, turn.cut ? -2 : undefined)) {
      response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end(protocol === chatCompletions && !turn.cut ? "data: [DONE]\n\n" : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  /** Registers a model that returns `turns` in order and repeats the last. `requests` records the request bodies. */
  function registerModel(name: string, ...turns: ModelTurn[]) {
    const requests: any[] = [];
    scripts.set(name, { turns, requests });
    return { name, model: `custom/${name}`, requests };
  }

  return {
    registerModel,
    script: (...turns: ModelTurn[]) => registerModel(`m${scripts.size}`, ...turns),
    settings: {
      OPENAI_API_KEY: MODEL_KEY,
      OPENAI_BASE_URL: `${origin}/v1`,
      ANTHROPIC_API_KEY: MODEL_KEY,
      ANTHROPIC_BASE_URL: origin,
      GOOGLE_API_KEY: MODEL_KEY,
      GOOGLE_BASE_URL: origin,
      OPENROUTER_API_KEY: MODEL_KEY,
      OPENROUTER_BASE_URL: `${origin}/api/v1`,
      WORKERS_AI_API_KEY: MODEL_KEY,
      WORKERS_AI_BASE_URL: `${origin}/ai/v1`,
      CUSTOM_MODEL_KEY: MODEL_KEY,
      CUSTOM_MODEL_URL: `${origin}/v1`,
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export type MockModels = Awaited<ReturnType<typeof startModels>>;
