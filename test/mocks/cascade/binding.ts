import { createServer, request as httpRequest, type IncomingMessage, type ServerResponse } from "node:http";
import { connect } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { json } from "node:stream/consumers";
import { z } from "zod";
import { listenOnLoopback } from "../loopback.ts";

/** A loopback mock of Workers AI's REST API. `baseUrl` may end in `/v1`. */
export interface WorkersAiMock {
  baseUrl: string;
  key: string;
}

export type BindingProxy = Awaited<ReturnType<typeof startBindingProxy>>;

const optionsSchema = z.object({ returnRawResponse: z.boolean().optional(), websocket: z.boolean().optional() });
type RunOptions = z.infer<typeof optionsSchema>;
const runBodySchema = z.object({ inputs: z.record(z.string(), z.unknown()), options: optionsSchema });
/** Schema of a WebSocket upgrade body. Workers AI accepts only string values in `inputs`. */
const upgradeBodySchema = z.object({ inputs: z.record(z.string(), z.string()), options: optionsSchema });

/**
 * The upstream of workerd's own AI binding (`cloudflare-internal:ai-api`). Miniflare forwards the binding's requests
 * to `url`, with the original URL in `MF-URL` and each header prefixed by `MF-Header-`. This server translates them to
 * the REST routes of `mock`.
 */
export async function startBindingProxy(mock: WorkersAiMock) {
  const baseUrl = mock.baseUrl.replace(/\/v1\/?$/, "");
  const authorization = `Bearer ${mock.key}`;
  const requests: { model: string; options: RunOptions }[] = [];
  let released = Promise.resolve();

  async function acceptRequest({ headers }: IncomingMessage, options: RunOptions): Promise<string> {
    const model = z.string().parse(headers["mf-header-cf-consn-model-id"]);
    requests.push({ model, options });
    await released;
    return model;
  }

  async function forwardRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { inputs, options } = runBodySchema.parse(await json(request));
    const model = await acceptRequest(request, options);
    if (response.destroyed) return;
    const [path, body] = inputs.messages ? ["/v1/chat/completions", { model, ...inputs }] : [`/run/${model}`, inputs];
    const headers = { authorization, "content-type": "application/json" };
    const upstream = httpRequest(baseUrl + path, { method: "POST", headers, agent: false }, (upstreamResponse) => {
      const { connection: _, ...responseHeaders } = upstreamResponse.headers;
      response.writeHead(upstreamResponse.statusCode ?? 502, responseHeaders).flushHeaders();
      pipeline(upstreamResponse, response, () => upstream.destroy());
    });
    upstream.on("error", () => response.destroy());
    response.on("close", () => upstream.destroy());
    upstream.end(JSON.stringify(body));
  }

  async function forwardUpgrade(request: IncomingMessage, socket: Duplex): Promise<void> {
    const body = new URL(String(request.headers["mf-url"])).searchParams.get("body");
    const { inputs, options } = upgradeBodySchema.parse(JSON.parse(body ?? ""));
    const url = new URL(`${baseUrl}/run/${await acceptRequest(request, options)}?${new URLSearchParams(inputs)}`);
    const handshake = Object.entries(request.headers).filter(([name]) => name.startsWith("sec-websocket-"));
    const headers = Object.entries({ host: url.host, authorization, connection: "Upgrade", upgrade: "websocket" });
    const headerLines = [...headers, ...handshake].map(([name, value]) => `${name}: ${value}\r\n`);
    const upstream = connect({ host: url.hostname, port: Number(url.port), noDelay: true });
    upstream.write(`GET ${url.pathname}${url.search} HTTP/1.1\r\n${headerLines.join("")}\r\n`);
    pipeline(socket, upstream, socket, () => upstream.destroy());
  }

  const server = createServer((request, response) => {
    forwardRequest(request, response).catch(() => response.writeHead(400).end());
  });
  server.on("upgrade", (request, socket) => {
    forwardUpgrade(request, socket).catch(() => socket.end("HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n"));
  });
  const { origin, stop } = await listenOnLoopback(server);

  return {
    url: new URL(origin),
    /** The requests sent through the binding, in arrival order. */
    requests,
    /** Blocks all requests until the returned function is called, so that they are in flight concurrently. */
    holdRequests(): () => void {
      const { promise, resolve } = Promise.withResolvers<void>();
      released = promise;
      return resolve;
    },
    stop,
  };
}
